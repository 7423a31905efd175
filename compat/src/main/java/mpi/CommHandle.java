package mpi;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import jmpi.Communicator;
import org.jspecify.annotations.Nullable;

/** The part of {@link Comm} that refers to core's communicator, and runs calls on it. */
abstract class CommHandle {
    final Errors errors;

    @Nullable
    Communicator bound;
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

    /** As {@link #core()}, for a call that needs nothing else. */
    final Communicator core(Errors handler) {
        return bound instanceof Communicator core ? core : handler.call(this::resolve);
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
