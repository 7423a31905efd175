package jmpi.launcher.wire;

/** Takes events for the launcher, from any thread. Posting output blocks while the launcher's reader is behind. */
public interface EventSink {
    void post(Event event);

    /** Ends the job with this exit status and message. */
    default void fail(int status, String message) {
        post(new Event.FatalError(new Failure(status, message)));
    }
}
