package jmpi.internal.base.errors;

/** Ends the job when a change to a rank's state has been cut short. */
public interface FatalErrorHandler {
    /** Under a launcher it does not return. Otherwise it has marked the job as aborted. */
    void onFatal(Throwable cause);
}
