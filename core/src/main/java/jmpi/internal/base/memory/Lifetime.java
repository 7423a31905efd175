package jmpi.internal.base.memory;

import jmpi.internal.base.pin.PinnedArray;
import org.jspecify.annotations.Nullable;

/**
 * The time during which some native memory keeps its pages. Registrations belong to it and not to an address, so memory
 * that is freed and handed out again never meets an old one.
 */
public final class Lifetime {
    /** Whatever must be undone before the pages go. */
    public interface Dependent {
        void onEnd();
    }

    /** Null unless the memory is an array. Whatever depends on its pages holds this for as long as it does. */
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
