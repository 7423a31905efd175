package jmpi.internal.engine.progress;

/** Called each time that a waiting rank wakes and finds no progress, so a busy rank pays nothing for it. */
public interface StallListener {
    /**
     * Tells whether it wants to {@link #report} what the rank waits for.
     *
     * @param idleSinceNs by {@link System#nanoTime}; it stays the same for as long as nothing moves
     * @param isEndless whether the wait has no time limit of its own
     */
    boolean wantsReport(long idleSinceNs, boolean isEndless);

    void report(BlockedWait blockedWait, Thread waiter);

    /** Tells whether this rank is alone in its process, so that the process's CPU time shows if the rank is busy. */
    default boolean ownsProcess() {
        return true;
    }
}
