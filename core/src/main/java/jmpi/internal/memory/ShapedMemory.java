package jmpi.internal.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * Items of a derived type, seen as their packed stream. Whoever copies a piece of it packs or unpacks just that piece,
 * so no protocol or algorithm knows of datatypes, and no message is copied whole.
 */
public final class ShapedMemory extends Memory {
    private static final int BOUNCE_BYTES = 8192;
    private static final ThreadLocal<Mover> MOVERS = ThreadLocal.withInitial(Mover::new);

    /** Moves runs to or from consecutive addresses. */
    private static final class Mover implements Shape.Visitor {
        /** Stands in for packed memory that has no address. */
        final MemorySegment bounce = Arena.ofAuto().allocate(BOUNCE_BYTES, RawMemory.CACHE_LINE_BYTES);

        Memory base = FlatMemory.ADDRESSES;
        long packed;
        boolean packs;

        @Override
        public void visit(long at, long runBytes, long stride, long count) {
            base.moveRuns(packs, at, runBytes, stride, count, packed);
            packed += runBytes * count;
        }
    }

    private final Memory base;
    private final long origin;
    private final Shape item;
    private final long extent;
    private final Shape whole;

    /** Set if the runs are a comb whose length is a power of two, which most pieces then need no walk for. */
    private final Shape.@Nullable Comb comb;

    /** All runs must lie inside {@code base}, which is not itself shaped. */
    public ShapedMemory(Memory base, long origin, Shape item, long extent, long count) {
        super(base);
        this.base = base;
        this.origin = origin;
        this.item = item;
        this.extent = extent;
        this.whole = item.repeated(count, extent);
        this.comb = whole.asComb() instanceof Shape.Comb runs && Long.bitCount(runs.runBytes()) == 1 ? runs : null;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        long address = to.address(toOffset);
        if (address != NO_ADDRESS) {
            move(true, offset, address, bytes);
            return;
        }
        long bounce = MOVERS.get().bounce.address();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, bytes - done);
            move(true, offset + done, bounce, piece);
            to.write(toOffset + done, FlatMemory.ADDRESSES, bounce, piece);
        }
    }

    @Override
    void write(long offset, FlatMemory from, long fromOffset, long bytes) {
        long address = from.address(fromOffset);
        if (address != NO_ADDRESS) {
            move(false, offset, address, bytes);
            return;
        }
        long bounce = MOVERS.get().bounce.address();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, bytes - done);
            from.copyTo(fromOffset + done, FlatMemory.ADDRESSES, bounce, piece);
            move(false, offset + done, bounce, piece);
        }
    }

    @Override
    public void retain() {
        base.retain();
    }

    @Override
    public void countCopiers(int change) {
        base.countCopiers(change);
    }

    @Override
    public void release() {
        base.release();
    }

    /** Views that interleave, as columns do, are apart; only equal views can be compared. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean sharesOriginWith(Memory other) {
        return other instanceof ShapedMemory that
                && item == that.item
                && extent == that.extent
                && base.sharesOriginWith(that.base)
                && base.position(origin) == that.base.position(that.origin);
    }

    private void move(boolean packs, long offset, long address, long bytes) {
        if (comb != null && ((offset | bytes) & (comb.runBytes() - 1)) == 0) {
            int shift = Long.numberOfTrailingZeros(comb.runBytes());
            base.moveRuns(
                    packs,
                    origin + comb.offset() + (offset >> shift) * comb.stride(),
                    comb.runBytes(),
                    comb.stride(),
                    bytes >> shift,
                    address);
        } else if (bytes > 0) {
            walk(packs, offset, address, bytes);
        }
    }

    private void walk(boolean packs, long offset, long address, long bytes) {
        Mover mover = MOVERS.get();
        mover.base = base;
        mover.packed = address;
        mover.packs = packs;
        try {
            whole.walk(origin, offset, bytes, mover);
        } finally {
            mover.base = FlatMemory.ADDRESSES;
        }
    }
}
