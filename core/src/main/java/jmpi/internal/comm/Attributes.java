package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;

/** One communicator's attribute values, oldest first. */
public final class Attributes {
    /** An attribute's key, which is equal only to itself. */
    public static final class Key<T> {
        private final BiFunction<CommImpl, T, Optional<T>> onDup;
        private final BiConsumer<CommImpl, T> onDelete;

        public Key(BiFunction<CommImpl, T, Optional<T>> onDup, BiConsumer<CommImpl, T> onDelete) {
            this.onDup = onDup;
            this.onDelete = onDelete;
        }
    }

    private record Entry<T>(Key<T> key, T value) {
        void copy(CommImpl owner, Attributes to) {
            owner.runtime.gate.runUserCode(() ->
                    key.onDup.apply(owner, value).ifPresent(copy -> to.entries.put(key, new Entry<>(key, copy))));
        }

        void delete(CommImpl owner) {
            owner.runtime.gate.runUserCode(() -> key.onDelete.accept(owner, value));
        }
    }

    private final SequencedMap<Key<?>, Entry<?>> entries = new LinkedHashMap<>();

    @SuppressWarnings("unchecked")
    public <T> Optional<T> get(Key<T> key) {
        return Optional.ofNullable((Entry<T>) entries.get(key)).map(Entry::value);
    }

    public <T> void set(CommImpl owner, Key<T> key, T value) {
        Entry<T> entry = new Entry<>(requireNonNull(key, "key"), requireNonNull(value, "value"));
        delete(owner, key);
        entries.put(key, entry);
    }

    public void delete(CommImpl owner, Key<?> key) {
        if (entries.remove(key) instanceof Entry<?> old) {
            old.delete(owner);
        }
    }

    public void deleteAll(CommImpl owner) {
        while (!entries.isEmpty()) {
            delete(owner, entries.lastEntry().getKey());
        }
    }

    Attributes copy(CommImpl owner) {
        Attributes copy = new Attributes();
        List.copyOf(entries.values()).forEach(entry -> entry.copy(owner, copy));
        return copy;
    }
}
