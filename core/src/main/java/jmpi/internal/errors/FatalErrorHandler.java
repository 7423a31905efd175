package jmpi.internal.errors;

/** Ends the job when a change to a rank's state has been cut short. */
public interface FatalErrorHandler {
    /** It does not return. */
    void onFatal(Throwable cause);
}
