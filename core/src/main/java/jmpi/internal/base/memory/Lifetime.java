package jmpi.internal.base.memory;

import jmpi.internal.base.pin.PinnedArray;
import org.jspecify.annotations.Nullable;

/**
 * The time during which some native memory keeps its pages. RDMA registrations are tied to a lifetime and not to an
 * address, so a reused address never finds a stale registration.
 */
public final class Lifetime {
    /** Whatever must be undone before the pages go. */
    public interface Dependent {
        void onEnd();
    }

    /** The pin of a Java array, or null for native memory. Code that relies on the array's address must retain it. */
    public final @Nullable PinnedArray pin;

    private @Nullable Dependent dependent;
    private boolean ended;

    public Lifetime() {
        this(null);
    }

    public Lifetime(@Nullable PinnedArray pin) {
        this.pin = pin;
    }

    public @Nullable Dependent dependent() {
        return dependent;
    }

    public void attach(Dependent only) {
        dependent = only;
    }

    public boolean hasEnded() {
        return ended;
    }

    public void end() {
        ended = true;
        if (dependent != null) {
            dependent.onEnd();
            dependent = null;
        }
    }
}
