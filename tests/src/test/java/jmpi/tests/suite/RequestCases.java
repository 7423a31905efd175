package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.same;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;
import jmpi.Request;
import jmpi.Status;
import jmpi.Type;

/** Waiting, testing and cancelling. */
final class RequestCases extends Cases {
    @Case
    void testAndTimedWaitGiveNothingUntilTheMessageComes() {
        Request receive = comm.irecv(ints(0), previous, 0);
        same(receive.test(), Optional.empty());
        for (long millis : new long[] {-1, 0, 10}) {
            same(receive.waitFor(Duration.ofMillis(millis)), Optional.empty());
        }
        comm.barrier();
        comm.send(ints(1), next, 0);
        Status status = receive.waitFor(Duration.ofSeconds(Long.MAX_VALUE)).orElseThrow();
        same(status, previous, 0, 1);
        same(receive.test(), Optional.of(status));
        same(receive.waitFor(), status);
    }

    @Case
    void testingAloneCompletesALongTransfer() {
        byte[] data = Data.random(Type.BYTE, 1 << 20, 0);
        Sample recv = sample(Kind.ARRAY, Type.BYTE, Data.blank(Type.BYTE, data.length));
        List<Request> requests = List.of(comm.irecv(recv.buf, previous, 0), comm.isend(Buf.of(data), next, 0));
        while (Request.testAll(requests).isEmpty()) {
            Thread.yield();
        }
        recv.expect(data);
    }

    @Case
    void synchronousSendWaitsForItsReceive() {
        Request send = comm.issend(ints(rank), next, 0);
        comm.probe(previous, 0);
        comm.barrier();
        same(send.test(), Optional.empty());
        comm.barrier();
        same(receiveInt(comm, previous, 0), previous);
        send.waitFor();
    }

    @Case
    void anyAndSomeReportEachRequestOnce() {
        List<Request> receives = IntStream.range(0, 6)
                .mapToObj(tag -> comm.irecv(ints(0), previous, tag))
                .toList();
        same(Request.testAny(receives), OptionalInt.empty());
        same(Request.testSome(receives), Optional.empty());
        deliver(3);
        same(Request.waitAny(receives), 3);
        same(receives.get(3).waitFor(), previous, 3, 1);
        deliver(1);
        same(Request.testAny(receives), OptionalInt.of(1));
        deliver(4, 0);
        same(Request.waitSome(receives), new int[] {0, 4});
        same(Request.testAll(receives), Optional.empty());
        deliver(5, 2);
        same(Request.testSome(receives).orElseThrow(), new int[] {2, 5});
        same(Request.testAny(receives), OptionalInt.of(Request.NONE));
        same(Request.testSome(receives).orElseThrow(), new int[0]);
        same(Request.waitAny(receives), Request.NONE);
        same(Request.waitSome(receives), new int[0]);
        same(Request.waitAll(receives).stream().map(Status::tag).toList(), List.of(0, 1, 2, 3, 4, 5));
        same(Request.waitAny(), Request.NONE);
        same(Request.waitAll(), List.of());
    }

    @Case(minRanks = 2)
    void waitAnyBlocksForWhicheverComes() {
        Request never = comm.irecv(ints(0), Comm.ANY_SOURCE, 1);
        Request token = comm.irecv(ints(0), previous, 0);
        if (rank == 0) {
            comm.send(ints(0), next, 0);
        }
        same(Request.waitAny(never, token), 1);
        if (rank != 0) {
            comm.send(ints(0), next, 0);
        }
        check(never.cancel(), "the other receive is unmatched");
    }

    @Case
    void cancelledReceiveLeavesTheMessageToTheNext() {
        int[] kept = {9};
        Request cancelled = comm.irecv(Buf.of(kept), previous, 0);
        check(cancelled.cancel() && !cancelled.cancel(), "only the first cancel counts");
        check(cancelled.waitFor().isCancelled(), "the status says so");
        comm.barrier();
        Request send = comm.issend(ints(5), next, 0);
        check(!send.cancel(), "a send goes on");
        comm.probe(previous, 0);
        Request matched = comm.irecv(ints(0), previous, 0);
        check(!matched.cancel(), "a matched receive goes on");
        same(matched.waitFor(), previous, 0, 1);
        send.waitFor();
        same(kept[0], 9);
    }

    @Case
    void interruptNeitherEndsAWaitNorIsCleared() {
        Thread.currentThread().interrupt();
        same(comm.allReduce(1, Op.SUM), size);
        Request receive = comm.irecv(ints(0), previous, 0);
        same(receive.waitFor(Duration.ofMillis(10)), Optional.empty());
        check(Thread.interrupted(), "the interrupt is still set");
        receive.cancel();
    }

    /** Returns when the previous rank's messages with these tags have been matched, and no later ones. */
    private void deliver(int... tags) {
        comm.barrier();
        for (int tag : tags) {
            comm.ssend(ints(tag), next, tag);
        }
        comm.sendRecv(ints(), next, 99, ints(), previous, 99);
    }
}
