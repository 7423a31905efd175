package jmpi.internal.base.errors;

/** Ends the job when a change to a rank's state has been cut short. */
public interface FatalErrorHandler {
    /** Ends the job. Under a launcher this halts the process; otherwise it marks the job as aborted and returns. */
    void onFatal(Throwable cause);
}
