package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import jmpi.Buf;
import jmpi.Counter;
import jmpi.MpiException.Reason;
import jmpi.RegisteredBuf;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Statistics;
import jmpi.Type;

/** For two ranks on different hosts, whose buffers together are far larger than what they may pin. */
final class PinningCases extends Cases {
    private static final int MIB = 1 << 20;

    @Case
    void alltoallOverFreshBufferPairs() {
        Statistics before = mpi.statistics();
        List<SharedBuf> all = new ArrayList<>();
        for (int pair = 0; pair < 128; pair++) {
            SharedBuf send = mpi.allocate(Type.BYTE, (long) size * MIB);
            SharedBuf recv = mpi.allocate(Type.BYTE, send.count());
            all.addAll(List.of(send, recv));
            for (int dest = 0; dest < size; dest++) {
                Buf.of(block(pair, rank, dest)).copyTo(send.slice((long) dest * MIB, MIB));
            }
            comm.allToAll(send, recv);
            for (int source = 0; source < size; source++) {
                same(
                        recv.segment()
                                .asSlice((long) source * MIB, MIB)
                                .mismatch(MemorySegment.ofArray(block(pair, source, rank))),
                        -1);
            }
        }
        check(growth(before, Counter.ZERO_COPY_BYTES) >= 64L * MIB, "most of the data was not copied");
        check(growth(before, Counter.CACHE_EVICTIONS) > 0, "registrations were evicted");
        all.forEach(SharedBuf::close);
    }

    @Case
    void smallMessagesToAllRanksPinNothingMore() {
        floodAll(2_000);
        Statistics before = mpi.statistics();
        floodAll(10_000);
        check(growth(before, Counter.PEAK_PINNED_BYTES) <= MIB, "pinned memory is flat");
        check(growth(before, Counter.EAGER_MESSAGES) > 0, "messages were counted");
    }

    @Case
    void anArenaIsCopiedUnlessItIsRegistered() {
        byte[] data = Data.random(Type.BYTE, MIB, 1);
        Sample send = sample(Kind.CONFINED_ARENA, Type.BYTE, data);
        Sample recv = sample(Kind.CONFINED_ARENA, Type.BYTE, new byte[MIB]);
        try (RegisteredBuf from = mpi.register(send.buf);
                RegisteredBuf to = mpi.register(recv.buf)) {
            same(zeroCopyBytes(from, to), MIB);
            recv.expect(data);
        }
        same(zeroCopyBytes(send.buf, recv.buf), 0);
        refused(Reason.BUFFER, "cannot be registered", () -> mpi.register(Buf.of(data)));
    }

    @Case
    void aDirectBufferIsRegisteredOnce() {
        ByteBuffer send = ByteBuffer.allocateDirect(100_000);
        ByteBuffer recv = ByteBuffer.allocateDirect(100_000);
        same(zeroCopyBytes(Buf.of(send), Buf.of(recv)), 100_000);
        Statistics before = mpi.statistics();
        same(zeroCopyBytes(Buf.of(send), Buf.of(recv)), 100_000);
        same(growth(before, Counter.CACHE_MISSES), 0);
    }

    private long zeroCopyBytes(Buf send, Buf recv) {
        Statistics before = mpi.statistics();
        comm.sendRecv(send, next, 0, recv, previous, 0);
        return growth(before, Counter.ZERO_COPY_BYTES);
    }

    private void floodAll(int rounds) {
        for (int round = 0; round < rounds; round += 100) {
            List<Request> sends = new ArrayList<>();
            for (int i = 0; i < 100 * size; i++) {
                sends.add(comm.isend(ints(round + i / size), i % size, 0));
            }
            for (int i = 0; i < 100 * size; i++) {
                same(receiveInt(comm, i % size, 0), round + i / size);
            }
            Request.waitAll(sends);
        }
    }

    private long growth(Statistics before, Counter counter) {
        return mpi.statistics().get(counter) - before.get(counter);
    }

    private byte[] block(int pair, int source, int dest) {
        return Data.random(Type.BYTE, MIB, (pair * size + source) * size + dest);
    }
}
