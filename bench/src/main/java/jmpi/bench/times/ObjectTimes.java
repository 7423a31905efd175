package jmpi.bench.times;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import jmpi.Codec;
import jmpi.Comm;
import jmpi.Mpi;

/** Times an {@code allToAll} in which each rank sends a million small records, as {@code object-times.py} does. */
public final class ObjectTimes {
    private static final int RECORDS = 1_000_000;
    private static final int REPETITIONS = 7;

    private record Sample(long id, double value, String label) implements Serializable {}

    private ObjectTimes() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            List<Sample[]> parts = IntStream.range(0, world.size())
                    .mapToObj(to -> IntStream.range(0, RECORDS / world.size())
                            .mapToObj(i -> new Sample(i, i / 7.0, "key" + i % 1000))
                            .toArray(Sample[]::new))
                    .toList();
            double records = medianMs(world, Codec.of(Sample[].class), parts);
            double serialization = medianMs(world, Codec.serialization(Sample[].class), parts);
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "records %.1f ms, serialisation %.1f ms%n", records, serialization);
            }
        }
    }

    private static double medianMs(Comm world, Codec<Sample[]> codec, List<Sample[]> parts) {
        List<Sample[]> received = new ArrayList<>();
        double[] times = new double[REPETITIONS];
        for (int i = 0; i < REPETITIONS; i++) {
            received.clear();
            times[i] = FileTimes.timeMs(
                    world, () -> received.addAll(world.objects(codec).allToAll(parts)));
            if (!Arrays.equals(received.getLast(), parts.getLast())) {
                throw new IllegalStateException("other records arrived");
            }
        }
        return FileTimes.median(times);
    }
}
