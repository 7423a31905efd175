package jmpi.launcher;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** Carries events from any thread to the supervisor. */
final class Events implements Upstream {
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
