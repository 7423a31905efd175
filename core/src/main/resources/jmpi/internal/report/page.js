"use strict";

// Names come from the user's program, so they only ever become textContent.
const job = JSON.parse(document.querySelector("#data").textContent);
const show = (id, text) => document.getElementById(id).textContent = text;
const append = (parent, tag, textContent) => parent.appendChild(Object.assign(document.createElement(tag), {textContent}));
const seconds = value => value.toFixed(3);
const count = value => value.toLocaleString("en");

function bytesText(bytes) {
  const power = Math.floor(Math.log2(Math.max(1, bytes)) / 10);
  return `${Number((bytes / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"][power]}`;
}

function plotBars(id, labels, datasets, scales, width) {
  new Chart(document.getElementById(id), {
    type: "bar",
    data: {labels, datasets},
    options: {
      animation: false, maintainAspectRatio: false, interaction: {mode: "index", intersect: false}, scales,
      barPercentage: 1, categoryPercentage: width, plugins: {legend: {position: "bottom", labels: {boxWidth: 12}}},
    },
  });
}

/** With many ranks, a bar shows the busiest of its group, so that one slow rank stays visible. */
function plotTimes() {
  const busy = rank => rank.computeSeconds + rank.gcSeconds;
  const groups = Object.values(Object.groupBy(job.ranks, rank => Math.floor(rank.rank / Math.ceil(job.size / 100))));
  const ranks = groups.map(group => group.reduce((a, b) => busy(b) > busy(a) ? b : a));
  const part = (label, backgroundColor, time) => ({label, backgroundColor, data: ranks.map(time)});
  const title = {display: true, text: ranks.length < job.ranks.length ? "the busiest rank of each group" : "rank"};
  plotBars("times", ranks.map(rank => rank.rank), [
    part("computing", "#1f6fd0", rank => rank.computeSeconds),
    part("in GC", "#a3160b", rank => rank.gcSeconds),
    part("working in jmpi", "#d9822b", rank => rank.mpiSeconds - rank.waitSeconds),
    part("waiting in jmpi", "#c5cad1", rank => rank.waitSeconds),
  ], {x: {stacked: true, grid: {display: false}, title}, y: {stacked: true}}, 0.85);
}

function plotLengths() {
  const part = (label, backgroundColor, key) => ({label, backgroundColor, data: job.lengths.map(length => length[key])});
  plotBars("lengths", job.lengths.map(length => bytesText(length.fromBytes)),
      [part("messages", "#1f6fd0", "messages"), part("blocking collectives", "#d9822b", "collectives")],
      {x: {grid: {display: false}}, y: {ticks: {precision: 0}}}, 0.7);
}

function drawMatrix() {
  const canvas = document.getElementById("matrix"), groups = job.bytesSent.length;
  const most = Math.max(...job.bytesSent.map(row => Math.max(...row)));
  canvas.width = canvas.height = groups;
  const pen = canvas.getContext("2d");
  job.bytesSent.forEach((row, from) => row.forEach((bytes, to) => {
    pen.fillStyle = `rgb(15 76 155 / ${bytes === 0 ? 0 : 0.1 + 0.9 * bytes / most})`;
    pen.fillRect(to, from, 1, 1);
  }));
  const name = group => job.groupRanks === 1 ? `rank ${group}`
      : `ranks ${group * job.groupRanks}-${Math.min(job.size, (group + 1) * job.groupRanks) - 1}`;
  const at = offset => Math.max(0, Math.min(groups - 1, Math.floor(offset / canvas.clientWidth * groups)));
  canvas.onpointermove = ({offsetX, offsetY}) =>
      show("cell", `${name(at(offsetY))} to ${name(at(offsetX))}: ${bytesText(job.bytesSent[at(offsetY)][at(offsetX)])}`);
  canvas.onpointerleave = () => show("cell", most === 0 ? "No data went in messages." : `The darkest is ${bytesText(most)}. Point at a cell.`);
  canvas.onpointerleave();
}

/** A column is a heading, a key and, for numbers, their format. */
function fillTable(id, rows, columns) {
  const table = document.getElementById(id);
  table.replaceChildren();
  const head = table.insertRow();
  for (const [heading, key, format] of columns) {
    const order = format ? (a, b) => b[key] - a[key] : (a, b) => a[key].localeCompare(b[key]);
    Object.assign(append(head, "th", heading), {className: format ? "number" : "", onclick: () => fillTable(id, rows.toSorted(order), columns)});
  }
  for (const row of rows) {
    const line = table.insertRow();
    columns.forEach(([, key, format]) => append(line, "td", format ? format(row[key]) : row[key]).className = format ? "number" : "");
  }
}

job.findings.forEach(finding => append(document.getElementById("findings"), "li", finding.text));
const unfinished = job.size - job.ranks.filter(rank => rank.finished).length;
if (unfinished > 0) show("unfinished", `Seconds so far: ${unfinished} of the ranks did not finish.`);
plotTimes();
drawMatrix();
plotLengths();
const times = [["Seconds", "seconds", seconds], ["Of that, waiting", "waitSeconds", seconds]];
fillTable("sites", job.sites, [["Call", "call"], ["Line", "line"], ...times, ["Ranks", "ranks", count],
  ["Most on one rank", "maxSeconds", seconds], ["That rank", "maxRank", String]]);
fillTable("calls", job.calls, [["Call", "call"], ["Count", "count", count], ...times]);
fillTable("ranks", job.ranks, [["Rank", "rank", String], ["Host", "host"], ["Computing", "computeSeconds", seconds],
  ["In jmpi", "mpiSeconds", seconds], ["Of that, waiting", "waitSeconds", seconds], ["In GC", "gcSeconds", seconds]]);
show("verdict", `${count(job.size)} rank${job.size === 1 ? "" : "s"} over ${job.seconds.toFixed(2)} s: `
    + (job.waitedFor < 0 ? "no rank holds the others up" : `the others wait for rank ${job.waitedFor}`));
