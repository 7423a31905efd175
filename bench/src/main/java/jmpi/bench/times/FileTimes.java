package jmpi.bench.times;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.CartComm;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.Type;

/**
 * Times a collective write of a new file and a collective read of it, both in the page cache, as {@code file-times.c}
 * does. The arguments are a path, {@code blocks} or {@code interleaved}, and the file's size in MiB.
 */
public final class FileTimes {
    private static final int REPETITIONS = 7;
    private static final int PIECE_DOUBLES = 8;

    /** A plane of the 3-D array, of which there are as many as fill the file. */
    private static final int SIDE = 512;

    private FileTimes() {}

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            long doubles = (Long.parseLong(args[2]) << 20) / Double.BYTES;
            boolean isBlocks = args[1].equals("blocks");
            Type view = (isBlocks
                            ? blockOf(world, doubles)
                            : Type.DOUBLE.subarray(
                                    new long[] {
                                        doubles / PIECE_DOUBLES / world.size(), (long) PIECE_DOUBLES * world.size()
                                    },
                                    new long[] {doubles / PIECE_DOUBLES / world.size(), PIECE_DOUBLES},
                                    new long[] {0, (long) PIECE_DOUBLES * world.rank()}))
                    .commit();
            double[] cells = new double[Math.toIntExact(view.byteSize() / Double.BYTES)];
            double[][] times = new double[2][REPETITIONS];
            for (int i = 0; i < REPETITIONS; i++) {
                Arrays.setAll(cells, at -> at);
                MpiFile file = world.open(Path.of(args[0]), CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
                file.setView(0, Type.DOUBLE, view);
                times[0][i] = timeMs(world, () -> file.writeAtAll(0, Buf.of(cells)));
                Arrays.fill(cells, -1);
                times[1][i] = timeMs(world, () -> file.readAtAll(0, Buf.of(cells)));
                file.closeAll();
                if (IntStream.range(0, cells.length).anyMatch(at -> cells[at] != at)) {
                    throw new IllegalStateException("the file gave back other data");
                }
            }
            long extraMiB = world.allReduce(peakResidentBytes() - view.byteSize(), Op.MAX) >> 20;
            if (world.rank() == 0) {
                System.out.printf(
                        Locale.ROOT,
                        "write %.1f ms, read %.1f ms, first write %.1f ms, %d MiB resident beside the data%n",
                        median(times[0]),
                        median(times[1]),
                        times[0][0],
                        extraMiB);
            }
        }
    }

    /** The most ranks lie along the dimension that varies fastest, which gives the shortest pieces. */
    private static Type blockOf(Comm world, long doubles) {
        int[] dims = CartComm.balancedDims(world.size(), 0, 0, 0);
        int rank = world.rank();
        return Type.DOUBLE.darray(
                new long[] {doubles / SIDE / SIDE, SIDE, SIDE},
                new long[3],
                new int[] {dims[2], dims[1], dims[0]},
                new int[] {rank / dims[0] / dims[1], rank / dims[0] % dims[1], rank % dims[0]});
    }

    /** Returns the slowest rank's time. */
    static double timeMs(Comm world, Runnable call) {
        world.barrier();
        long start = System.nanoTime();
        call.run();
        return world.allReduce(System.nanoTime() - start, Op.MAX) / 1e6;
    }

    static double median(double[] values) {
        return DoubleStream.of(values).sorted().toArray()[values.length / 2];
    }

    private static long peakResidentBytes() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmHWM"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")) << 10)
                .sum();
    }
}
