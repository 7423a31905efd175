package jmpi.internal.engine.p2p;

import jmpi.internal.base.process.Ranks;

/**
 * A source rank and a tag in one {@code long}. A wildcard has all of its half's bits set, so a pattern matches an
 * envelope exactly if it equals the envelope with the pattern's wildcards laid over it.
 */
final class Envelopes {
    /** The four shapes of pattern: exact, any tag, any source, and both. */
    static final int SHAPES = 4;

    static final int EXACT = 0;

    static final long ANY_TAG = 0xFFFF_FFFFL;
    static final long ANY_SOURCE = ~ANY_TAG;

    private Envelopes() {}

    static long of(int source, int tag) {
        return (long) source << Integer.SIZE | (tag & ANY_TAG);
    }

    static int source(long envelope) {
        return (int) (envelope >> Integer.SIZE);
    }

    static int tag(long envelope) {
        return (int) envelope;
    }

    static int shape(long pattern) {
        return (tag(pattern) == Ranks.ANY ? 1 : 0) | (source(pattern) < 0 ? 2 : 0);
    }

    /** Returns the one pattern of the given shape that matches an envelope. */
    static long pattern(long envelope, int shape) {
        return envelope | ((shape & 1) != 0 ? ANY_TAG : 0) | ((shape & 2) != 0 ? ANY_SOURCE : 0);
    }

    /** Returns the bits of an envelope that a pattern ignores. */
    static long wildcards(long pattern) {
        return (pattern < 0 ? ANY_SOURCE : 0) | ((int) pattern == Ranks.ANY ? ANY_TAG : 0);
    }
}
