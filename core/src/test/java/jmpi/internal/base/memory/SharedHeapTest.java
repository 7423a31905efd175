package jmpi.internal.base.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class SharedHeapTest {
    private static final int LIMIT = 1 << 20;

    private record Block(long address, int bytes, byte mark) {}

    @Property(seed = "1", tries = 30)
    void blocksAreZeroedAlignedApartAndWithinTheLimit(@ForAll Random random) {
        SharedHeap heap = MappedHeap.withLimit(LIMIT);
        List<Block> blocks = new ArrayList<>();
        for (int step = 1; step < 256; step++) {
            if (!blocks.isEmpty() && random.nextInt(3) == 0) {
                free(heap, blocks.remove(random.nextInt(blocks.size())));
                continue;
            }
            int bytes = random.nextInt(random.nextBoolean() ? 300 : 150_000);
            long address = heap.allocate(bytes);
            if (address == SharedHeap.FULL) {
                assertThat(heap.usedBytes() + bytes + SharedFiles.PAGE_BYTES).isGreaterThan(LIMIT);
                continue;
            }
            assertThat(address % RawMemory.PADDING_BYTES).isZero();
            assertHolds(new Block(address, bytes, (byte) 0));
            RawMemory.ALL.asSlice(address, bytes).fill((byte) step);
            blocks.add(new Block(address, bytes, (byte) step));
            assertThat(heap.usedBytes())
                    .isBetween(blocks.stream().mapToLong(Block::bytes).sum(), (long) LIMIT);
        }
        blocks.forEach(block -> free(heap, block));
        assertThat(heap.usedBytes()).isZero();
        assertHolds(new Block(heap.allocate(LIMIT), LIMIT, (byte) 0));
    }

    @Test
    void theLimitIsExact() {
        SharedHeap heap = MappedHeap.withLimit(LIMIT);
        assertThat(heap.allocate(Long.MAX_VALUE)).isEqualTo(SharedHeap.FULL);
        assertThat(heap.allocate(LIMIT + 1)).isEqualTo(SharedHeap.FULL);
        assertThat(heap.allocate(LIMIT)).isNotEqualTo(SharedHeap.FULL);
        assertThat(heap.allocate(0)).isEqualTo(SharedHeap.FULL);
    }

    private static void free(SharedHeap heap, Block block) {
        assertHolds(block);
        heap.free(block.address, block.bytes);
    }

    private static void assertHolds(Block block) {
        assertThat(block.address).isNotEqualTo(SharedHeap.FULL);
        MemorySegment expected = MemorySegment.ofArray(new byte[block.bytes]).fill(block.mark);
        assertThat(RawMemory.ALL.asSlice(block.address, block.bytes).mismatch(expected))
                .as("first wrong byte of %s", block)
                .isEqualTo(-1);
    }
}
