package jmpi.internal.spi;

/** Ends the job when a change to a rank's state has been cut short. */
public interface FatalErrors {
    /** It does not return. */
    void onFatal(Throwable cause);
}
