package jmpi.perf.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import jmpi.perf.util.Averages;

/**
 * jmpi's times as shares of the peer's.
 *
 * @param unmatched the cells that only one side has
 */
record Comparison(List<Table> tables, List<ImbOutput.Cell> unmatched) {
    /** IMB prints two decimals, so the ratio of shorter times would mostly be rounding. */
    static final double FLOOR_MICROSECONDS = 0.05;

    /** The times are medians, and so is the ratio, which is thus not always their quotient. */
    record Row(long bytes, int runs, double jmpi, double peer, double ratio) {
        boolean isLost() {
            return ratio > 1;
        }
    }

    record Table(String benchmark, int groups, int ranks, List<Row> rows) {
        String shape() {
            return shapeOf(groups, ranks);
        }

        double mean() {
            return Averages.geometricMean(rows.stream().mapToDouble(Row::ratio));
        }

        Row worst() {
            return Collections.max(rows, Comparator.comparingDouble(Row::ratio));
        }

        long losses() {
            return rows.stream().filter(Row::isLost).count();
        }
    }

    static Comparison of(ImbOutput jmpi, ImbOutput peer) {
        List<Table> tables = new ArrayList<>();
        List<ImbOutput.Cell> unmatched = new ArrayList<>(peer.microseconds().keySet());
        unmatched.removeAll(jmpi.microseconds().keySet());
        Map<List<Object>, Table> byName = new HashMap<>();
        jmpi.microseconds().forEach((cell, own) -> {
            List<Double> theirs = peer.microseconds().get(cell);
            if (theirs == null) {
                unmatched.add(cell);
                return;
            }
            Table table = byName.computeIfAbsent(List.of(cell.benchmark(), cell.groups(), cell.ranks()), _ -> {
                tables.add(new Table(cell.benchmark(), cell.groups(), cell.ranks(), new ArrayList<>()));
                return tables.getLast();
            });
            table.rows.add(row(cell.bytes(), own, theirs));
        });
        if (tables.isEmpty()) {
            throw new IllegalArgumentException(
                    "the two sides have no benchmark, rank count and length in common; does -np match the peer's?");
        }
        tables.forEach(table -> table.rows.sort(Comparator.comparingLong(Row::bytes)));
        return new Comparison(tables, unmatched);
    }

    static String shapeOf(int groups, int ranks) {
        return (groups == 1 ? "" : groups + " groups of ") + ranks + " ranks";
    }

    double mean() {
        return Averages.geometricMean(tables.stream().mapToDouble(Table::mean));
    }

    String verdict() {
        return String.format(
                Locale.ROOT,
                "jmpi takes %.2f of the peer's time, and loses %d of %d cells",
                mean(),
                tables.stream().mapToLong(Table::losses).sum(),
                tables.stream().mapToInt(table -> table.rows.size()).sum());
    }

    /** Runs are paired in order if the sides have equally many; otherwise each meets the peer's median. */
    private static Row row(long bytes, List<Double> own, List<Double> theirs) {
        double theirMedian = median(theirs);
        double ratio = Averages.median(IntStream.range(0, own.size())
                .mapToDouble(run -> Math.max(FLOOR_MICROSECONDS, own.get(run))
                        / Math.max(FLOOR_MICROSECONDS, own.size() == theirs.size() ? theirs.get(run) : theirMedian)));
        return new Row(bytes, own.size(), median(own), theirMedian, ratio);
    }

    private static double median(List<Double> values) {
        return Averages.median(values.stream().mapToDouble(Double::doubleValue));
    }
}
