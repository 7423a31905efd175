package jmpi.internal.base.datatype;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.ElementwiseMemory;

/** The sequence of elements that a type repeats, without their places. Offsets are those of its packed stream. */
sealed interface TypeSignature extends ElementwiseMemory.Elements {
    /** Returns how many elements fill the start of a packed stream, or -1 if it ends inside one. */
    long elementsIn(long streamBytes);

    /** Tells whether any element is a padded pair. jmpi moves the padding as data, but {@code external32} has none. */
    boolean hasPadding();

    /** Tells whether the two are known to be the same sequence. */
    @SuppressWarnings("ReferenceEquality")
    default boolean isSameAs(TypeSignature other) {
        return this == other
                || (this instanceof Uniform one && other instanceof Uniform two && one.element == two.element);
    }

    /** One element. */
    record Uniform(Element element) implements TypeSignature {
        @Override
        public long elementsIn(long streamBytes) {
            return streamBytes % element.bytes == 0 ? streamBytes / element.bytes : -1;
        }

        @Override
        public boolean hasPadding() {
            return element.value().bytes != element.index().bytes;
        }

        @Override
        public long startOf(long offset) {
            return offset - offset % element.bytes;
        }

        @Override
        public long endOf(long offset) {
            return startOf(offset) + element.bytes;
        }

        @Override
        public void swapBytes(long address, long offset, long length) {
            if (element.value().bytes > 1) {
                ValueLayout number = MemoryLayouts.valueOf(element.value()).withByteAlignment(1);
                MemorySegment.copy(
                        RawMemory.ALL,
                        number.withOrder(ByteOrder.LITTLE_ENDIAN),
                        address,
                        RawMemory.ALL,
                        number.withOrder(ByteOrder.BIG_ENDIAN),
                        address,
                        length / number.byteSize());
            }
        }
    }

    /** The elements of blocks that differ in type. */
    final class Mixed implements TypeSignature {
        private static final int BLOCKS_PER_INDEX_ENTRY = 32;

        private final TypeBlocks blocks;
        private final long bytes;
        private final long elements;
        private final boolean hasPadding;

        // A sparse index: the bytes and elements that precede every BLOCKS_PER_INDEX_ENTRY-th block.
        private final long[] bytesBefore;
        private final long[] elementsBefore;

        Mixed(TypeBlocks blocks) {
            this.blocks = blocks;
            this.bytesBefore = new long[Math.ceilDiv(blocks.count(), BLOCKS_PER_INDEX_ENTRY)];
            this.elementsBefore = new long[bytesBefore.length];
            long bytesSoFar = 0;
            long elementsSoFar = 0;
            boolean anyHasPadding = false;
            for (int block = 0; block < blocks.count(); block++) {
                if (block % BLOCKS_PER_INDEX_ENTRY == 0) {
                    bytesBefore[block / BLOCKS_PER_INDEX_ENTRY] = bytesSoFar;
                    elementsBefore[block / BLOCKS_PER_INDEX_ENTRY] = elementsSoFar;
                }
                bytesSoFar += blocks.dataBytes(block);
                elementsSoFar += of(block).elementsIn(blocks.dataBytes(block));
                anyHasPadding |= blocks.dataBytes(block) > 0 && of(block).hasPadding();
            }
            this.bytes = bytesSoFar;
            this.elements = elementsSoFar;
            this.hasPadding = anyHasPadding;
        }

        @Override
        public long elementsIn(long streamBytes) {
            int entry = entryAt(streamBytes % bytes);
            long count = streamBytes / bytes * elements + elementsBefore[entry];
            long left = streamBytes % bytes - bytesBefore[entry];
            for (int block = entry * BLOCKS_PER_INDEX_ENTRY; left > 0; block++) {
                long piece = Math.min(left, blocks.dataBytes(block));
                long inside = of(block).elementsIn(piece);
                if (inside < 0) {
                    return -1;
                }
                count += inside;
                left -= piece;
            }
            return count;
        }

        @Override
        public boolean hasPadding() {
            return hasPadding;
        }

        @Override
        public long startOf(long offset) {
            return boundary(offset, false);
        }

        @Override
        public long endOf(long offset) {
            return boundary(offset, true);
        }

        @Override
        public void swapBytes(long address, long offset, long length) {
            int entry = entryAt(offset % bytes);
            long start = offset - offset % bytes + bytesBefore[entry];
            for (int block = entry * BLOCKS_PER_INDEX_ENTRY;
                    start < offset + length;
                    block = (block + 1) % blocks.count()) {
                long from = Math.max(offset, start);
                long to = Math.min(offset + length, start + blocks.dataBytes(block));
                if (from < to) {
                    of(block).swapBytes(address + from - offset, from - start, to - from);
                }
                start += blocks.dataBytes(block);
            }
        }

        private long boundary(long offset, boolean isEnd) {
            int entry = entryAt(offset % bytes);
            long start = offset - offset % bytes + bytesBefore[entry];
            int block = entry * BLOCKS_PER_INDEX_ENTRY;
            while (offset >= start + blocks.dataBytes(block)) {
                start += blocks.dataBytes(block++);
            }
            return start + (isEnd ? of(block).endOf(offset - start) : of(block).startOf(offset - start));
        }

        /** Returns the last entry of the index that starts at or before an offset. Empty blocks make some equal. */
        private int entryAt(long offset) {
            int low = 0;
            for (int high = bytesBefore.length; high - low > 1; ) {
                int middle = (low + high) >>> 1;
                if (bytesBefore[middle] <= offset) {
                    low = middle;
                } else {
                    high = middle;
                }
            }
            return low;
        }

        private TypeSignature of(int block) {
            return blocks.item(block).signature;
        }
    }
}
