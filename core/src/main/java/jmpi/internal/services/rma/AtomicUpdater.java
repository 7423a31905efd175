package jmpi.internal.services.rma;

import java.lang.foreign.Arena;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Updates window memory so that each element changes atomically. Ranks of the host and the target's server use the same
 * CPU atomics; a network device's atomics would not be atomic against those, so none are used.
 */
public final class AtomicUpdater {
    /** No single update is longer. */
    static final int MAX_BYTES = Transport.SAFE_PAYLOAD_BYTES;

    /** From this length, the exclusive lock costs less than a CPU atomic for each word. */
    private static final int MIN_BLOCK_BYTES = 32;

    /** Room for the two operands of a compare-and-swap. */
    public final Memory pair;

    /** Room for old elements, until the next update. */
    final long results;

    private final long operands;
    private final long work;

    private final long oneWord;
    private final Reducer reducer;

    public AtomicUpdater(Reducer reducer, Arena arena) {
        this.pair = ContiguousMemory.at(RawMemory.allocate(arena, 2 * Long.BYTES));
        this.results = RawMemory.allocate(arena, MAX_BYTES);
        this.operands = RawMemory.allocate(arena, MAX_BYTES);
        this.work = RawMemory.allocate(arena, MAX_BYTES);
        this.oneWord = RawMemory.allocate(arena, Long.BYTES);
        this.reducer = reducer;
    }

    /**
     * Updates one run at an address of this host, with the operands and results {@code skip} bytes into their buffers.
     */
    void updateRun(
            AtomicUpdate update,
            AtomicsLock lock,
            long address,
            long bytes,
            OriginBuffer operand,
            @Nullable OriginBuffer result,
            long skip) {
        for (long done = 0; done < bytes; done += MAX_BYTES) {
            int piece = (int) Math.min(MAX_BYTES, bytes - done);
            long from = operand.memory().address(operand.offset() + skip + done);
            if (from == Memory.NO_ADDRESS) {
                from = operands;
                Memory.copy(
                        operand.memory(),
                        operand.offset() + skip + done,
                        ContiguousMemory.ADDRESSES,
                        operands,
                        update.operandBytes(piece));
            }
            update(
                    update,
                    lock,
                    ContiguousMemory.ADDRESSES,
                    address + done,
                    from,
                    result == null ? Memory.NO_ADDRESS : results,
                    piece);
            if (result != null) {
                Memory.copy(ContiguousMemory.ADDRESSES, results, result.memory(), result.offset() + skip + done, piece);
            }
        }
    }

    /** Updates memory from {@code offset} on, and leaves the old elements at {@code old} unless that is no address. */
    void update(AtomicUpdate update, AtomicsLock lock, Memory target, long offset, long operand, long old, int bytes) {
        long address = target.address(offset);
        int width = update.element().bytes;
        if (address == Memory.NO_ADDRESS) {
            // Memory without an address is reached only by this rank's TargetServer, so no lock is needed.
            updateAlone(update, target, offset, operand, old, bytes);
        } else if (bytes >= MIN_BLOCK_BYTES || width > Long.BYTES || (address & (width - 1)) != 0) {
            lock.lockExclusive();
            try {
                updateAlone(update, ContiguousMemory.ADDRESSES, address, operand, old, bytes);
            } finally {
                lock.unlockExclusive();
            }
        } else {
            lock.lockShared();
            try {
                for (int done = 0; done < bytes; ) {
                    done += updateWord(
                            update,
                            address + done,
                            operand + done,
                            (old == Memory.NO_ADDRESS ? work : old) + done,
                            bytes - done);
                }
            } finally {
                lock.unlockShared();
            }
        }
    }

    private void updateAlone(AtomicUpdate update, Memory target, long offset, long operand, long old, int bytes) {
        Memory all = ContiguousMemory.ADDRESSES;
        if (old != Memory.NO_ADDRESS) {
            Memory.copy(target, offset, all, old, bytes);
        }
        if (update.operation() == null) {
            Memory.copy(target, offset, all, work, bytes);
            update.apply(work, operand, bytes);
            Memory.copy(all, work, target, offset, bytes);
        } else if (update.operation() == Predefined.REPLACE) {
            Memory.copy(all, operand, target, offset, bytes);
        } else if (update.operation() != Predefined.NO_OP) {
            reducer.reduce(update.operation(), update.element(), target, offset, all, operand, target, offset, bytes);
        }
    }

    /** Updates the elements that lie in the aligned word around an address, and returns their length. */
    private int updateWord(AtomicUpdate update, long address, long operand, long old, int mostBytes) {
        long word = address & -Long.BYTES;
        long inWork = oneWord + (address - word);
        int bytes = (int) Math.min(mostBytes, word + Long.BYTES - address);
        while (true) {
            long before = RawMemory.getLongVolatile(word);
            RawMemory.putLong(oneWord, before);
            RawMemory.copy(inWork, old, bytes);
            update.apply(inWork, operand, bytes);
            long after = RawMemory.getLong(oneWord);
            if (after == before || RawMemory.compareAndSetLong(word, before, after)) {
                return bytes;
            }
        }
    }
}
