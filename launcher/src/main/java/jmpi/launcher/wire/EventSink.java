package jmpi.launcher.wire;

/** The way to the launcher, from any thread. Posting output blocks while the launcher's reader is behind. */
public interface EventSink {
    void post(Event event);

    default void stop(int status, String message) {
        post(new Event.Stopped(new Failure(status, message)));
    }
}
