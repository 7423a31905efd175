package jmpi.internal.base.errors;

import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Decides which throwables end a job. Those that jmpi's code is written to survive leave a request or a communicator
 * visibly failed. Any other may have cut a change short at an arbitrary point, which nothing can repair.
 */
public final class ErrorRule {
    private @Nullable Throwable thrownByUser;

    /** Records what a callback of the program has thrown, so that {@link #isSurvivable} accepts that throwable. */
    public void onThrownByUser(Throwable thrown) {
        thrownByUser = thrown;
    }

    /**
     * Tells whether the job can go on after a throwable. That includes {@link IllegalStateException}, which a copy
     * throws when another thread has closed its memory.
     */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSurvivable(Throwable thrown) {
        return thrown instanceof MpiException
                || thrown instanceof IllegalStateException
                || (thrown == thrownByUser && !(thrown instanceof VirtualMachineError));
    }
}
