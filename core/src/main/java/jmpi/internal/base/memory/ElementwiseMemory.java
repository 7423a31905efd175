package jmpi.internal.base.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Another memory's elements as a stream that may be cut anywhere, as a file's stripes cut it, and perhaps in another
 * byte order. The other memory only ever sees whole elements.
 */
public final class ElementwiseMemory extends Memory {
    private static final int PIECE_BYTES = 16 << 10;

    /** Each thread's bounce buffer: one piece, plus room to complete a partial element at each end. */
    private static final ThreadLocal<MemorySegment> BOUNCES =
            ThreadLocal.withInitial(() -> Arena.ofAuto().allocate(PIECE_BYTES + 32, Long.BYTES));

    /** Where the elements of a packed stream lie. */
    public interface Elements {
        /** Returns where the element starts that holds a byte. */
        long startOf(long offset);

        long endOf(long offset);

        /** Reverses the bytes of each number in whole elements, which lie at an address. */
        void swapBytes(long address, long offset, long bytes);
    }

    private final Memory base;
    private final long start;
    private final Elements elements;
    private final boolean swaps;

    public ElementwiseMemory(Memory base, long start, Elements elements, boolean swaps) {
        super(base);
        this.base = base;
        this.start = start;
        this.elements = elements;
        this.swaps = swaps;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        long bounce = BOUNCES.get().address();
        for (long at = offset; at < offset + bytes; at += PIECE_BYTES) {
            long piece = Math.min(PIECE_BYTES, offset + bytes - at);
            long first = elements.startOf(at);
            load(bounce, first, elements.endOf(at + piece - 1));
            to.write(toOffset + at - offset, ContiguousMemory.ADDRESSES, bounce + at - first, piece);
        }
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        long bounce = BOUNCES.get().address();
        for (long at = offset; at < offset + bytes; at += PIECE_BYTES) {
            long piece = Math.min(PIECE_BYTES, offset + bytes - at);
            long first = elements.startOf(at);
            long end = elements.endOf(at + piece - 1);
            if (first != at || end != at + piece) {
                load(bounce, first, end);
            }
            from.copyTo(fromOffset + at - offset, ContiguousMemory.ADDRESSES, bounce + at - first, piece);
            swap(bounce, first, end);
            copy(ContiguousMemory.ADDRESSES, bounce, base, start + first, end - first);
        }
    }

    @Override
    public void retain() {
        base.retain();
    }

    @Override
    public void release() {
        base.release();
    }

    @Override
    public void countCopiers(int change) {
        base.countCopiers(change);
    }

    private void load(long bounce, long first, long end) {
        copy(base, start + first, ContiguousMemory.ADDRESSES, bounce, end - first);
        swap(bounce, first, end);
    }

    private void swap(long bounce, long first, long end) {
        if (swaps) {
            elements.swapBytes(bounce, first, end - first);
        }
    }
}
