package jmpi.launcher;

import java.util.Optional;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** Carries events from any thread to the supervisor. */
final class Events {
    private final BlockingQueue<Event> queue = new LinkedBlockingQueue<>();
    private final Semaphore verdict = new Semaphore(0);

    void post(Event event) {
        queue.add(event);
    }

    /** Returns the next event, or nothing if there is none by the deadline. */
    Optional<Event> next(Deadline deadline) throws InterruptedException {
        return Optional.ofNullable(queue.poll(deadline.remainingNs(), TimeUnit.NANOSECONDS));
    }

    /** Waits until the cause of the job's failure is settled, so that nothing can be mistaken for it any more. */
    void awaitVerdict() {
        verdict.acquireUninterruptibly();
        verdict.release();
    }

    void announceVerdict() {
        verdict.release();
    }
}
