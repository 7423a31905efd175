package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.SequencedMap;

/** One communicator's attribute values, oldest first. */
final class Attributes {
    private record Entry<T>(Attribute<T> key, T value) {
        void copy(Communicator owner, Attributes to) {
            owner.session.runProgramsCode(() ->
                    key.onDup.apply(owner, value).ifPresent(copy -> to.entries.put(key, new Entry<>(key, copy))));
        }

        void delete(Communicator owner) {
            owner.session.runProgramsCode(() -> key.onDelete.accept(owner, value));
        }
    }

    private final SequencedMap<Attribute<?>, Entry<?>> entries = new LinkedHashMap<>();

    @SuppressWarnings("unchecked")
    <T> Optional<T> get(Attribute<T> key) {
        return Optional.ofNullable((Entry<T>) entries.get(key)).map(Entry::value);
    }

    <T> void set(Communicator owner, Attribute<T> key, T value) {
        Entry<T> entry = new Entry<>(requireNonNull(key, "key"), requireNonNull(value, "value"));
        delete(owner, key);
        entries.put(key, entry);
    }

    void delete(Communicator owner, Attribute<?> key) {
        if (entries.remove(key) instanceof Entry<?> old) {
            old.delete(owner);
        }
    }

    void deleteAll(Communicator owner) {
        while (!entries.isEmpty()) {
            delete(owner, entries.lastEntry().getKey());
        }
    }

    Attributes copy(Communicator owner) {
        Attributes copy = new Attributes();
        List.copyOf(entries.values()).forEach(entry -> entry.copy(owner, copy));
        return copy;
    }
}
