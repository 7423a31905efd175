package jmpi.internal.progress;

/** Describes a long wait to the listener, if it asks. */
record StallProbe(StallListener stallListener, ProgressEngine.Protocols protocols) {
    void report(long idleSinceNs, boolean isEndless, Thread waiter, int peer, WaitTarget awaited) {
        if (stallListener.wantsReport(idleSinceNs, isEndless)) {
            stallListener.report(protocols.describe(peer, awaited), waiter);
        }
    }
}
