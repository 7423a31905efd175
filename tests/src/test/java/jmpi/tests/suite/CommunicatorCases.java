package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Op;
import jmpi.Request;
import jmpi.Status;
import jmpi.Type;

/** Making and freeing communicators. */
final class CommunicatorCases extends Cases {
    @Case
    void dupKeepsMessagesApart() {
        try (Comm copy = comm.dup()) {
            same(List.of(copy.rank(), copy.size()), List.of(rank, size));
            Request first = comm.isend(ints(1), next, 0);
            Request second = copy.isend(ints(2), next, 0);
            same(receiveInt(copy, Comm.ANY_SOURCE, Comm.ANY_TAG), 2);
            same(receiveInt(comm, Comm.ANY_SOURCE, Comm.ANY_TAG), 1);
            Request.waitAll(first, second);
        }
    }

    @Case
    void randomSplitsOrderByKeyThenRank() {
        for (int turn = 0; turn < 12; turn++) {
            int[] colors = common.ints(size, -1, 2).toArray();
            int[] keys = common.ints(size, -2, 2).toArray();
            int[] expected = IntStream.range(0, size)
                    .filter(i -> colors[i] == colors[rank])
                    .boxed()
                    .sorted(Comparator.comparing(i -> keys[i]))
                    .mapToInt(i -> i)
                    .toArray();
            SplittableRandom ofGroup = new SplittableRandom(common.nextLong() + colors[rank]);
            try (Comm group = comm.split(colors[rank], keys[rank]);
                    Comm copy = group.dup()) {
                int[] members = new int[group.size()];
                copy.allGather(ints(rank), Buf.of(members));
                same(members, expected);
                int[] sender = new int[1];
                Status status = group.sendRecv(
                        ints(rank), (group.rank() + 1) % group.size(), 0, Buf.of(sender), Comm.ANY_SOURCE, 0);
                same(members[status.source()], sender[0]);
                for (int i = 0; i < 4; i++) {
                    Trial.run(this, group, Trial.random(ofGroup, group.size(), 50_000));
                }
            }
        }
    }

    @Case
    void selfServesEveryCollective() {
        for (int i = 0; i < 50; i++) {
            Trial.run(this, mpi.self(), Trial.random(common, 1, 1000));
        }
    }

    @Case
    void hundredLiveAtOnce() {
        List<Comm> copies = Stream.generate(comm::dup).limit(100).toList();
        for (Comm copy : copies) {
            Trial.run(this, copy, Trial.random(common, size, 2000));
        }
        copies.forEach(Comm::close);
    }

    @Case(maxRanks = 3)
    void thousandsMadeAndFreed() {
        for (int i = 0; i < 3000; i++) {
            try (Comm copy = i % 2 == 0 ? comm.dup() : comm.split(0, -rank)) {
                same(copy.allReduce(i, Op.SUM), (long) i * size);
            }
        }
    }

    @Case
    void requestsOutliveTheirCommunicator() {
        byte[] data = Data.random(Type.BYTE, 200_000, 0);
        Sample recv = sample(Kind.ARRAY, Type.BYTE, Data.blank(Type.BYTE, data.length));
        Comm copy = comm.dup();
        Request both = copy.isendRecv(Buf.of(data), next, 0, recv.buf, previous, 0);
        copy.close();
        both.waitFor();
        recv.expect(data);
    }

    @Case
    void closingWorldOrSelfDoesNothing() {
        mpi.world().close();
        mpi.self().close();
        same(mpi.world().allReduce(1, Op.SUM), size);
        same(mpi.self().allReduce(1, Op.SUM), 1);
    }

    @Case(minRanks = 8)
    void tenThousandBarriers() {
        for (int i = 0; i < 10_000; i++) {
            comm.barrier();
        }
        same(comm.allReduce(1, Op.SUM), size);
    }
}
