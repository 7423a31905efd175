package mpi;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hints, in the order in which they were first set. Only a window's {@code no_locks} has an effect. */
public final class Info implements Freeable, Cloneable {
    private @Nullable Map<String, String> hints;

    /** {@code MPI_Info_create}. */
    public Info() {
        this(Map.of());
    }

    Info(@Nullable Map<String, String> hints) {
        this.hints = hints == null ? null : Collections.synchronizedMap(new LinkedHashMap<>(hints));
    }

    /** Returns a copy of the hints, of which the null info has none. */
    static Map<String, String> hintsOf(@Nullable Info info) {
        return info == null || info.hints == null ? Map.of() : new LinkedHashMap<>(info.hints);
    }

    /** {@code MPI_Info_set}. */
    public void set(String key, String value) {
        Errors.WORLD.run(
                () -> present().put(checkedKey(key), checked(MPI.ERR_INFO_VALUE, "value", value, MPI.MAX_INFO_VAL)));
    }

    /** {@code MPI_Info_get}: returns null if the key has no value. */
    public @Nullable String get(String key) {
        return Errors.WORLD.<@Nullable String>call(() -> present().get(checkedKey(key)));
    }

    /** {@code MPI_Info_delete}. */
    public void delete(String key) {
        Errors.WORLD.run(() -> {
            if (present().remove(checkedKey(key)) == null) {
                throw new MPIException(MPI.ERR_INFO_NOKEY, "the info has no key \"" + key + "\"");
            }
        });
    }

    /** {@code MPI_Info_get_nkeys}. */
    public int size() {
        return Errors.WORLD.call(this::present).size();
    }

    /** {@code MPI_Info_get_nthkey}. */
    public String getKey(int i) {
        return Errors.WORLD.call(() -> {
            List<String> keys = List.copyOf(present().keySet());
            if (i < 0 || i >= keys.size()) {
                throw new MPIException(MPI.ERR_ARG, "there is no key " + i + " in an info of " + keys.size());
            }
            return keys.get(i);
        });
    }

    /** {@code MPI_Info_dup}. */
    @Override
    public Info clone() {
        return dup();
    }

    /** {@code MPI_Info_dup}. */
    public Info dup() {
        return new Info(Errors.WORLD.call(this::present));
    }

    /** {@code MPI_Info_free}. */
    @Override
    public void free() {
        hints = null;
    }

    public boolean isNull() {
        return hints == null;
    }

    /** Adds entries of any length. */
    void fill(Map<String, String> entries) {
        present().putAll(entries);
    }

    private static String checkedKey(String key) {
        return checked(MPI.ERR_INFO_KEY, "key", key, MPI.MAX_INFO_KEY);
    }

    private static String checked(int errorClass, String name, @Nullable String text, int maxLength) {
        if (text == null || text.isEmpty() || text.length() > maxLength) {
            throw new MPIException(
                    errorClass, "an info's " + name + " must have from 1 to " + maxLength + " characters");
        }
        return text;
    }

    private Map<String, String> present() {
        if (hints == null) {
            throw new MPIException(MPI.ERR_INFO, "the info is null, or was freed");
        }
        return hints;
    }
}
