package mpi;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import jmpi.Buf;
import jmpi.Communicator;
import jmpi.ObjectCalls;
import jmpi.ValueRequest;

/** Turns the arguments of both dialects' sends and receives into core's. */
final class Transfers {
    enum Mode {
        STANDARD,
        BUFFERED,
        SYNCHRONOUS,
        READY
    }

    private Transfers() {}

    static void send(Communicator comm, Mode mode, Span data, int dest, int tag) {
        Buf buffer = outgoing(data, dest);
        switch (mode) {
            case STANDARD -> MpjBuffering.send(comm, buffer, dest, tag);
            case BUFFERED -> comm.bsend(buffer, dest, tag);
            case SYNCHRONOUS -> comm.ssend(buffer, dest, tag);
            case READY -> comm.rsend(buffer, dest, tag);
        }
    }

    static Pending startSend(Communicator comm, Mode mode, Span data, int dest, int tag) {
        Buf buffer = outgoing(data, dest);
        return Pending.of(
                switch (mode) {
                    case STANDARD, READY -> MpjBuffering.isend(comm, buffer, dest, tag);
                    case BUFFERED -> comm.ibsend(buffer, dest, tag);
                    case SYNCHRONOUS -> comm.issend(MpjBuffering.detached(buffer), dest, tag);
                });
    }

    static Supplier<Pending> prepareSend(Communicator comm, Mode mode, Span data, int dest, int tag) {
        Span kept = data.detached();
        if (!kept.hasObjects()) {
            // Only to have the arguments checked now.
            var _ = comm.sendInit(kept.viewFor(dest), dest, tag);
        }
        return () -> startSend(comm, mode, kept, dest, tag);
    }

    static Status receive(Communicator comm, Span room, int source, int tag) {
        return room.hasObjects()
                ? startReceive(comm, room, source, tag).await()
                : Status.of(comm.recv(room.roomFor(source), source, tag), room);
    }

    static Pending startReceive(Communicator comm, Span room, int source, int tag) {
        if (!room.hasObjects() || source == MPI.PROC_NULL) {
            return new Pending(comm.irecv(room.roomFor(source), source, tag), outcome -> Status.of(outcome, room));
        }
        Span kept = room.detached();
        ValueRequest<ObjectCalls.Received<Object[]>> request =
                comm.objects(ObjectFormat.codecFor(kept)).irecv(source, tag);
        return new Pending(request, outcome -> {
            Status status = new Status(outcome);
            if (!outcome.isCancelled()) {
                ObjectSlots.write(kept, request.value().value());
                status.count = status.Get_count(requireNonNull(kept.datatype()));
            }
            return status;
        });
    }

    static Supplier<Pending> prepareReceive(Communicator comm, Span room, int source, int tag) {
        Span kept = room.detached();
        if (!kept.hasObjects()) {
            var _ = comm.recvInit(kept.roomFor(source), source, tag);
        }
        return () -> startReceive(comm, kept, source, tag);
    }

    static Status sendReceive(Communicator comm, Span data, int dest, int sendTag, Span room, int source, int recvTag) {
        if (room.hasObjects()) {
            Pending send = startSend(comm, Mode.STANDARD, data, dest, sendTag);
            Status status = receive(comm, room, source, recvTag);
            send.await();
            return status;
        }
        Span apart = dest == MPI.PROC_NULL || source == MPI.PROC_NULL ? data : data.apartFrom(room);
        return Status.of(
                comm.sendRecv(outgoing(apart, dest), dest, sendTag, room.roomFor(source), source, recvTag), room);
    }

    static Status replace(Communicator comm, Span data, int dest, int sendTag, int source, int recvTag) {
        return data.hasObjects()
                ? sendReceive(comm, data, dest, sendTag, data, source, recvTag)
                : new Status(comm.sendRecvReplace(data.view(), dest, sendTag, source, recvTag));
    }

    private static Buf outgoing(Span data, int dest) {
        return data.hasObjects() && dest != MPI.PROC_NULL
                ? Buf.of(ObjectFormat.encode(ObjectSlots.read(data)))
                : data.viewFor(dest);
    }
}
