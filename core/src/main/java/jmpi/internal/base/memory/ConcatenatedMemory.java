package jmpi.internal.base.memory;

import java.util.Arrays;
import java.util.stream.Stream;

/** Ranges of other memories, read as if they lay end to end. */
public final class ConcatenatedMemory extends Memory {
    private final Memory[] parts;

    /** Where each range starts in its part, and where it ends in this memory. */
    private final long[] offsets;

    private final long[] ends;

    private final long anyEndBits;

    /** No range is empty. */
    public ConcatenatedMemory(Memory[] parts, long[] offsets, long[] ends) {
        super(parts);
        this.parts = parts;
        this.offsets = offsets;
        this.ends = ends;
        this.anyEndBits = Arrays.stream(ends).reduce(0, (bits, end) -> bits | end);
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        long done = 0;
        for (int part = partAt(offset); done < bytes; part++) {
            long piece = Math.min(bytes - done, ends[part] - offset - done);
            copy(parts[part], offsetIn(part, offset + done), to, toOffset + done, piece);
            done += piece;
        }
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        long done = 0;
        for (int part = partAt(offset); done < bytes; part++) {
            long piece = Math.min(bytes - done, ends[part] - offset - done);
            copy(from, fromOffset + done, parts[part], offsetIn(part, offset + done), piece);
            done += piece;
        }
    }

    /** Returns the part in which a byte lies. */
    public int partAt(long offset) {
        int found = Arrays.binarySearch(ends, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** Tells whether no element of this type has bytes in two parts, as one may in a view of bytes. */
    public boolean isCutOnlyBetween(Element element) {
        return (anyEndBits & (element.bytes - 1)) == 0;
    }

    public Memory part(int part) {
        return parts[part];
    }

    public long endOf(int part) {
        return ends[part];
    }

    /** Returns where a byte lies in its part. */
    public long offsetIn(int part, long offset) {
        return offsets[part] + offset - (part == 0 ? 0 : ends[part - 1]);
    }

    @Override
    public boolean hasGaps() {
        return Stream.of(parts).anyMatch(Memory::hasGaps);
    }

    /** Returns true only for a concatenation of the same ranges in the same order. */
    @Override
    public boolean sharesOriginWith(Memory other) {
        if (!(other instanceof ConcatenatedMemory that) || !Arrays.equals(ends, that.ends)) {
            return false;
        }
        for (int i = 0; i < parts.length && !equals(other); i++) {
            if (!parts[i].sharesOriginWith(that.parts[i])
                    || parts[i].position(offsets[i]) != that.parts[i].position(that.offsets[i])) {
                return false;
            }
        }
        return true;
    }

    @Override
    public void retain() {
        for (int i = 0; guardedParts != null && i < guardedParts.length; i++) {
            guardedParts[i].retain();
        }
    }

    @Override
    public void countCopiers(int change) {
        for (int i = 0; guardedParts != null && i < guardedParts.length; i++) {
            guardedParts[i].countCopiers(change);
        }
    }

    @Override
    public void release() {
        for (int i = 0; guardedParts != null && i < guardedParts.length; i++) {
            guardedParts[i].release();
        }
    }
}
