package jmpi.internal.base.process;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One value for each peer that has one. It grows with the {@link ProcessTable}, and a look-up is one array access. */
public final class PeerMap<T> {
    private @Nullable Object[] values = new Object[0];

    @SuppressWarnings("unchecked")
    public @Nullable T get(int peer) {
        return peer < values.length ? (T) values[peer] : null;
    }

    /** Returns the value of a peer that is known to have one. */
    @SuppressWarnings({"unchecked", "NullAway"})
    public T require(int peer) {
        return (T) values[peer];
    }

    public void put(int peer, @Nullable T value) {
        if (peer >= values.length) {
            values = Arrays.copyOf(values, peer + 1 + values.length / 4);
        }
        values[peer] = value;
    }
}
