package jmpi.internal.base.errors;

import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * Decides which throwables end a job. Those that jmpi's code is written to survive leave a request or a communicator
 * visibly failed. Any other may have cut a change short at an arbitrary point, which nothing can repair.
 */
public final class ErrorRule {
    private @Nullable Throwable thrownByUser;

    /** Hears what one of the program's own functions has thrown, at a point where jmpi is ready for that. */
    public void onThrownByUser(Throwable thrown) {
        thrownByUser = thrown;
    }

    /** An {@link IllegalStateException} comes from memory that another thread has closed. */
    @SuppressWarnings("ReferenceEquality")
    public boolean isSurvivable(Throwable thrown) {
        return thrown instanceof MpiException
                || thrown instanceof IllegalStateException
                || (thrown == thrownByUser && !(thrown instanceof VirtualMachineError));
    }
}
