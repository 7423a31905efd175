package jmpi.internal.services.rma;

import jmpi.ffi.RawMemory;

/**
 * Makes updates of one rank's window memory atomic against each other. An update of one word uses a CPU atomic and
 * shares this lock. A block, or an element that no CPU atomic covers, is updated by plain loops under the exclusive
 * lock. No holder waits for anything.
 *
 * <pre>
 * | exclusive holder | sharers 0 | ... | sharers 7 |     each on lines of its own
 * </pre>
 *
 * @param stripe picks the count of sharers, so that ranks which share the lock rarely share a cache line
 * @param onLongWait throws if the holder may have died
 */
record AtomicsLock(long address, int stripe, Runnable onLongWait) {
    private static final int STRIPES = 8;
    private static final int SPINS_PER_YIELD = 256;

    static final int BYTES = (1 + STRIPES) * RawMemory.PADDING_BYTES;

    void lockShared() {
        while (true) {
            RawMemory.getAndAddLong(sharers(stripe), 1);
            if (RawMemory.getLongVolatile(address) == 0) {
                return;
            }
            unlockShared();
            awaitZero(address);
        }
    }

    void unlockShared() {
        RawMemory.getAndAddLong(sharers(stripe), -1);
    }

    void lockExclusive() {
        while (!RawMemory.compareAndSetLong(address, 0, 1)) {
            awaitZero(address);
        }
        try {
            for (int i = 0; i < STRIPES; i++) {
                awaitZero(sharers(i));
            }
        } catch (Throwable e) {
            unlockExclusive();
            throw e;
        }
    }

    void unlockExclusive() {
        RawMemory.putLongRelease(address, 0);
    }

    private long sharers(int index) {
        return address + (1L + (index & (STRIPES - 1))) * RawMemory.PADDING_BYTES;
    }

    private void awaitZero(long word) {
        for (int spins = 1; RawMemory.getLongVolatile(word) != 0; spins++) {
            if (spins % SPINS_PER_YIELD == 0) {
                onLongWait.run();
                Thread.yield();
            } else {
                Thread.onSpinWait();
            }
        }
    }
}
