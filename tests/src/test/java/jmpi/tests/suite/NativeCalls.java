package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import jmpi.nativempi.NativeCollectives;
import jmpi.nativempi.NativeComm;
import jmpi.nativempi.NativeMpi;
import jmpi.nativempi.NativeRequest;
import jmpi.nativempi.NativeStatus;
import jmpi.nativempi.library.MpiLibrary;

/**
 * The Java ranks of a job whose last rank is {@code native-peer.c}. Then they run the groups that the arguments name.
 */
final class NativeCalls {
    private static final int LONG_COUNT = 1_000_000;

    private final NativeComm all;
    private final NativeComm java;
    private final Comm world;
    private final int rank;
    private final int size;

    private NativeCalls(NativeComm all, NativeComm java, Comm world) {
        this.all = all;
        this.java = java;
        this.world = world;
        this.rank = world.rank();
        this.size = world.size();
    }

    public static void main(String[] args) throws ReflectiveOperationException {
        Cases.forbidClasses();
        try (NativeMpi c = NativeMpi.init()) {
            NativeComm all = c.world();
            try (NativeComm java = all.split(0, all.rank());
                    Mpi mpi = java.join()) {
                NativeCalls calls = new NativeCalls(all, java, mpi.world());
                calls.collectivesWithC();
                calls.messagesFromC();
                calls.neitherLibraryStarves();
                calls.everyCollective(java, _ -> {});
                calls.everyCollective(java.nonblocking(), NativeRequest::waitFor);
                calls.badArguments();
                calls.handles(c);
                nullChecksStillThrow();
                Cases.run(mpi, args);
            }
        }
    }

    private void collectivesWithC() {
        double[] sums = {rank, 1};
        all.allReduce(Buf.of(sums), Op.SUM);
        same(sums[0], size * (size + 1) / 2.0);
        MemorySegment pairs = MemorySegment.ofArray(new long[] {0, rank, Double.doubleToLongBits(rank), rank});
        all.allReduce(Buf.of(pairs, Type.DOUBLE_INT), Op.MAXLOC);
        same(pairs.get(JAVA_INT, 8), size);
        same(pairs.get(JAVA_INT, 24), size - 1);
        long[] word = {0};
        all.nonblocking().bcast(Buf.of(word), size).waitFor();
        same(word[0], 42L);
    }

    private void messagesFromC() {
        if (rank != 0) {
            return;
        }
        same(all.probe(Comm.ANY_SOURCE, Comm.ANY_TAG), new NativeStatus(size, 7, 20));
        int[] gaps = new int[12];
        Arrays.fill(gaps, -1);
        // The message ends inside the third item.
        Type twoOfThree = Type.INT.vector(2, 1, 2).commit();
        same(all.recv(Buf.of(gaps).as(twoOfThree), size, 7).count(Type.INT), 5L);
        same(Arrays.toString(gaps), "[1, -1, 2, 3, -1, 4, 5, -1, -1, -1, -1, -1]");
        refused(Reason.TRUNCATED, "MPI_Test", () -> all.recv(Buf.of(new int[4]), size, 8));
        MemorySegment pairs = MemorySegment.ofArray(new long[6]);
        same(all.recv(Buf.of(pairs, Type.DOUBLE_INT), size, 9).count(Type.DOUBLE_INT), 2L);
        same(pairs.get(JAVA_INT, 24), size - 1);
        same(all.recv(Buf.of(gaps), Comm.NULL_RANK, 0), new NativeStatus(Comm.NULL_RANK, Comm.ANY_TAG, 0));
    }

    private void neitherLibraryStarves() {
        int[] data = IntStream.range(0, LONG_COUNT).toArray();
        int[] back = new int[LONG_COUNT];
        Buf nothing = Buf.of(new int[0]);
        // A buffer with gaps cannot be read by its receiver, so only its sender's calls move it.
        Buf withGaps = Buf.of(data).as(Type.INT.resized(0, 8).commit());
        if (rank == 0) {
            NativeRequest[] both = {all.isend(Buf.of(data), size, 10), all.irecv(Buf.of(back), size, 11)};
            world.recv(nothing, 1, 0);
            NativeRequest.waitAll(both);
            check(Arrays.equals(back, data), "C's echo is whole");
            Request first = world.isend(withGaps, 1, 1);
            all.recv(nothing, 1, 2);
            Request second = world.isend(withGaps, 1, 3);
            all.barrier();
            Request.waitAll(first, second);
            return;
        }
        if (rank == 1) {
            all.recv(nothing, size, 12);
            world.send(nothing, 0, 0);
            world.recv(Buf.of(back), 0, 1);
            all.send(nothing, 0, 2);
            world.recv(Buf.of(back), 0, 3);
        }
        all.barrier();
    }

    /** jmpi's own collectives are the model. */
    private <R> void everyCollective(NativeCollectives<R> calls, Consumer<R> finish) {
        Blocks blocks = Blocks.of(
                IntStream.range(0, size).toArray(),
                IntStream.range(0, size).map(i -> i * size).toArray());
        Blocks own = Blocks.of(IntStream.range(0, size).map(_ -> rank).toArray());
        Buf send =
                Buf.of(IntStream.range(0, size * size).map(i -> 100 * rank + i).toArray());
        Buf two = send.slice(0, 2);
        Buf each = send.slice(0, 2L * size);
        Buf some = send.slice(0, rank);
        BiConsumer<Consumer<Buf>, Function<Buf, R>> alike = (model, call) -> {
            int[] expected = IntStream.range(0, size * size).map(i -> -i - rank).toArray();
            int[] actual = expected.clone();
            model.accept(Buf.of(expected));
            finish.accept(call.apply(Buf.of(actual)));
            same(Arrays.toString(actual), Arrays.toString(expected));
        };
        alike.accept(_ -> world.barrier(), _ -> calls.barrier());
        alike.accept(to -> world.bcast(to, 1), to -> calls.bcast(to, 1));
        alike.accept(to -> world.reduce(send, to, Op.MAX, 1), to -> calls.reduce(send, to, Op.MAX, 1));
        alike.accept(to -> world.allReduce(to, Op.BXOR), to -> calls.allReduce(to, Op.BXOR));
        alike.accept(to -> world.scan(send, to, Op.SUM), to -> calls.scan(send, to, Op.SUM));
        alike.accept(
                to -> world.gather(two, to.slice(0, 2L * size), 1), to -> calls.gather(two, to.slice(0, 2L * size), 1));
        alike.accept(to -> world.gatherv(some, to, blocks, 1), to -> calls.gatherv(some, to, blocks, 1));
        alike.accept(to -> world.scatter(each, to.slice(1, 2), 1), to -> calls.scatter(each, to.slice(1, 2), 1));
        alike.accept(
                to -> world.scatterv(send, blocks, to.slice(1, rank), 1),
                to -> calls.scatterv(send, blocks, to.slice(1, rank), 1));
        alike.accept(
                to -> world.allGather(two, to.slice(0, 2L * size)), to -> calls.allGather(two, to.slice(0, 2L * size)));
        alike.accept(to -> world.allGatherv(some, to, blocks), to -> calls.allGatherv(some, to, blocks));
        alike.accept(to -> world.allToAll(send, to), to -> calls.allToAll(send, to));
        alike.accept(to -> world.allToAllv(send, blocks, to, own), to -> calls.allToAllv(send, blocks, to, own));
    }

    private void badArguments() {
        Buf one = Buf.of(new int[1]);
        refused(Reason.RANK, "dest is " + size, () -> java.send(one, size, 0));
        refused(Reason.RANK, "root is -1", () -> java.bcast(one, -1));
        refused(Reason.TAG, "tag is -5", () -> java.irecv(one, 0, -5));
        refused(Reason.COUNT, size + " blocks", () -> java.allGather(one, one));
        refused(Reason.TYPE, "does not match", () -> java.allReduce(one, Buf.of(new float[1]), Op.SUM));
        refused(Reason.TAG, "tag is -5", () -> java.sendRecv(one, rank, 20, one, rank, -5));
        java.sendRecv(Buf.of(new int[0]), rank, 21, Buf.of(new int[0]), rank, 21);
        check(java.iprobe(rank, 20).isEmpty(), "a refused sendRecv has sent nothing");
        refused(Reason.OPERATION, "REPLACE", () -> java.allReduce(one, Op.REPLACE));
        refused(
                Reason.BUFFER,
                "read-only",
                () -> java.irecv(Buf.of(IntBuffer.allocate(1).asReadOnlyBuffer()), 0, 0));
        NativeComm freed = java.dup();
        freed.close();
        refused(Reason.STATE, "freed", freed::barrier);
    }

    private void handles(NativeMpi c) {
        MpiLibrary library = loadedLibrary();
        // MPICH has room for about 2,000 communicators, so this also shows that each is freed.
        int times = Boolean.getBoolean("suite.exhaust") ? 2100 : 2;
        for (int i = 0; i < times; i++) {
            try (Comm reversed = world.split(times > 2 ? rank : rank % 2, -rank)) {
                long handle = c.handle(reversed);
                same(c.handle(reversed), handle);
                same((int) library.get("MPI_Comm_rank", handle), reversed.rank());
                same((int) library.get("MPI_Comm_size", handle), reversed.size());
                int fortran = c.fortranHandle(reversed);
                same(
                        switch (library.abi) {
                            case MPICH -> Integer.toUnsignedLong(fortran);
                            case OPEN_MPI -> library.function("MPI_Comm_f2c").call(fortran);
                            case STANDARD ->
                                library.function("MPI_Comm_fromint").call(fortran);
                        },
                        handle);
            }
        }
    }

    private static MpiLibrary loadedLibrary() {
        try {
            return MpiLibrary.load(Optional.empty());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The JVM finds a null reference by SIGSEGV, and a division by zero by SIGFPE. */
    private static void nullChecksStillThrow() {
        int[][] arrays = {null, {0}};
        int thrown = 0;
        for (int[] array : arrays) {
            try {
                thrown += 100 / array[0];
            } catch (NullPointerException | ArithmeticException expected) {
                thrown++;
            }
        }
        same(thrown, 2);
    }
}
