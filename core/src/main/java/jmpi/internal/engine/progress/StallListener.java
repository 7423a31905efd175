package jmpi.internal.engine.progress;

/** Hears from a rank that is waiting, each time that it has slept in vain. Busy ranks thus pay nothing for it. */
public interface StallListener {
    /**
     * Tells whether it wants to {@link #report} what the rank waits for.
     *
     * @param idleSinceNs by {@link System#nanoTime}; it stays the same for as long as nothing moves
     * @param isEndless whether the wait has no time limit of its own
     */
    boolean wantsReport(long idleSinceNs, boolean isEndless);

    void report(BlockedWait blockedWait, Thread waiter);

    /** Tells whether the process's use of the processor is this rank's, and so shows that some thread is at work. */
    default boolean ownsProcess() {
        return true;
    }
}
