package jmpi.internal.services.rma;

import jmpi.ffi.RawMemory;

/**
 * The lock of a whole window, in the shared heap of its rank 0. Either the ranks under {@code lockAll} hold it, or the
 * ranks that have exclusive locks, any number of one kind at a time. So {@code lockAll} takes one lock, and never holds
 * a part of the window while it waits for the rest.
 *
 * <p>Ranks of the other kind queue, and the last holder hands the lock to them all. Newcomers of the holders' kind
 * cannot just be kept out meanwhile, since a holder may be waiting for their messages. They join a new
 * <em>generation</em> for as long as one of the old generation holds the lock. Then they are refused, until one has
 * been refused so long that it begins the next generation. That time doubles, so the queue does not starve.
 *
 * <pre>
 * | state | generations begun | local waiters | remote waiters |
 * state: | exclusive: 1 bit | generation: 1 | queued: 20 | holders of generation 1: 20 | of generation 0: 20 |
 * </pre>
 */
record GlobalLock(long address) {
    static final int BYTES = RawMemory.PADDING_BYTES;

    /** What {@link #request} returns in place of a generation. A queued rank will hold the lock in generation 0. */
    static final int QUEUED = -1;

    static final int REFUSED = -2;

    /** How long a newcomer is refused at first. */
    static final long REFUSAL_NS = 1_000_000;

    private static final int GENERATIONS_BEGUN = 8;
    private static final int LOCAL_WAITERS = 16;
    private static final int REMOTE_WAITERS = 24;

    private static final int COUNT_BITS = 20;
    private static final long COUNT_MASK = (1L << COUNT_BITS) - 1;
    private static final int QUEUE = 2;
    private static final long GENERATION = 1L << (3 * COUNT_BITS);
    private static final long EXCLUSIVE = GENERATION << 1;

    /**
     * Returns the generation in which the caller now holds the lock, or {@link #QUEUED}, or {@link #REFUSED}.
     *
     * @param refusedNs for how long the caller has been refused
     */
    int request(boolean exclusive, long refusedNs) {
        while (true) {
            long state = RawMemory.getLongVolatile(address);
            int generation = (state & GENERATION) == 0 ? 0 : 1;
            if (state == 0) {
                if (replace(state, (exclusive ? EXCLUSIVE : 0) + one(0))) {
                    return 0;
                }
            } else if (isExclusive(state) != exclusive) {
                if (replace(state, (state + one(QUEUE)) | (count(state, QUEUE) == 0 ? GENERATION : 0))) {
                    return QUEUED;
                }
            } else if (count(state, QUEUE) == 0 || count(state, 1 - generation) > 0) {
                if (replace(state, state + one(generation))) {
                    return generation;
                }
            } else if (refusedNs >> RawMemory.getLongVolatile(address + GENERATIONS_BEGUN) < REFUSAL_NS) {
                return REFUSED;
            } else if (replace(state, (state ^ GENERATION) + one(1 - generation))) {
                RawMemory.getAndAddLong(address + GENERATIONS_BEGUN, 1);
                return 1 - generation;
            }
        }
    }

    /** Tells a queued rank whether it now holds the lock. */
    boolean isGranted(boolean exclusive) {
        return isExclusive(RawMemory.getLongVolatile(address)) == exclusive;
    }

    /** Releases one hold, and returns whether the lock has passed to the queued ranks. */
    boolean release(int generation) {
        while (true) {
            long state = RawMemory.getLongVolatile(address);
            boolean isLast = count(state, 0) + count(state, 1) == 1;
            long queued = count(state, QUEUE);
            if (!isLast || queued == 0) {
                if (replace(state, isLast ? 0 : state - one(generation))) {
                    return false;
                }
            } else if (replace(state, (~state & EXCLUSIVE) + queued * one(0))) {
                RawMemory.putLongRelease(address + GENERATIONS_BEGUN, 0);
                return true;
            }
        }
    }

    /** A waiter counts itself before testing the lock, and a releaser reads the count afterwards, so none is missed. */
    void addWaiters(boolean remote, int count) {
        RawMemory.getAndAddLong(address + (remote ? REMOTE_WAITERS : LOCAL_WAITERS), count);
    }

    boolean hasWaiters(boolean remote) {
        return RawMemory.getLongVolatile(address + (remote ? REMOTE_WAITERS : LOCAL_WAITERS)) != 0;
    }

    private boolean replace(long state, long next) {
        return RawMemory.compareAndSetLong(address, state, next);
    }

    private static boolean isExclusive(long state) {
        return (state & EXCLUSIVE) != 0;
    }

    /** @param field a generation, or {@link #QUEUE} */
    private static long count(long state, int field) {
        return (state >>> (field * COUNT_BITS)) & COUNT_MASK;
    }

    private static long one(int field) {
        return 1L << (field * COUNT_BITS);
    }
}
