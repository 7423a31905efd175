package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;

/** A refused call names its argument, changes no buffer, and leaves the communicator usable. */
final class BadInputCases extends Cases {
    private final int[] kept = new int[64];
    private final Buf one = Buf.of(kept).slice(0, 1);
    private final Buf two = Buf.of(kept).slice(1, 2);

    @Case
    void ranks() {
        for (int bad : new int[] {size, -3, Integer.MIN_VALUE, Integer.MAX_VALUE}) {
            String range = " is " + bad + " but must be from 0 to " + (size - 1);
            rejects(
                    Reason.RANK,
                    "dest" + range,
                    () -> comm.send(one, bad, 0),
                    () -> comm.ssend(one, bad, 0),
                    () -> comm.isend(one, bad, 0),
                    () -> comm.issend(one, bad, 0),
                    () -> comm.sendRecv(one, bad, 0, two, rank, 0));
            rejects(
                    Reason.RANK,
                    "source" + range,
                    () -> comm.recv(one, bad, 0),
                    () -> comm.irecv(one, bad, 0),
                    () -> comm.probe(bad, 0),
                    () -> comm.improbe(bad, 0),
                    () -> comm.isendRecv(one, rank, 0, two, bad, 0));
            rejects(
                    Reason.RANK,
                    "root" + range,
                    () -> comm.bcast(one, bad),
                    () -> comm.bcast(1.0, bad),
                    () -> comm.reduce(one, Op.SUM, bad),
                    () -> comm.gather(one, two, bad),
                    () -> comm.scatter(two, one, bad));
        }
        rejects(Reason.RANK, "dest is -1", () -> comm.send(one, Comm.ANY_SOURCE, 0));
    }

    @Case
    void tags() {
        String range = " is -2 but must be from 0 to " + Integer.MAX_VALUE;
        rejects(
                Reason.TAG,
                "tag" + range,
                () -> comm.send(one, next, -2),
                () -> comm.recv(one, next, -2),
                () -> comm.mprobe(next, -2));
        rejects(Reason.TAG, "sendTag" + range, () -> comm.sendRecv(one, next, -2, two, previous, 0));
        rejects(Reason.TAG, "recvTag" + range, () -> comm.sendRecv(one, next, 0, two, previous, -2));
        rejects(Reason.TAG, "tag is -1", () -> comm.isend(one, next, Comm.ANY_TAG));
    }

    @Case
    void counts() {
        rejects(Reason.COUNT, "from is 3 but must be from 0 to 2", () -> two.slice(3, 0));
        rejects(Reason.COUNT, "but must be from 0 to 1", () -> two.slice(1, -1), () -> two.slice(1, Long.MAX_VALUE));
        rejects(
                Reason.COUNT,
                "count is",
                () -> mpi.allocate(Type.LONG, -1),
                () -> mpi.allocate(Type.LONG, Long.MAX_VALUE));
        rejects(Reason.COUNT, "no multiple of INT's 4", () -> Buf.of(ByteBuffer.allocate(6), Type.INT));
        rejects(Reason.COUNT, "parts is empty", Buf::concat);
        rejects(
                Reason.COUNT,
                "recv has count 2 but must have 1",
                () -> comm.allReduce(one, two, Op.SUM),
                () -> comm.scan(one, two, Op.SUM));
        rejects(Reason.COUNT, "inOut has count 2 but must have 1", () -> mpi.reduceLocal(one, two, Op.SUM));
        Buf tooMany = Buf.of(kept).slice(8, size + 1);
        rejects(
                Reason.COUNT,
                "has count " + (size + 1) + " but must have " + size,
                () -> comm.allGather(one, tooMany),
                () -> comm.gather(one, tooMany, rank),
                () -> comm.scatter(tooMany, one, rank),
                () -> comm.reduceScatterBlock(tooMany, one, Op.SUM));
        if (size > 1) {
            rejects(Reason.COUNT, "multiple of " + size, () -> comm.allToAll(tooMany), () -> comm.allGather(tooMany));
        }
    }

    @Case
    void blocks() {
        Buf all = Buf.of(kept).slice(8, size);
        Blocks each = Blocks.even(size, size);
        rejects(Reason.COUNT, "counts[1] is -1", () -> Blocks.of(1, -1));
        rejects(Reason.COUNT, "offsets[0] is -1", () -> Blocks.of(new int[] {1}, new int[] {-1}));
        rejects(Reason.COUNT, "one for each of " + size, () -> comm.allGatherv(one, all, Blocks.even(size, size + 1)));
        rejects(Reason.COUNT, "recvBlocks needs " + 2 * size, () -> comm.allToAllv(all, each, all, each.times(2)));
        rejects(Reason.COUNT, "send has count 2 but must have 1", () -> comm.gatherv(two, all, each, rank));
        rejects(Reason.BUFFER, "blocks is null", () -> comm.scatterv(all, null, one, rank));
        rejects(Reason.BUFFER, "recv is null", () -> comm.reduce(one, null, Op.SUM, rank));
    }

    @Case
    void typesAndOperations() {
        Buf real = Buf.of(new float[1]);
        rejects(
                Reason.TYPE,
                "FLOAT",
                () -> comm.allReduce(real, one, Op.SUM),
                () -> real.copyTo(one),
                () -> comm.allGather(real, Buf.of(kept).slice(0, size)));
        rejects(Reason.TYPE, "rows[0] is not a primitive array", () -> Buf.ofRows(new String[] {""}));
        rejects(Reason.OPERATION, "it takes [LONG]", () -> comm.allReduce(one, Op.ofLongs(Long::sum)));
        List<Op> ops =
                Reduction.PREDEFINED.stream().map(Reduction::op).distinct().toList();
        for (Type type : Data.TYPES) {
            Buf buffer = Buf.of(MemorySegment.ofArray(kept), type);
            ops.stream()
                    .filter(op -> !Reduction.opsOn(type).contains(op))
                    .forEach(op -> rejects(
                            Reason.OPERATION, op + " does not apply to " + type, () -> comm.allReduce(buffer, op)));
        }
    }

    @Case
    void readOnlyBuffers() {
        for (Buf fixed : List.of(
                Buf.of(IntBuffer.wrap(kept).asReadOnlyBuffer()),
                Buf.of(MemorySegment.ofArray(kept).asReadOnly(), Type.INT))) {
            rejects(
                    Reason.BUFFER,
                    "buffer is read-only",
                    () -> comm.allGather(fixed.slice(0, size)),
                    () -> comm.recv(fixed, previous, 0),
                    () -> comm.irecv(fixed, previous, 0));
            rejects(
                    Reason.BUFFER,
                    "recv is read-only",
                    () -> comm.allReduce(fixed, Op.SUM),
                    () -> comm.allToAll(fixed.slice(0, size)),
                    () -> comm.sendRecv(ints(1), next, 0, fixed, previous, 0));
        }
    }

    @Case
    void closedBuffers() {
        for (Kind kind : List.of(
                Kind.CONFINED_ARENA, Kind.SHARED_ARENA, Kind.ALLOCATED, Kind.ALLOCATED_SEGMENT, Kind.ALLOCATED_NIO)) {
            Buf closed = sample(kind, Type.INT, Data.blank(Type.INT, 1), 1).buf;
            closeSamples();
            rejects(
                    Reason.BUFFER,
                    "buffer is closed",
                    () -> comm.send(closed, next, 0),
                    () -> comm.irecv(closed, previous, 0),
                    () -> comm.bcast(closed, 0),
                    () -> closed.copyTo(one));
            rejects(Reason.BUFFER, "send is closed", () -> comm.allReduce(closed, one, Op.SUM));
        }
    }

    @Case
    void overlappingBuffers() {
        Buf shifted = Buf.of(IntBuffer.wrap(kept, 2, 2));
        rejects(
                Reason.BUFFER,
                "send overlaps recv",
                () -> comm.sendRecv(two, next, 0, shifted, previous, 0),
                () -> comm.allReduce(two, shifted, Op.SUM));
    }

    @Case
    void messagesThatDoNotFitAreUsedUp() {
        for (int count : new int[] {2, 1000, 100_000}) {
            for (Kind kind : Kind.MAIN) {
                Buf send = sample(kind, Type.INT, Data.random(Type.INT, count, 0)).buf;
                Sample tooShort = sample(kind, Type.INT, Data.blank(Type.INT, count - 1), 2);
                Sample otherType = sample(kind, Type.FLOAT, Data.blank(Type.FLOAT, count), 2);
                rejects(
                        Reason.TRUNCATED,
                        "is INT[" + count + "] but the buffer is only INT[" + (count - 1) + "]",
                        () -> comm.sendRecv(send, next, 0, tooShort.buf, previous, 0));
                Request sending = comm.isend(send, next, 0);
                comm.probe(previous, 0);
                Request failed = comm.irecv(otherType.buf, previous, 0);
                rejects(
                        Reason.TYPE,
                        "the buffer's type is FLOAT",
                        () -> Request.waitAll(failed, sending),
                        failed::waitFor,
                        failed::test);
                tooShort.expect(Data.blank(Type.INT, count - 1));
                otherType.expect(Data.blank(Type.FLOAT, count));
            }
        }
    }

    @Case
    void freedCommunicator() {
        Comm freed = comm.dup();
        freed.close();
        freed.close();
        rejects(
                Reason.STATE,
                "freed",
                freed::barrier,
                freed::dup,
                () -> freed.split(0, 0),
                () -> freed.send(one, 0, 0),
                () -> freed.recv(one, 0, 0),
                () -> freed.allReduce(1, Op.SUM));
    }

    @Case
    void otherThreads() {
        CompletableFuture.runAsync(() -> refused(Reason.STATE, "only the thread that called Mpi.init", comm::barrier))
                .join();
        Buf foreign = CompletableFuture.supplyAsync(
                        () -> Buf.of(Arena.ofConfined().allocate(4), Type.INT))
                .join();
        rejects(Reason.BUFFER, "confined to another thread", () -> comm.send(foreign, next, 0));
    }

    @Case
    void secondInit() {
        rejects(Reason.STATE, "already called", Mpi::init);
    }

    @Case
    void operationThatCallsJmpi() {
        Op reenters = Op.ofInts((left, right) -> comm.allReduce(left, Op.SUM));
        rejects(Reason.STATE, "must not call jmpi", () -> mpi.reduceLocal(ints(1), one, reenters));
    }

    @Case(minRanks = 2, maxRanks = 2)
    void countsThatDifferBetweenRanks() {
        for (int count : new int[] {1, 50_000}) {
            Sample mine = sample(Kind.ALLOCATED, Type.INT, Data.blank(Type.INT, count * (1 + rank)), 2);
            try (Comm doomed = comm.dup()) {
                rejects(Reason.COUNT, "do not match", () -> doomed.allReduce(mine.buf, Op.SUM));
                rejects(Reason.STATE, "failed part-way", doomed::barrier);
            }
        }
    }

    /** Pieces of this length go straight to the root, so it is the root that notices. */
    @Case(minRanks = 2)
    void gatherOfAPieceThatIsTooLong() {
        int count = 3000;
        int[] piece = new int[rank == size - 1 ? count + 1 : count];
        Arrays.fill(piece, rank == size - 1 ? 7 : 0x01010101);
        try (Comm doomed = comm.dup()) {
            if (rank == 0) {
                Sample all = sample(Kind.ALLOCATED, Type.INT, Data.blank(Type.INT, size * count), 2);
                refused(Reason.COUNT, "from rank " + (size - 1), () -> doomed.gather(Buf.of(piece), all.buf, 0));
                all.expect(Data.blank(Type.INT, size * count));
            } else {
                doomed.gather(Buf.of(piece), null, 0);
            }
        }
    }

    private void rejects(Reason reason, String text, Runnable... calls) {
        Arrays.setAll(kept, i -> i);
        for (Runnable call : calls) {
            refused(reason, text, call);
        }
        same(kept, IntStream.range(0, kept.length).toArray());
        same(comm.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG), Optional.empty());
        same(comm.allReduce(1, Op.SUM), size);
    }
}
