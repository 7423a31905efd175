package jmpi.tests.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiFile;
import jmpi.Type;

/** Prints what types and collective accesses allocate, and runs them in a heap too small for an object a piece. */
final class LittleMemory {
    private static final int BLOCKS = 1_000_000;
    private static final com.sun.management.ThreadMXBean THREADS =
            (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();

    private LittleMemory() {}

    public static void main(String[] args) {
        types(Path.of(args[0]));
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            try (MpiFile file = world.open(Path.of(args[0]), CREATE, READ, WRITE)) {
                int[] offsets = {world.rank(), world.size() + 2 * world.rank()};
                Type twoBlocks = Type.INT.indexed(new int[] {1, 2}, offsets);
                file.setView(
                        0, Type.INT, twoBlocks.resized(0, 12L * world.size()).commit());
                int[] values = new int[900_000];
                Arrays.setAll(values, i -> i + world.rank());
                long bytes = allocatedBy(() -> file.writeAtAll(0, Buf.of(values)));
                if (world.rank() == 0) {
                    System.out.println("piece " + bytes / (values.length / 3 * 2));
                }
                file.setStripeBytes(16 << 20);
                file.writeAtAll(0, Buf.of(values));
                Arrays.fill(values, 0);
                file.readAtAll(0, Buf.of(values));
                for (int i = 0; i < values.length; i++) {
                    if (values[i] != i + world.rank()) {
                        throw new AssertionError("item " + i + " is " + values[i]);
                    }
                }
            }
        });
    }

    private static void types(Path path) {
        long[] lengths = LongStream.range(0, BLOCKS).map(i -> 1 + i % 3).toArray();
        long[] offsets =
                LongStream.range(0, BLOCKS).map(i -> 40 * i + 8 * (i % 2)).toArray();
        Type[] members = new Type[BLOCKS];
        Arrays.setAll(members, i -> i % 2 == 0 ? Type.INT : Type.DOUBLE);
        measure("indexed", () -> Type.DOUBLE.indexed(lengths, offsets), path);
        measure("hindexed", () -> Type.DOUBLE.hindexed(lengths, offsets), path);
        measure("struct", () -> Type.struct(lengths, offsets, members), path);
    }

    private static void measure(String name, Supplier<Type> constructor, Path path) {
        Mpi.run(1, mpi -> {
            try (MpiFile file = mpi.world().open(path, CREATE, WRITE)) {
                long before = usedBytes();
                Type type = constructor.get().commit();
                file.setView(0, Type.BYTE, type);
                System.out.println(name + " " + (usedBytes() - before) / BLOCKS);
            }
        });
    }

    private static long allocatedBy(Runnable action) {
        long before = THREADS.getCurrentThreadAllocatedBytes();
        action.run();
        return THREADS.getCurrentThreadAllocatedBytes() - before;
    }

    private static long usedBytes() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
