package jmpi.internal.base.process;

import org.jspecify.annotations.Nullable;

/**
 * The single field that a call tests before it takes the fast path. It holds the rank's thread while that thread's
 * calls need no lock, profiling or further check. Code that ends this state sets it to null, and the next call on the
 * general path restores it if possible.
 */
public final class UsualCaller {
    public volatile @Nullable Thread thread;
}
