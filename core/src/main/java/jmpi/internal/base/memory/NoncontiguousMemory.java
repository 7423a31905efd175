package jmpi.internal.base.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import jmpi.ffi.RawMemory;
import org.jspecify.annotations.Nullable;

/**
 * Items of a derived type, seen as their packed stream. Whoever copies a piece of it packs or unpacks just that piece,
 * so no protocol or algorithm knows of datatypes, and no message is copied whole.
 */
public final class NoncontiguousMemory extends Memory {
    private static final int BOUNCE_BYTES = 8192;
    private static final ThreadLocal<Packer> PACKERS = ThreadLocal.withInitial(Packer::new);

    /** Moves runs to or from consecutive addresses. */
    private static final class Packer implements Dataloop.Visitor {
        /** Stands in for packed memory that has no address. */
        final MemorySegment bounce = Arena.ofAuto().allocate(BOUNCE_BYTES, RawMemory.CACHE_LINE_BYTES);

        Memory base = ContiguousMemory.ADDRESSES;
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
    private final Dataloop item;
    private final long extent;
    private final Dataloop whole;

    /** Null unless the data is equally spaced runs of a power-of-two length. Whole runs then need no walk. */
    private final Dataloop.@Nullable StridedRuns stridedRuns;

    /** Makes a view of {@code base}, which must hold all the runs and must have no gaps itself. */
    public NoncontiguousMemory(Memory base, long origin, Dataloop item, long extent, long count) {
        super(base);
        this.base = base;
        this.origin = origin;
        this.item = item;
        this.extent = extent;
        this.whole = item.repeated(count, extent);
        this.stridedRuns =
                whole.asStridedRuns() instanceof Dataloop.StridedRuns runs && Long.bitCount(runs.runBytes()) == 1
                        ? runs
                        : null;
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        long address = to.address(toOffset);
        if (address != NO_ADDRESS) {
            move(true, offset, address, bytes);
            return;
        }
        long bounce = PACKERS.get().bounce.address();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, bytes - done);
            move(true, offset + done, bounce, piece);
            to.write(toOffset + done, ContiguousMemory.ADDRESSES, bounce, piece);
        }
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        long address = from.address(fromOffset);
        if (address != NO_ADDRESS) {
            move(false, offset, address, bytes);
            return;
        }
        long bounce = PACKERS.get().bounce.address();
        for (long done = 0; done < bytes; done += BOUNCE_BYTES) {
            long piece = Math.min(BOUNCE_BYTES, bytes - done);
            from.copyTo(fromOffset + done, ContiguousMemory.ADDRESSES, bounce, piece);
            move(false, offset + done, bounce, piece);
        }
    }

    @Override
    public boolean hasGaps() {
        return true;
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

    /** Returns true only for the same view of the same memory, so interleaved views such as columns never overlap. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean sharesOriginWith(Memory other) {
        return other instanceof NoncontiguousMemory that
                && item == that.item
                && extent == that.extent
                && base.sharesOriginWith(that.base)
                && base.position(origin) == that.base.position(that.origin);
    }

    private void move(boolean packs, long offset, long address, long bytes) {
        if (stridedRuns != null && ((offset | bytes) & (stridedRuns.runBytes() - 1)) == 0) {
            int shift = Long.numberOfTrailingZeros(stridedRuns.runBytes());
            base.moveRuns(
                    packs,
                    origin + stridedRuns.offset() + (offset >> shift) * stridedRuns.stride(),
                    stridedRuns.runBytes(),
                    stridedRuns.stride(),
                    bytes >> shift,
                    address);
        } else if (bytes > 0) {
            walk(packs, offset, address, bytes);
        }
    }

    private void walk(boolean packs, long offset, long address, long bytes) {
        Packer packer = PACKERS.get();
        packer.base = base;
        packer.packed = address;
        packer.packs = packs;
        try {
            whole.walk(origin, offset, bytes, packer);
        } finally {
            packer.base = ContiguousMemory.ADDRESSES;
        }
    }
}
