package jmpi.internal.engine.profile;

import jmpi.internal.base.process.Ranks;

/** One thread's present or last call. */
final class OpenCall {
    Thread thread = Thread.currentThread();
    int depth;
    Object key = "";
    long startNs;

    /** How long the rank had no thread in any call before this call began. */
    long gapNs;

    long waitNs;
    long lastPauseNs;
    boolean isPaused;

    /** The world rank that it last waited for, or {@link Ranks#ANY}. */
    int peer = Ranks.ANY;

    boolean waitsForReceive;
    boolean sends;

    int sender() {
        return waitsForReceive ? peer : Ranks.ANY;
    }
}
