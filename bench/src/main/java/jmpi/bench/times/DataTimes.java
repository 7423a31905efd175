package jmpi.bench.times;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiExecutor;
import jmpi.Op;
import jmpi.Type;

/**
 * Times data-parallel work: {@code gradients}, {@code sort}, {@code shuffle}, {@code tiny} or {@code sharing}.
 * {@code data-times.py} is the twin of the last three.
 */
public final class DataTimes {
    private static final int REPETITIONS = 7;
    private static final int LAYERS = 200;
    private static final int KEYS = 10_000_000;
    private static final int RECORDS = 1_000_000;
    private static final int TINY_TASKS = 1_000_000;
    private static final int SHARING_TASKS = 1000;
    private static final int SHARED_DOUBLES = 12_500_000;

    private record Sample(long id, double value, String label) {}

    private DataTimes() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            switch (args[0]) {
                case "gradients" -> gradients(mpi.world());
                case "sort" -> sort(mpi.world());
                case "shuffle" -> shuffle(mpi.world());
                case "tiny" -> MpiExecutor.run(mpi.world(), DataTimes::tinyTasks);
                case "sharing" -> MpiExecutor.run(mpi.world(), DataTimes::sharingTasks);
                default ->
                    throw new IllegalArgumentException(
                            "the argument must be gradients, sort, shuffle, tiny or sharing");
            }
        }
    }

    /** Weights of up to 256 KiB alternate with short biases. */
    private static void gradients(Comm world) {
        Buf layers = Buf.concat(IntStream.range(0, LAYERS)
                .mapToObj(i -> Buf.of(new float[i % 2 == 0 ? 4096 << (i % 5) : 256]))
                .toList());
        int count = (int) layers.count();
        String[] names = {"flat", "concat", "binary", "bfloat"};
        List<Buf> buffers = List.of(
                Buf.of(new float[count]),
                layers,
                Buf.of(new short[count]).as(Type.FLOAT16),
                Buf.of(new short[count]).as(Type.BFLOAT16));
        double[][] times = new double[names.length][200];
        for (int round = 0; round < times[0].length; round++) {
            for (int i = 0; i < names.length; i++) {
                Buf buffer = buffers.get(i);
                times[i][round] = FileTimes.timeMs(world, () -> world.allReduce(buffer, Op.SUM));
            }
        }
        for (int i = 0; i < names.length; i++) {
            print(world, names[i], FileTimes.median(times[i]));
        }
    }

    private static void sort(Comm world) {
        long[] all = new SplittableRandom(1).longs(KEYS).toArray();
        long[] own =
                Arrays.copyOfRange(all, KEYS / world.size() * world.rank(), KEYS / world.size() * (world.rank() + 1));
        double[][] times = new double[2][REPETITIONS];
        long[][] part = new long[1][];
        for (int i = 0; i < REPETITIONS; i++) {
            long[] copy = all.clone();
            times[0][i] = FileTimes.timeMs(world, () -> part[0] = world.arrays().sort(own));
            times[1][i] = FileTimes.timeMs(world, () -> Arrays.sort(copy, 0, world.rank() == 0 ? KEYS : 0));
            check(world.rank() > 0
                    || KEYS % world.size() != 0
                    || Arrays.mismatch(part[0], copy) == (world.size() == 1 ? -1 : part[0].length));
        }
        print(world, "sort", FileTimes.median(times[0]));
        print(world, "alone", FileTimes.median(times[1]));
    }

    private static void shuffle(Comm world) {
        List<Sample> own = IntStream.range(0, RECORDS / world.size())
                .mapToObj(i -> new Sample((long) i * world.size() + world.rank(), i / 7.0, "key" + i % 1000))
                .toList();
        double[] times = new double[REPETITIONS];
        int[] received = new int[1];
        for (int i = 0; i < REPETITIONS; i++) {
            times[i] = FileTimes.timeMs(
                    world,
                    () -> received[0] =
                            world.objects(Sample.class).shuffle(own, Sample::id).size());
            check(world.allReduce(received[0], Op.SUM) == own.size() * world.size());
        }
        print(world, "shuffle", FileTimes.median(times));
    }

    private static void tinyTasks(MpiExecutor pool) {
        long start = System.nanoTime();
        long sum = pool.map(Stream.iterate(0L, n -> n + 1).limit(TINY_TASKS), n -> 2 * n)
                .mapToLong(Long::longValue)
                .sum();
        check(sum == (long) TINY_TASKS * (TINY_TASKS - 1));
        System.out.printf(Locale.ROOT, "tiny %.1f ms%n", (System.nanoTime() - start) / 1e6);
    }

    private static void sharingTasks(MpiExecutor pool) {
        long start = System.nanoTime();
        double[] array = new double[SHARED_DOUBLES];
        Arrays.fill(array, 1);
        MpiExecutor.Shared<double[]> table = pool.share(array);
        check(IntStream.range(0, SHARING_TASKS).mapToObj(n -> pool.submit(() -> table.get()[n])).toList().stream()
                        .mapToDouble(each -> each.join())
                        .sum()
                == SHARING_TASKS);
        System.out.printf(Locale.ROOT, "sharing %.1f ms%n", (System.nanoTime() - start) / 1e6);
    }

    private static void print(Comm world, String name, double milliseconds) {
        if (world.rank() == 0) {
            System.out.printf(Locale.ROOT, "%s %.3f ms%n", name, milliseconds);
        }
    }

    private static void check(boolean isRight) {
        if (!isRight) {
            throw new IllegalStateException("the result is wrong");
        }
    }
}
