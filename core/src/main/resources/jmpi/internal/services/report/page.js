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

/** Stacks the parts of each bar. A part has a name, a colour, and a value for each label. */
function plotBars(id, labels, parts, format) {
  const plot = document.getElementById(id), bars = append(plot, "div", ""), legend = append(plot, "p", "");
  const totals = labels.map((_, i) => parts.reduce((sum, part) => sum + part.values[i], 0)), most = Math.max(0, ...totals);
  bars.className = "bars";
  bars.dataset.most = format(most);
  labels.forEach((label, i) => {
    const bar = append(bars, "div", "");
    bar.title = [label, ...parts.map(part => `${part.name}: ${format(part.values[i])}`)].join("\n");
    if (i % Math.ceil(labels.length * 45 / plot.clientWidth) === 0) bar.dataset.label = label;
    parts.forEach(part => Object.assign(append(bar, "i", "").style, {height: `${100 * part.values[i] / (most || 1)}%`, background: part.colour}));
  });
  for (const part of parts) append(legend, "span", part.name).style.borderLeft = `12px solid ${part.colour}`;
}

/** With many ranks, a bar shows the busiest of its group, so that one slow rank stays visible. */
function plotTimes() {
  const busy = rank => rank.computeSeconds + rank.gcSeconds;
  const groups = Object.values(Object.groupBy(job.ranks, rank => Math.floor(rank.rank / Math.ceil(job.size / 100))));
  const ranks = groups.map(group => group.reduce((a, b) => busy(b) > busy(a) ? b : a));
  const part = (name, colour, time) => ({name, colour, values: ranks.map(time)});
  if (ranks.length < job.ranks.length) show("grouped", "Each bar is the busiest rank of its group.");
  plotBars("times", ranks.map(rank => rank.rank), [
    part("computing", "#1f6fd0", rank => rank.computeSeconds),
    part("in GC", "#a3160b", rank => rank.gcSeconds),
    part("working in jmpi", "#d9822b", rank => rank.mpiSeconds - rank.waitSeconds),
    part("waiting in jmpi", "#c5cad1", rank => rank.waitSeconds),
  ], seconds);
}

/** The data leaves out empty bins, without which the axis would be uneven. */
function plotLengths() {
  const bins = [], first = job.lengths.at(0)?.fromBytes, last = job.lengths.at(-1)?.fromBytes;
  for (let bytes = first; bytes <= last; bytes = Math.max(1, 2 * bytes)) bins.push(bytes);
  const part = (name, colour, key) =>
      ({name, colour, values: bins.map(bytes => job.lengths.find(length => length.fromBytes === bytes)?.[key] ?? 0)});
  plotBars("lengths", bins.map(bytesText),
      [part("messages", "#1f6fd0", "messages"), part("blocking collectives", "#d9822b", "collectives")], count);
}

/** Labels up to 8 rows and columns, each with its first rank. */
function labelMatrix(groups) {
  for (let group = 0; group < groups; group += Math.ceil(groups / 8)) {
    const middle = `${100 * (group + 0.5) / groups}%`, frame = document.getElementById("frame");
    Object.assign(append(frame, "span", group * job.groupRanks), {className: "sender"}).style.top = middle;
    Object.assign(append(frame, "span", group * job.groupRanks), {className: "receiver"}).style.left = middle;
  }
}

function drawMatrix() {
  const canvas = document.getElementById("matrix"), groups = job.bytesSent.length;
  const most = Math.max(...job.bytesSent.map(row => Math.max(...row)));
  canvas.width = canvas.height = groups;
  labelMatrix(groups);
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
  ["In jmpi", "mpiSeconds", seconds], ["Of that, waiting", "waitSeconds", seconds], ["In GC", "gcSeconds", seconds],
  ["Arrays are", "arrays"]]);
show("verdict", `${count(job.size)} rank${job.size === 1 ? "" : "s"} over ${job.seconds.toFixed(2)} s: `
    + (job.waitedFor < 0 ? "no rank holds the others up" : `the others wait for rank ${job.waitedFor}`));
