package mpi;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jmpi.Buf;
import jmpi.Communicator;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that refers to core's communicator, and runs calls on it. */
abstract class CommHandle {
    final Errors errors;

    private @Nullable Communicator bound;
    /** What a nonblocking duplicate will be bound to. */
    private @Nullable Supplier<? extends Communicator> promised;

    /** The program's own handle, and each persistent request, which may still be started when that is freed. */
    private final AtomicInteger users = new AtomicInteger(1);

    CommHandle(Errors errors) {
        this.errors = errors;
    }

    /** Tells whether this was freed, or is what a rank outside a new communicator gets. */
    public boolean isNull() {
        return bound == null && promised == null;
    }

    final void bind(@Nullable Communicator core) {
        bound = core;
        promised = null;
    }

    final void promise(Supplier<? extends Communicator> core) {
        promised = core;
    }

    final Communicator core() {
        return bound instanceof Communicator core ? core : resolve();
    }

    /** Makes a standard send by the shortest way, if the buffer is a recent one, and tells whether it did. */
    final boolean sendAgain(
            Errors handler, @Nullable Object buf, int offset, int count, Datatype type, int dest, int tag) {
        if (bound instanceof Communicator core
                && Views.recent(buf, offset, count, Datatype.readyTypeOf(type, false)) instanceof Buf view) {
            try {
                MpjBuffering.send(core, view, dest, tag);
                return true;
            } catch (MpiException e) {
                throw handler.failed(e);
            }
        }
        return false;
    }

    /** As {@link #sendAgain}, for a receive. Returns null if it did nothing. */
    final @Nullable Status receiveAgain(
            Errors handler, @Nullable Object buf, int offset, int count, Datatype type, int source, int tag) {
        if (bound instanceof Communicator core
                && Views.recent(buf, offset, count, Datatype.readyTypeOf(type, false)) instanceof Buf view) {
            try {
                return new Status(core.recv(view, source, tag));
            } catch (MpiException e) {
                throw handler.failed(e);
            }
        }
        return null;
    }

    /** As {@link #sendAgain}, for an allreduce of buffers that are apart or the same. */
    final boolean allReduceAgain(Errors handler, @Nullable Buf send, @Nullable Buf recv, Datatype type, Op op) {
        if (bound instanceof jmpi.Comm core && send != null && recv != null) {
            try {
                core.allReduce(send, recv, Op.on(op, type));
                return true;
            } catch (MpiException | MPIException e) {
                throw handler.failed(e);
            }
        }
        return false;
    }

    /** As {@link #sendAgain}, for an alltoall or an allgather between two buffers. */
    final boolean exchangeAgain(
            boolean isAllToAll,
            @Nullable Object sendbuf,
            int sendcount,
            Datatype sendtype,
            @Nullable Object recvbuf,
            int recvcount,
            Datatype recvtype) {
        if (bound instanceof jmpi.Comm core
                && sendbuf != recvbuf
                && Views.recent(
                                sendbuf,
                                0,
                                (long) sendcount * (isAllToAll ? core.size() : 1),
                                Datatype.readyTypeOf(sendtype, false))
                        instanceof Buf send
                && Views.recent(recvbuf, 0, (long) recvcount * core.size(), Datatype.readyTypeOf(recvtype, false))
                        instanceof Buf recv) {
            try {
                if (isAllToAll) {
                    core.allToAll(send, recv);
                } else {
                    core.allGather(send, recv);
                }
                return true;
            } catch (MpiException e) {
                throw errors.failed(e);
            }
        }
        return false;
    }

    final Request started(Supplier<Pending> starter) {
        return new Request(errors, errors.call(starter));
    }

    final Prequest persistent(Errors handler, Supplier<Supplier<Pending>> preparation) {
        Supplier<Pending> starter = handler.call(preparation);
        Communicator core = core();
        users.incrementAndGet();
        return new Prequest(handler, starter, () -> release(core));
    }

    final void release(Communicator core) {
        if (users.decrementAndGet() == 0) {
            core.close();
        }
    }

    final void blocking(Consumer<Exchanges> collective) {
        errors.run(() -> collective.accept(new Exchanges(core(), true)));
    }

    final Request nonblocking(Function<Exchanges, jmpi.@Nullable Request> collective) {
        return started(() -> Pending.of(requireNonNull(collective.apply(new Exchanges(core(), false)))));
    }

    private Communicator resolve() {
        var _ = Job.current();
        if (promised == null) {
            throw new MPIException(MPI.ERR_COMM, "the communicator is null: it was freed, or this rank is not in it");
        }
        Communicator core = promised.get();
        bind(core);
        return core;
    }
}
