package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Duplication;
import jmpi.internal.comm.Recovery;
import jmpi.internal.comm.Shrink;
import jmpi.internal.engine.fault.Agreement;
import org.jspecify.annotations.Nullable;

/** Wraps the communicators that a collective call makes in their public types. */
final class Communicators {
    private Communicators() {}

    static Communicator handleOf(CommImpl impl) {
        return (Communicator) requireNonNull(impl.handle);
    }

    static <C extends Communicator> C duplicate(Communicator original, BiFunction<Mpi, CommImpl, C> constructor) {
        return original.guard.call(
                "dup", () -> constructor.apply(original.mpi, new Duplication(original.impl, true).run()));
    }

    static <C extends Communicator> ValueRequest<C> startDuplicate(
            Communicator original, BiFunction<Mpi, CommImpl, C> constructor) {
        return original.guard.call("idup", () -> {
            Duplication duplication = new Duplication(original.impl, false);
            return new ValueRequest<>(
                    original.guard,
                    duplication.start(),
                    _ -> original.guard.child().call(() -> constructor.apply(original.mpi, duplication.finish())));
        });
    }

    static <T> ValueRequest<T> startAgreement(Communicator comm, int flags, IntFunction<T> result) {
        return comm.guard.callToRecover("iagree", () -> {
            Agreement agreement = new Recovery(comm.impl).startAgreement(flags);
            return new ValueRequest<>(
                    comm.guard,
                    agreement,
                    _ -> result.apply(agreement.decision().agreedFlags()));
        });
    }

    static <C extends Communicator> C shrink(Communicator old, BiFunction<Mpi, CommImpl, C> constructor) {
        return old.guard.callToRecover("shrink", () -> constructor.apply(old.mpi, new Recovery(old.impl).shrink()));
    }

    static <C extends Communicator> ValueRequest<C> startShrink(
            Communicator old, BiFunction<Mpi, CommImpl, C> constructor) {
        return old.guard.callToRecover("ishrink", () -> {
            Shrink shrink = new Recovery(old.impl).startShrink();
            return new ValueRequest<>(old.guard, shrink, _ -> constructor.apply(old.mpi, shrink.result()));
        });
    }

    /** Makes a communicator that only some ranks get. */
    static <C extends Communicator> Optional<C> createOnSome(
            Communicator parent, BiFunction<Mpi, CommImpl, C> constructor, Supplier<@Nullable CommImpl> factory) {
        return parent.guard.call(
                "create", () -> Optional.ofNullable(factory.get()).map(made -> constructor.apply(parent.mpi, made)));
    }
}
