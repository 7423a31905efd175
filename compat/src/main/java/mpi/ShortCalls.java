package mpi;

import jmpi.Buf;
import jmpi.Communicator;
import jmpi.MpiException;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/**
 * The part of {@link Comm} that hands both dialects' usual calls straight to core, if their buffers are
 * {@linkplain Views#ready ready}. Otherwise a method does nothing, and returns false or null.
 */
abstract class ShortCalls extends CommHandle {
    ShortCalls(Errors errors) {
        super(errors);
    }

    final boolean trySend(Errors handler, @Nullable Buf data, int dest, int tag) {
        if (data == null || !(bound instanceof Communicator core)) {
            return false;
        }
        try {
            MpjBuffering.send(core, data, dest, tag);
            return true;
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    final @Nullable Status tryReceive(Errors handler, @Nullable Buf room, int source, int tag) {
        if (room == null || !(bound instanceof Communicator core)) {
            return null;
        }
        try {
            return new Status(core.recv(room, source, tag));
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    final @Nullable Request tryStart(Errors handler, boolean isSend, @Nullable Buf buffer, int peer, int tag) {
        if (buffer == null || !(bound instanceof Communicator core)) {
            return null;
        }
        try {
            return new Request(
                    handler,
                    Pending.of(isSend ? MpjBuffering.isend(core, buffer, peer, tag) : core.irecv(buffer, peer, tag)));
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    /** The two must lie in different buffers. */
    final @Nullable Status trySendReceive(
            Errors handler, @Nullable Buf data, int dest, int sendTag, @Nullable Buf room, int source, int recvTag) {
        if (data == null || room == null || !(bound instanceof Communicator core)) {
            return null;
        }
        try {
            return new Status(core.sendRecv(data, dest, sendTag, room, source, recvTag));
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    final void barrierUnder(Errors handler) {
        Communicator core = core(handler);
        try {
            core.barrier();
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    final boolean tryBcast(Errors handler, @Nullable Buf data, int root) {
        if (data == null || !(bound instanceof jmpi.Comm core) || root < 0 || root >= core.size()) {
            return false;
        }
        try {
            core.bcastPrefix(data, root);
            return true;
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    /** The two must lie in different buffers. */
    final boolean tryReduce(Errors handler, @Nullable Buf send, @Nullable Buf recv, Datatype type, Op op, int root) {
        if (send == null
                || !(bound instanceof jmpi.Comm core)
                || root < 0
                || root >= core.size()
                || (recv == null && root == core.rank())) {
            return false;
        }
        try {
            core.reduce(send, root == core.rank() ? recv : null, Op.on(op, type), root);
            return true;
        } catch (MpiException | MPIException e) {
            throw handler.failed(e);
        }
    }

    /** The two must be apart or the same. */
    final boolean tryAllReduce(Errors handler, @Nullable Buf send, @Nullable Buf recv, Datatype type, Op op) {
        if (send == null || recv == null || !(bound instanceof jmpi.Comm core)) {
            return false;
        }
        try {
            core.allReduce(send, recv, Op.on(op, type));
            return true;
        } catch (MpiException | MPIException e) {
            throw handler.failed(e);
        }
    }

    /** Makes an alltoall or an allgather. */
    final boolean tryExchange(
            Errors handler,
            boolean isAllToAll,
            @Nullable Object sendbuf,
            int sendoffset,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvoffset,
            int recvcount,
            Datatype recvtype) {
        if (sendbuf == recvbuf || !(bound instanceof jmpi.Comm core)) {
            return false;
        }
        Buf send = ready(sendbuf, sendoffset, (long) sendcount * (isAllToAll ? core.size() : 1), sendtype);
        Buf recv = ready(recvbuf, recvoffset, (long) recvcount * core.size(), recvtype);
        if (send == null || recv == null || send.byteSize() * (isAllToAll ? 1 : core.size()) != recv.byteSize()) {
            return false;
        }
        try {
            if (isAllToAll) {
                core.allToAll(send, recv);
            } else {
                core.allGather(send, recv);
            }
            return true;
        } catch (MpiException e) {
            throw handler.failed(e);
        }
    }

    static @Nullable Buf ready(@Nullable Object buffer, int offset, long count, @Nullable Datatype datatype) {
        return Datatype.readyTypeOf(datatype, false) instanceof Type type
                ? Views.ready(buffer, offset, count, type)
                : null;
    }
}
