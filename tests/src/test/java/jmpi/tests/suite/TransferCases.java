package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.nio.IntBuffer;
import java.util.List;
import jmpi.Buf;
import jmpi.Request;
import jmpi.Status;
import jmpi.Type;

/** Data arrives intact, by every form of send, at every length and between all kinds of buffer. */
final class TransferCases extends Cases {
    private static final int[] BOUNDARIES = {1, 16, 232, 4096, 16 << 10, 32 << 10, 64 << 10, 256 << 10};

    private enum Form {
        SEND,
        SSEND,
        ISEND_UNEXPECTED,
        ISSEND,
        SENDRECV,
        ISENDRECV,
        MATCHED
    }

    @Case
    void everyFormAroundEachProtocolBoundary() {
        for (int boundary : BOUNDARIES) {
            for (int count = boundary - 1; count <= boundary + 1; count++) {
                for (Form form : Form.values()) {
                    shift(form, Type.BYTE, count, Data.oneOf(Kind.MAIN, common), Data.oneOf(Kind.MAIN, common));
                }
                shift(Form.SEND, Type.BYTE, count, Kind.ALLOCATED, Kind.ALLOCATED);
            }
        }
    }

    @Case(maxRanks = 3)
    void severalMebibytes() {
        for (Kind from : Kind.MAIN) {
            for (Kind to : Kind.MAIN) {
                shift(anyForm(), Type.BYTE, (5 << 20) + 3, from, to);
            }
        }
    }

    @Case(maxRanks = 2)
    void everyPairOfKindsInEveryType() {
        for (Type type : Data.TYPES) {
            for (Kind from : Kind.holding(type)) {
                for (Kind to : Kind.holding(type)) {
                    shift(anyForm(), type, common.nextInt(1, 300), from, to);
                    shift(anyForm(), type, (int) (common.nextInt(33_000, 80_000) / type.byteSize()), from, to);
                }
            }
        }
    }

    @Case
    void shortMessageFillsOnlyTheStartOfItsBuffer() {
        for (int count : new int[] {0, 5, 50_000}) {
            for (Kind kind : Kind.ALL) {
                byte[] data = Data.random(Type.INT, count, count);
                Sample recv = sample(kind, Type.INT, Data.blank(Type.INT, count + 9));
                same(
                        comm.sendRecv(sample(kind, Type.INT, data).buf, next, 1, recv.buf, previous, 1),
                        previous,
                        1,
                        count);
                recv.expect(Data.put(Type.INT, Data.blank(Type.INT, count + 9), 0, data));
            }
        }
    }

    @Case
    void anyTypeCanBeReceivedAsBytesAndBack() {
        byte[] data = Data.random(Type.LONG, 10, 1);
        Sample bytes = sample(Kind.ARRAY, Type.BYTE, Data.blank(Type.LONG, 10));
        Sample doubles = sample(Kind.ARRAY, Type.DOUBLE, Data.blank(Type.LONG, 10));
        same(comm.sendRecv(sample(Kind.ARRAY, Type.LONG, data).buf, next, 0, bytes.buf, previous, 0), previous, 0, 80);
        same(comm.sendRecv(bytes.buf, next, 0, doubles.buf, previous, 0), previous, 0, 10);
        doubles.expect(data);
    }

    @Case
    void nioBuffersAreUsedFromPositionToLimitAndNotMoved() {
        IntBuffer send = IntBuffer.wrap(new int[] {1, 2, 3, 4}, 1, 2).asReadOnlyBuffer();
        IntBuffer recv = IntBuffer.allocate(5).position(2).limit(4);
        comm.sendRecv(Buf.of(send), next, 0, Buf.of(recv), previous, 0);
        same(recv.array(), new int[] {0, 0, 2, 3, 0});
        same(List.of(send.position(), send.limit(), recv.position(), recv.limit()), List.of(1, 3, 2, 4));
    }

    private Form anyForm() {
        return Data.oneOf(List.of(Form.values()), common);
    }

    /** Sends one message from each rank to the next. */
    private void shift(Form form, Type type, int count, Kind from, Kind to) {
        long seed = common.nextLong();
        int tag = common.nextInt(Integer.MAX_VALUE);
        byte[] mine = Data.random(type, count, seed + rank);
        Sample send = sample(from, type, mine, common.nextInt(3));
        Sample recv = sample(to, type, Data.blank(type, count), common.nextInt(3));
        try {
            Status status = exchange(form, send.buf, recv.buf, tag);
            same(status, previous, tag, count);
            same(status.type(), type);
            recv.expect(Data.random(type, count, seed + previous));
            send.expect(mine);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(form + " of " + send.buf + " from " + from + " to " + to, e);
        }
        closeSamples();
    }

    private Status exchange(Form form, Buf send, Buf recv, int tag) {
        return switch (form) {
            case SEND, SSEND -> {
                Request receive = comm.irecv(recv, previous, tag);
                if (form == Form.SEND) {
                    comm.send(send, next, tag);
                } else {
                    comm.ssend(send, next, tag);
                }
                yield receive.waitFor();
            }
            case ISEND_UNEXPECTED, MATCHED -> {
                Request sending = comm.isend(send, next, tag);
                same(comm.probe(previous, tag), previous, tag, send.count());
                Status status =
                        form == Form.MATCHED ? comm.mprobe(previous, tag).recv(recv) : comm.recv(recv, previous, tag);
                sending.waitFor();
                yield status;
            }
            case ISSEND ->
                Request.waitAll(comm.issend(send, next, tag), comm.irecv(recv, previous, tag))
                        .get(1);
            case SENDRECV -> comm.sendRecv(send, next, tag, recv, previous, tag);
            case ISENDRECV ->
                comm.isendRecv(send, next, tag, recv, previous, tag).waitFor();
        };
    }
}
