package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.ArrayCalls;
import jmpi.Codec;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.ObjectCalls;
import jmpi.Op;

/** Sorts and shuffles of random inputs, on each number of ranks up to the job's, against a sequential model. */
final class SortCases extends Cases {
    private static final int MAX_RANKS = 7;

    record Row(long key, int origin) implements Serializable {}

    record Day(DayOfWeek name, LocalDate date, List<String> tags) {}

    private static final class RowCodec implements Codec<Row> {
        @Override
        public void encode(Row row, OutputStream out) throws IOException {
            new DataOutputStream(out).writeLong(row.key);
            new DataOutputStream(out).writeInt(row.origin);
        }

        @Override
        public Row decode(InputStream in) throws IOException {
            Row row = new Row(new DataInputStream(in).readLong(), new DataInputStream(in).readInt());
            if (row.origin < 0) {
                throw new IOException("a negative origin");
            }
            return row;
        }
    }

    private static final List<Codec<Row>> CODECS =
            List.of(Codec.of(Row.class), Codec.serialization(Row.class), new RowCodec());

    @Case
    void sortsAreStableAndEven() {
        forRandomInputs(trial -> {
            List<Row> expected = trial.all.stream()
                    .sorted(Comparator.comparingLong(Row::key))
                    .toList();
            ObjectCalls<Row> calls = trial.ranks.objects(CODECS.get(trial.number % CODECS.size()));
            trial.checkPart(calls.sort(trial.own, Comparator.comparingLong(Row::key)), expected);

            ArrayCalls arrays = trial.ranks.arrays();
            long[] keys = trial.keys();
            ArrayCalls.Keyed<int[]> keyed = arrays.sort(
                    keys,
                    trial.own.stream()
                            .flatMapToInt(row -> IntStream.of(7, row.origin))
                            .toArray());
            trial.checkPart(rowsOf(keyed.keys(), i -> keyed.values()[2 * i + 1]), expected);
            trial.checkPart(
                    LongStream.of(arrays.sort(keys)).boxed().toList(),
                    expected.stream().map(Row::key).toList());
            check(Arrays.equals(keys, trial.keys()), "the input is as it was");
            trial.checkPart(
                    IntStream.of(arrays.sort(LongStream.of(keys)
                                    .mapToInt(key -> (int) key)
                                    .toArray()))
                            .boxed()
                            .toList(),
                    trial.all.stream().map(row -> (int) row.key).sorted().toList());
            trial.checkPart(
                    Arrays.stream(arrays.sort(LongStream.of(keys)
                                    .mapToDouble(SortCases::real)
                                    .toArray()))
                            .boxed()
                            .toList(),
                    trial.all.stream().map(row -> real(row.key)).sorted().toList());
        });
        float[] sorted = comm.arrays().sort(new float[] {Float.NaN, 0, -0f, -1});
        same(comm.allReduce(sorted.length, Op.SUM), 4L * size);
        check(rank > 0 || sorted[0] == -1, "the least comes first");
        check(rank < size - 1 || Float.isNaN(sorted[sorted.length - 1]), "NaN comes last");
    }

    @Case
    void shufflesBringEqualKeysTogetherInOrder() {
        forRandomInputs(trial -> {
            ObjectCalls<Row> calls = trial.ranks.objects(CODECS.get(trial.number % CODECS.size()));
            List<Row> own = calls.shuffle(trial.own, Row::key);
            Map<Long, List<Row>> groups = own.stream().collect(Collectors.groupingBy(Row::key));
            same(
                    own,
                    trial.all.stream()
                            .filter(row -> groups.containsKey(row.key))
                            .toList());
            same(trial.ranks.allReduce(own.size(), Op.SUM), trial.all.size());

            ArrayCalls.Keyed<double[]> keyed = trial.ranks
                    .arrays()
                    .shuffle(
                            trial.keys(),
                            trial.own.stream().mapToDouble(Row::origin).toArray());
            same(rowsOf(keyed.keys(), i -> (int) keyed.values()[i]), own);
            check(
                    Arrays.equals(trial.ranks.arrays().shuffle(trial.keys()), keyed.keys()),
                    "keys go alike without values");

            // Keeping the later operand shows the order of combining.
            Map<Long, Row> last =
                    own.stream().collect(Collectors.toMap(Row::key, row -> row, (_, later) -> later, TreeMap::new));
            same(calls.reduceByKey(trial.own, Row::key, (_, later) -> later), last);
            ArrayCalls.Keyed<long[]> reduced = trial.ranks
                    .arrays()
                    .reduceByKey(
                            trial.keys(),
                            trial.own.stream().mapToLong(Row::origin).toArray(),
                            (_, later) -> later);
            same(rowsOf(reduced.keys(), i -> (int) reduced.values()[i]), List.copyOf(last.values()));
        });
    }

    @Case
    void keysWithEnumsGoToOneRankFromEveryJvm() {
        // Draws identity hashes, so that each rank's enums get others.
        IntStream.range(0, rank).forEach(_ -> same(new Object().hashCode() >= 0, true));
        List<Day> days = LocalDate.of(2024, 1, 1)
                .datesUntil(LocalDate.of(2024, 4, 1))
                .map(date -> new Day(date.getDayOfWeek(), date, List.of("a")))
                .toList();
        for (Function<Day, Object> key :
                List.<Function<Day, Object>>of(Day::name, day -> day, day -> Map.of(day.name, day.tags))) {
            Map<Object, Long> expected = days.stream().collect(Collectors.groupingBy(key, Collectors.counting()));
            List<Day> own = comm.objects(Day.class).shuffle(days, key);
            own.stream()
                    .collect(Collectors.groupingBy(key, Collectors.counting()))
                    .forEach((each, count) -> same(count.longValue(), size * expected.get(each)));
            same(comm.allReduce(own.size(), Op.SUM), (long) size * days.size());
        }
        refused(
                Reason.TYPE,
                "java.lang.Object cannot be a key",
                () -> comm.objects(Day.class).shuffle(days, _ -> new Object()));
    }

    @Case(minRanks = 2)
    void oneRanksFailureIsThrownOnAll() {
        List<Row> rows = IntStream.range(0, 100).mapToObj(i -> new Row(i, i)).toList();
        ObjectCalls<Row> calls = comm.objects(new RowCodec());
        throwsOnAll(() -> calls.shuffle(rows, row -> rank == 1 && row.key == 70 ? fail() : row.key));
        throwsOnAll(() -> calls.sort(rows, (a, b) -> rank == 1 ? fail() : Long.compare(a.key, b.key)));
        throwsOnAll(() -> calls.reduceByKey(rows, _ -> 0, (a, _) -> rank == 1 ? rows.get(fail()) : a));
        throwsOnAll(() -> calls.shuffle(rank == 1 ? Arrays.asList(rows.getFirst(), null) : rows, Row::key));
        throwsOnAll(() -> calls.shuffle(List.of(new Row(0, -1)), Row::key));
        throwsOnAll(() -> comm.arrays().sort(new long[2], new int[rank == 1 ? 3 : 2]));
        same(comm.allReduce(calls.shuffle(rows, Row::key).size(), Op.SUM), 100L * size);
    }

    private record Trial(int number, Comm ranks, List<Row> all, List<Row> own) {
        long[] keys() {
            return own.stream().mapToLong(Row::key).toArray();
        }

        <T> void checkPart(List<T> part, List<T> expected) {
            int first = ranks.exScan(part.size(), Op.SUM);
            same(ranks.allReduce(part.size(), Op.SUM), expected.size());
            check(part.equals(expected.subList(first, first + part.size())), "trial " + number + " is in order");
            double even = (double) expected.size() / ranks.size();
            check(Math.abs(part.size() - even) <= Math.max(1, even / 10), part.size() + " is near " + even);
        }
    }

    /** Some ranks have no input, and one may have more than a round and the whole sample. */
    private void forRandomInputs(Consumer<Trial> property) {
        for (int trial = 0; trial < 3 * Math.min(size, MAX_RANKS); trial++) {
            int members = 1 + trial / 3;
            SplittableRandom random = common.split();
            int skew = random.nextInt(4);
            List<Row> all = new ArrayList<>();
            List<Row> own = List.of();
            for (int member = 0; member < members; member++) {
                int count = trial % 3 == members % 3 && member == members / 2
                        ? 20_000
                        : random.nextInt(3) == 0 ? 0 : random.nextInt(1 << random.nextInt(9));
                for (int i = 0; i < count; i++) {
                    long key = switch (skew) {
                        case 0 -> 42;
                        case 1 -> Long.numberOfTrailingZeros(random.nextLong()) - 2;
                        case 2 -> all.size() % 64 == 0 ? Long.MIN_VALUE : all.size();
                        default -> random.nextLong();
                    };
                    all.add(new Row(key, all.size()));
                }
                own = member == rank ? List.copyOf(all.subList(all.size() - count, all.size())) : own;
            }
            try (Comm ranks = comm.split(rank < members ? 0 : 1, rank)) {
                if (rank < members) {
                    property.accept(new Trial(trial + members, ranks, all, own));
                }
            }
        }
    }

    private static List<Row> rowsOf(long[] keys, IntUnaryOperator origin) {
        return IntStream.range(0, keys.length)
                .mapToObj(i -> new Row(keys[i], origin.applyAsInt(i)))
                .toList();
    }

    private static double real(long key) {
        return key == -1 ? -0.0 : key == -2 ? Double.NaN : (double) key;
    }

    private static int fail() {
        throw new IllegalStateException("on purpose");
    }

    private static void throwsOnAll(Runnable call) {
        try {
            call.run();
        } catch (RuntimeException e) {
            return;
        }
        throw new AssertionError("nothing was thrown");
    }
}
