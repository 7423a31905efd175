package jmpi.internal.base.memory;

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

    private @Nullable Dependent dependent;
    private boolean ended;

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
