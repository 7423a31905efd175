package jmpi.launcher.supervise;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/** Carries events from any thread to the supervisor. */
final class EventQueue implements EventSink {
    private final BlockingQueue<Event> queue = new LinkedBlockingQueue<>();

    @Override
    public void post(Event event) {
        queue.add(event);
    }

    /** Returns the next event, or nothing if there is none by the deadline. */
    Optional<Event> next(Deadline deadline) throws InterruptedException {
        return Optional.ofNullable(queue.poll(deadline.remainingNs(), TimeUnit.NANOSECONDS));
    }
}
