package jmpi.tests.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.nio.file.Path;
import java.util.Locale;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiFile;
import jmpi.Type;

/** Writes the files that {@code file-views.c} writes, into the folder that it is given. It needs 6 ranks. */
final class FileViews {
    private static final int ITEMS = 4096;

    private FileViews() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            Path folder = Path.of(args[0]);
            int rank = world.rank();
            int[] ints = IntStream.range(rank * ITEMS, (rank + 1) * ITEMS).toArray();
            short[] shorts = new short[ITEMS];
            IntStream.range(0, ITEMS).forEach(i -> shorts[i] = (short) ints[i]);
            long[] longs =
                    IntStream.of(ints).mapToLong(value -> value * 1000000007L).toArray();
            double[] doubles =
                    IntStream.of(ints).mapToDouble(value -> value / 7.0).toArray();

            Type box = Type.DOUBLE.subarray(
                    new long[] {8, 9, 10}, new long[] {4, 3, 10}, new long[] {rank / 3 * 4L, rank % 3 * 3L, 0});
            write(world, folder.resolve("subarray"), box, 0, Buf.of(doubles).slice(0, 120));
            Type share = Type.INT.darray(
                    new long[] {37, 41}, new long[] {0, 4}, new int[] {2, 3}, new int[] {rank / 3, rank % 3});
            write(world, folder.resolve("darray"), share, 16, Buf.of(ints).slice(0, share.byteSize() / 4));
            write(
                    world,
                    folder.resolve("vector"),
                    Type.SHORT.vector(500, 3, 18),
                    6L * rank,
                    Buf.of(shorts).slice(0, 1500));
            Type blocks = Type.LONG.indexed(new int[] {1, 2}, new int[] {rank, 6 + 2 * rank});
            write(
                    world,
                    folder.resolve("indexed"),
                    blocks.resized(0, 18 * 8),
                    0,
                    Buf.of(longs).slice(0, 300));
        }
    }

    private static void write(Comm world, Path stem, Type view, long at, Buf data) {
        for (MpiFile.Representation representation : MpiFile.Representation.values()) {
            try (MpiFile file =
                    world.open(Path.of(stem + "." + representation.name().toLowerCase(Locale.ROOT)), CREATE, WRITE)) {
                file.setView(at, data.type(), view.commit(), representation);
                file.writeAll(data);
            }
        }
    }
}
