package jmpi.internal.progress;

/** Describes a long wait to the listener, if it asks. */
record StallProbe(StallListener stallListener, ProgressEngine.Protocols protocols) {
    void report(long idleNs, Thread waiter, int peer, WaitTarget awaited) {
        if (stallListener.wantsReport(idleNs)) {
            stallListener.report(protocols.describe(peer, awaited), waiter);
        }
    }
}
