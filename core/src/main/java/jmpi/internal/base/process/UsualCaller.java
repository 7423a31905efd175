package jmpi.internal.base.process;

import org.jspecify.annotations.Nullable;

/**
 * The one word that a call tests before it takes the short path. It names the rank's own thread for as long as a call
 * of that thread needs no lock, no profiling and no further check. Whoever ends that state clears it, and the next call
 * that goes the general way sets it again if it can.
 */
public final class UsualCaller {
    public volatile @Nullable Thread thread;
}
