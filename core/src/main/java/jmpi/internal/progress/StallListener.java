package jmpi.internal.progress;

/** Hears from a rank that is waiting, each time that it has slept in vain. Busy ranks thus pay nothing for it. */
public interface StallListener {
    /** Tells whether it wants to {@link #report} what the rank waits for. */
    boolean wantsReport(long idleNs);

    void report(BlockedWait blockedWait, Thread waiter);
}
