package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import jmpi.internal.comm.Attributes;

/**
 * A key under which a library keeps a value on communicators. Keys are equal only to themselves.
 *
 * @param <T> the type of the values
 */
public final class Attribute<T> {
    final Attributes.Key<T> key;

    private Attribute(BiFunction<Communicator, T, Optional<T>> onDup, BiConsumer<Communicator, T> onDelete) {
        requireNonNull(onDup, "onDup");
        requireNonNull(onDelete, "onDelete");
        this.key = new Attributes.Key<>(
                (comm, value) -> onDup.apply(Communicators.handleOf(comm), value),
                (comm, value) -> onDelete.accept(Communicators.handleOf(comm), value));
    }

    /** {@code MPI_Comm_create_keyval}: returns a new key whose values a duplicate does not get. */
    public static <T> Attribute<T> create() {
        return create((_, _) -> Optional.empty(), (_, _) -> {});
    }

    /**
     * {@code MPI_Comm_create_keyval}: returns a new key.
     *
     * @param onDup given a communicator that is being duplicated and its value, returns the duplicate's, if any
     * @param onDelete runs when a value is replaced or deleted, or its communicator closed. World's and self's values
     *     are deleted as {@link Mpi#close} begins, self's first and the newest first.
     */
    public static <T> Attribute<T> create(
            BiFunction<Communicator, T, Optional<T>> onDup, BiConsumer<Communicator, T> onDelete) {
        return new Attribute<>(onDup, onDelete);
    }
}
