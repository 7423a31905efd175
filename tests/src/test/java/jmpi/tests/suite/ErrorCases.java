package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import jmpi.Attribute;
import jmpi.Buf;
import jmpi.CartComm;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.ObjectCalls;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.Type;

/** A program that catches an error and goes on gets right data or another error, and never waits for ever. */
final class ErrorCases extends Cases {
    private static final int LONG = 50_000;

    @Case(minRanks = 2)
    void aValueThatCannotBeEncodedFailsTheCollectiveOnAllRanks() {
        ObjectCalls<Object> calls = comm.objects(Object.class);
        Object first = rank == size - 1 ? new Object() : "first";
        refused(Reason.CODEC, "", () -> calls.gather(first, 0));
        refused(Reason.CODEC, "", () -> calls.allGather(first));
        refused(Reason.CODEC, "", () -> calls.bcast(first, size - 1));
        refused(Reason.CODEC, "", () -> calls.allToAll(Collections.nCopies(size, first)));
        same(calls.gather("second", 0), Collections.nCopies(rank == 0 ? size : 0, "second"));
    }

    @Case
    void aLongSendToOneselfThatThrowsHasSentNothing() {
        for (Kind kind : Kind.MAIN) {
            Buf data = sample(kind, Type.INT, Data.blank(Type.INT, LONG)).buf;
            refused(Reason.UNREACHABLE, "this rank itself", () -> comm.send(data, rank, 0));
            check(comm.iprobe(rank, 0).isEmpty(), "no message waits");
        }
    }

    @Case(minRanks = 2)
    void ranksThatDisagreeOnTheOperationAllThrow() {
        for (int count : new int[] {1, LONG}) {
            Buf data = Buf.of(new int[count]);
            same(ranksThatThrow(copy -> copy.allReduce(data, rank == 1 ? Op.MAX : Op.SUM)), size);
        }
    }

    @Case(minRanks = 2)
    void twoRootsAreAnError() {
        int root = rank == 1 ? 1 : 0;
        check(ranksThatThrow(copy -> copy.reduce(ints(1), ints(0), Op.SUM, root)) > 0, "a rank throws");
    }

    @Case(minRanks = 2)
    void aBroadcastAgainstAReductionFailsTheReduction() {
        int thrown = ranksThatThrow(copy -> {
            if (rank == 0) {
                copy.bcast(ints(1), 0);
            } else {
                copy.allReduce(ints(1), Op.SUM);
            }
        });
        check(thrown >= size - 1, "every rank that reduces throws");
    }

    @Case(minRanks = 2)
    void anOperationThatThrowsLeavesTheOthersWithTheSumOrAnError() {
        Op failing = Op.ofInts((left, right) -> rank == 0 ? Math.addExact(left, Integer.MAX_VALUE) : left + right);
        int[] values = new int[LONG];
        Arrays.fill(values, 1);
        int thrown = ranksThatThrow(copy -> {
            copy.allReduce(Buf.of(values), failing);
            check(Arrays.stream(values).allMatch(value -> value == size), "the sums are right");
        });
        check(thrown > 0, "a rank throws");
    }

    @Case(minRanks = 2)
    void aCallbackThatThrowsInDupLeavesNoRankWithAWorkingCopy() {
        int thrown = ranksThatThrow(copy -> {
            copy.setAttribute(Attribute.<Integer>create((_, value) -> Optional.of(value / rank), (_, _) -> {}), 1);
            try (Comm second = copy.dup()) {
                second.barrier();
            }
        });
        same(thrown, size);
    }

    /** Both calls are the first of their sequence, and each lasts long enough for its ranks to compare notes. */
    @Case(minRanks = 2, maxRanks = 2)
    void slowCallsThatMatchAreNoError() throws InterruptedException {
        try (InterComm both = mpi.self().createInter(0, comm, next, 0)) {
            Thread.sleep(rank == 1 ? 700 : 0);
            both.barrier();
            Thread.sleep(rank == 0 ? 700 : 0);
            try (Comm merged = both.merge(rank == 1)) {
                same(merged.allReduce(1, Op.SUM), 2);
            }
        }
    }

    @Case(minRanks = 2, maxRanks = 3)
    void aClosedCommunicatorGivesBackWhatItsUnreceivedMessagesHeld() {
        for (int i = 0; i < 200; i++) {
            try (Comm copy = comm.dup()) {
                if (rank == 0) {
                    copy.send(Buf.of(new byte[16 << 10]), 1, 0);
                }
            }
        }
    }

    @Case(maxRanks = 2)
    void aCopyNeverOutlivesItsTarget() {
        int[][] rows = new int[512][1024];
        Arrays.stream(rows).forEach(row -> Arrays.fill(row, 1));
        Buf source = Buf.ofRows(rows);
        for (int round = 0; round < 20; round++) {
            SharedBuf target = mpi.allocate(Type.INT, source.count());
            IntBuffer view = target.asIntBuffer();
            CompletableFuture<Void> copies = CompletableFuture.runAsync(() -> {
                while (true) {
                    source.copyTo(target);
                }
            });
            while (view.get(0) == 0) {
                Thread.yield();
            }
            target.close();
            try (SharedBuf successor = mpi.allocate(Type.INT, source.count())) {
                Throwable end =
                        copies.handle((_, failure) -> failure.getCause()).join();
                check(end instanceof MpiException, "the copy throws, and not " + end);
                same(successor.asIntBuffer().mismatch(IntBuffer.allocate((int) source.count())), -1);
            }
        }
    }

    @Case
    void theClassOfAPrimitiveStandsForItsBox() {
        same(
                comm.objects(int.class).allGather(rank),
                IntStream.range(0, size).boxed().toList());
    }

    @Case
    void zerosOfEitherSignTieInMinlocAndMaxloc() {
        for (Op op : List.of(Op.MINLOC, Op.MAXLOC)) {
            for (double first : new double[] {0.0, -0.0}) {
                ByteBuffer pair = ByteBuffer.allocate(16).order(ByteOrder.nativeOrder());
                pair.putDouble(0, rank == 0 ? first : -first).putInt(8, rank);
                comm.allReduce(Buf.of(pair, Type.DOUBLE_INT), op);
                same(pair.getInt(8), 0);
            }
        }
    }

    @Case
    void messagesSpeakInTheCallersTerms() {
        refused(Reason.TOPOLOGY, "as in balancedDims(4, 0, 0)", () -> CartComm.balancedDims(4, 2));
        refused(
                Reason.COUNT,
                "has " + 2 * size + " objects but must have one for each",
                () -> comm.objects(String.class).allToAll(Collections.nCopies(2 * size, "")));
    }

    /** Makes calls on a copy of the communicator, which they may leave unusable. */
    private int ranksThatThrow(Consumer<Comm> calls) {
        try (Comm copy = comm.dup()) {
            int thrown = 0;
            try {
                calls.accept(copy);
            } catch (MpiException | ArithmeticException e) {
                thrown = 1;
            }
            return comm.allReduce(thrown, Op.SUM);
        }
    }
}
