package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import jmpi.Buf;
import jmpi.Op;
import jmpi.PersistentRequest;
import jmpi.Request;
import jmpi.Type;

/** Loops over the same buffers. What a rank has learnt from earlier messages then chooses the protocol. */
final class RepeatCases extends Cases {
    private static final int[] LENGTHS = {5000, 20_000, 40_000, 70_000, 300_000};

    /** Whether a receive is posted, and so keeps the fragments that follow an RTS, changes at random. */
    @Case
    void messagesWhoseReceivesAreEarlyOrLate() {
        for (MemorySegment from : segments()) {
            for (MemorySegment to : segments()) {
                for (int turn = 0; turn < 60; turn++) {
                    int bytes = LENGTHS[turn / 12];
                    Buf send = Buf.of(from.asSlice(0, bytes), Type.BYTE);
                    Buf recv = Buf.of(to.asSlice(0, bytes), Type.BYTE);
                    from.copyFrom(content(bytes, turn, rank));
                    shift(send, recv, common.nextInt(4));
                    same(to.asSlice(0, bytes).mismatch(content(bytes, turn, previous)), -1);
                }
            }
        }
    }

    @Case
    void severalLongMessagesMatchedOutOfOrder() {
        int bytes = 100_000;
        byte[][] sent = new byte[3][bytes];
        byte[][] received = new byte[3][bytes];
        for (int turn = 0; turn < 40; turn++) {
            int early = common.nextInt(3);
            Request posted = comm.irecv(Buf.of(received[early]), previous, early);
            comm.barrier();
            Request[] sends = new Request[3];
            for (int tag = 0; tag < 3; tag++) {
                MemorySegment.ofArray(sent[tag]).copyFrom(content(bytes, 3 * turn + tag, rank));
                sends[tag] = comm.isend(Buf.of(sent[tag]), next, tag);
            }
            for (int tag = 2; tag >= 0; tag--) {
                if (tag != early) {
                    comm.recv(Buf.of(received[tag]), previous, tag);
                }
            }
            posted.waitFor();
            Request.waitAll(sends);
            for (int tag = 0; tag < 3; tag++) {
                same(MemorySegment.ofArray(received[tag]).mismatch(content(bytes, 3 * turn + tag, previous)), -1);
            }
        }
    }

    @Case(maxRanks = 2)
    void halfAGigabyteBetweenNativeBuffers() {
        MemorySegment from = Arena.ofAuto().allocate(1 << 20);
        MemorySegment to = Arena.ofAuto().allocate(from.byteSize());
        PersistentRequest[] both = {
            comm.recvInit(Buf.of(to, Type.BYTE), previous, 0), comm.sendInit(Buf.of(from, Type.BYTE), next, 0)
        };
        for (int turn = 0; turn < 512; turn++) {
            from.fill((byte) turn);
            PersistentRequest.startAll(both);
            same(Request.waitAll(both).getFirst(), previous, 0, from.byteSize());
            same(to.mismatch(from), -1);
        }
    }

    @Case
    void collectivesOfRewrittenData() {
        for (MemorySegment data : segments()) {
            for (int turn = 0; turn < 100; turn++) {
                int bytes = LENGTHS[turn / 20];
                MemorySegment used = data.asSlice(0, bytes).fill((byte) turn);
                comm.allReduce(Buf.of(used, Type.BYTE), Op.SUM);
                same(used.mismatch(MemorySegment.ofArray(new byte[bytes]).fill((byte) (turn * size))), -1);
                used.copyFrom(content(bytes, turn, rank));
                comm.bcast(Buf.of(used, Type.BYTE), size - 1);
                same(used.mismatch(content(bytes, turn, size - 1)), -1);
            }
        }
    }

    private void shift(Buf send, Buf recv, int order) {
        if (order == 0) {
            Request sending = comm.isend(send, next, 0);
            comm.probe(previous, 0);
            comm.recv(recv, previous, 0);
            sending.waitFor();
        } else if (order == 1) {
            comm.sendRecv(send, next, 0, recv, previous, 0);
        } else {
            Request receive = comm.irecv(recv, previous, 0);
            comm.barrier();
            comm.send(send, next, 0);
            receive.waitFor();
        }
    }

    private List<MemorySegment> segments() {
        int most = LENGTHS[LENGTHS.length - 1];
        return List.of(
                MemorySegment.ofArray(new byte[most]),
                Arena.ofAuto().allocate(most),
                mpi.allocate(Type.BYTE, most).segment());
    }

    private static MemorySegment content(int bytes, int turn, int sender) {
        return MemorySegment.ofArray(Data.random(Type.BYTE, bytes, 1000L * turn + sender));
    }
}
