package jmpi.internal.progress;

/**
 * Decides whether a waiting rank counts as blocked, for deadlock detection and stall reports alike. It does if only a
 * peer can move it: its wait has no time limit, and no work of its own is under way, as on the disk.
 */
record StallProbe(StallListener stallListener, ProgressEngine.Protocols protocols) {
    /** Follows each sleep in which nothing moved. */
    void report(long idleSinceNs, boolean isEndless, Thread waiter, int peer, WaitTarget awaited) {
        if (protocols.hasUnfinishedWork()) {
            return;
        }
        long blockedNs = isEndless ? System.nanoTime() - idleSinceNs : 0;
        if (stallListener.wantsReport(idleSinceNs, isEndless)) {
            stallListener.report(protocols.describe(peer, awaited, blockedNs), waiter);
        }
    }
}
