package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static jmpi.tests.suite.Checks.same;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;
import jmpi.Window;

/** For seven or more ranks that use a network, above all one that pins memory. */
final class ManyPeerCases extends Cases {
    /** Sends that ask for no completion would keep their buffers, until six peers held all there are. */
    @Case
    void shortSendsFanOutFromOneRank() {
        byte[] data = new byte[4096];
        for (int round = 0; round < 150; round++) {
            if (rank == 0) {
                data[4095] = (byte) round;
                for (int peer = 1; peer < size; peer++) {
                    comm.send(Buf.of(data), peer, 0);
                }
            } else {
                comm.recv(Buf.of(data), 0, 0);
                same(data[4095], (byte) round);
            }
        }
    }

    /** More than a receive queue holds comes while rank 0 makes no call. */
    @Case
    void shortSendsFanInToARankThatComputes() throws InterruptedException {
        int messages = 100;
        if (rank != 0) {
            for (int i = 0; i < messages; i++) {
                comm.send(Buf.of(Data.random(Type.BYTE, 2000, i)), 0, 0);
            }
            return;
        }
        Thread.sleep(300);
        byte[] data = new byte[2000];
        int[] counts = new int[size];
        for (int i = 0; i < messages * (size - 1); i++) {
            int source = comm.recv(Buf.of(data), Comm.ANY_SOURCE, 0).source();
            same(data, Data.random(Type.BYTE, 2000, counts[source]++));
        }
    }

    /** There are more transfers than bounce buffers, and every pair of kinds meets. */
    @Case
    void allRanksExchangeLongMessagesOfMixedKinds() {
        List<Kind> kinds = List.of(Kind.ARRAY, Kind.ALLOCATED, Kind.STRIDED, Kind.DIRECT_NIO, Kind.HEAP_NIO_SWAPPED);
        int count = 40_001;
        List<Request> requests = new ArrayList<>();
        List<Sample> received = new ArrayList<>();
        for (int peer = 0; peer < size; peer++) {
            Sample in = sample(kinds.get(rank % kinds.size()), Type.INT, Data.blank(Type.INT, count), 1);
            Sample out = sample(kinds.get(rank % kinds.size()), Type.INT, Data.random(Type.INT, count, rank), 1);
            received.add(in);
            requests.add(comm.irecv(in.buf, peer, 0));
            requests.add(comm.isend(out.buf, peer, 0));
        }
        Request.waitAll(requests);
        for (int peer = 0; peer < size; peer++) {
            received.get(peer).expect(Data.random(Type.INT, count, peer));
        }
    }

    @Case
    void everyRankWritesToEveryWindow() {
        int count = 4096;
        try (Window window = comm.allocateWindow(Type.INT, (long) size * count + 1);
                SharedBuf own = mpi.allocate(Type.INT, count)) {
            Buf.of(IntStream.range(0, count).map(i -> rank * count + i).toArray())
                    .copyTo(own);
            window.lockAll();
            for (int peer = 0; peer < size; peer++) {
                window.put(own, peer, (long) rank * count);
                window.fetchAndOpInt(1, peer, (long) size * count, Op.SUM);
            }
            window.unlockAll();
            comm.barrier();
            int[] expected = IntStream.rangeClosed(0, size * count).toArray();
            expected[size * count] = size;
            same(window.segment().toArray(JAVA_INT), expected);
        }
    }
}
