package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Message;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Status;
import jmpi.Type;

/** Which receive gets which message. */
final class MatchingCases extends Cases {
    @Case
    void shortAndLongMessagesKeepTheirOrder() {
        for (boolean postedFirst : new boolean[] {true, false}) {
            int[] counts = common.ints(60, 0, 4)
                    .map(i -> new int[] {1, 50, 3000, 30_000}[i])
                    .toArray();
            List<Request> sends = new ArrayList<>();
            List<Request> receives = new ArrayList<>();
            int[][] received = new int[counts.length][30_000];
            Runnable post = () -> IntStream.range(0, counts.length)
                    .forEach(i -> receives.add(comm.irecv(
                            Buf.of(received[i]),
                            i % 2 == 0 ? previous : Comm.ANY_SOURCE,
                            i % 3 == 0 ? 7 : Comm.ANY_TAG)));
            Runnable send = () -> IntStream.range(0, counts.length)
                    .forEach(i -> sends.add(comm.isend(
                            Buf.of(IntStream.range(i, i + counts[i]).toArray()), next, 7)));
            (postedFirst ? post : send).run();
            comm.barrier();
            (postedFirst ? send : post).run();
            for (int i = 0; i < counts.length; i++) {
                same(receives.get(i).waitFor(), previous, 7, counts[i]);
                same(received[i][counts[i] - 1], i + counts[i] - 1);
            }
            Request.waitAll(sends);
        }
    }

    @Case
    void lastOfManyUnfinishedSendsCanBeReceivedFirst() {
        int messages = 6000;
        List<Request> sends = IntStream.range(0, messages)
                .mapToObj(tag -> comm.isend(ints(tag), next, tag))
                .toList();
        for (int tag = messages - 1; tag >= 0; tag--) {
            same(receiveInt(comm, previous, tag), tag);
        }
        Request.waitAll(sends);
    }

    @Case(minRanks = 2)
    void racingSendersEachArriveOnceAndInOrder() {
        int messages = 1000;
        int[] data = new int[20_000];
        int[] seen = new int[size];
        for (int i = 0; i < (rank == 0 ? messages * (size - 1) : messages); i++) {
            if (rank == 0) {
                Status status = comm.recv(Buf.of(data), Comm.ANY_SOURCE, Comm.ANY_TAG);
                same(status.tag(), seen[status.source()]++);
                same(data[0], status.source());
            } else {
                data[0] = rank;
                comm.send(Buf.of(data).slice(0, i % 50 == 0 ? data.length : 1), 0, i);
            }
        }
        comm.barrier();
        check(comm.iprobe(Comm.ANY_SOURCE, Comm.ANY_TAG).isEmpty(), "no message is left");
    }

    @Case
    void receivesPickBySourceAndByTheLargestTag() {
        List<Request> sends = IntStream.range(0, size)
                .mapToObj(dest -> comm.isend(ints(rank), dest, Integer.MAX_VALUE))
                .toList();
        for (int source = size - 1; source >= 0; source--) {
            same(receiveInt(comm, source, Integer.MAX_VALUE), source);
        }
        Request.waitAll(sends);
    }

    @Case
    void wildcardReceiveIgnoresCollectives() {
        Request any = comm.irecv(Buf.of(new long[size]), Comm.ANY_SOURCE, Comm.ANY_TAG);
        comm.gather(ints(rank), Buf.of(new int[size]), 0);
        same(comm.allReduce(1, Op.SUM), size);
        check(any.cancel(), "the receive is still unmatched");
    }

    @Case
    void probeDescribesAMessageAndLeavesIt() {
        check(comm.iprobe(previous, 3).isEmpty(), "nothing has been sent");
        check(comm.improbe(previous, 3).isEmpty(), "nothing has been sent");
        comm.barrier();
        Request send = comm.isend(ints(4, 5), next, 3);
        Status status = comm.probe(Comm.ANY_SOURCE, Comm.ANY_TAG);
        same(status, previous, 3, 2);
        same(status.type(), Type.INT);
        same(comm.iprobe(previous, 3), Optional.of(status));
        check(comm.iprobe(previous, 4).isEmpty(), "another tag does not match");
        same(comm.recv(ints(0, 0), previous, 3), status);
        send.waitFor();
    }

    @Case
    void matchedProbeHidesItsMessageFromOthers() {
        List<Request> sends = Stream.of(1, 2, 3)
                .map(value -> comm.isend(ints(value), next, 0))
                .toList();
        Message first = comm.mprobe(Comm.ANY_SOURCE, 0);
        same(first.status(), previous, 0, 1);
        comm.probe(previous, 0);
        Message second = comm.improbe(previous, Comm.ANY_TAG).orElseThrow();
        same(receiveInt(comm, previous, 0), 3);
        int[] values = new int[2];
        second.irecv(Buf.of(values).slice(1, 1)).waitFor();
        first.recv(Buf.of(values));
        same(values, new int[] {1, 2});
        refused(Reason.STATE, "already received", () -> first.recv(ints(0)));
        Request.waitAll(sends);
    }

    @Case
    void nullRankDoesNothingAtOnce() {
        int nobody = Comm.NULL_RANK;
        int[] kept = {9};
        Buf buffer = Buf.of(kept);
        comm.send(buffer, nobody, 0);
        comm.ssend(buffer, nobody, 0);
        check(
                Request.testAll(comm.isend(buffer, nobody, 0), comm.issend(buffer, nobody, 0))
                        .isPresent(),
                "done");
        for (Status status : List.of(
                comm.recv(buffer, nobody, 0),
                comm.irecv(buffer, nobody, 0).test().orElseThrow(),
                comm.sendRecv(buffer, nobody, 0, buffer, nobody, 0),
                comm.isendRecv(buffer, nobody, 0, buffer, nobody, 0).waitFor(),
                comm.probe(nobody, 0),
                comm.iprobe(nobody, 0).orElseThrow(),
                comm.mprobe(nobody, 0).recv(buffer))) {
            same(status, nobody, Comm.ANY_TAG, 0);
        }
        same(kept[0], 9);
        comm.sendRecv(ints(rank), next == 0 ? nobody : next, 0, buffer, rank == 0 ? nobody : previous, 0);
        same(kept[0], rank == 0 ? 9 : previous);
    }

    @Case
    void rankCanSendToItself() {
        for (Comm own : List.of(comm, mpi.self())) {
            for (int count : new int[] {1, 300_000}) {
                byte[] data = Data.random(Type.BYTE, count, rank);
                Sample recv = sample(Kind.ARRAY, Type.BYTE, Data.blank(Type.BYTE, count));
                same(own.sendRecv(Buf.of(data), own.rank(), 2, recv.buf, own.rank(), 2), own.rank(), 2, count);
                recv.expect(data);
            }
        }
    }
}
