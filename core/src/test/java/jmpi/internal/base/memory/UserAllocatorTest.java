package jmpi.internal.base.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletableFuture;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.ffi.RawMemory;
import org.junit.jupiter.api.Test;

class UserAllocatorTest {
    private static final int LIMIT = 1 << 20;

    private final SharedHeap heap = MappedHeap.withLimit(LIMIT);
    private final UserAllocator allocator = new UserAllocator(heap);

    @Test
    void closingInvalidatesViewsAndFreesOnce() {
        UserAllocator.Lease lease = allocator.allocate(1024);
        lease.close();
        lease.close();
        allocator.reclaim();
        assertThat(heap.usedBytes()).isZero();
        assertThatThrownBy(() -> lease.segment().get(JAVA_BYTE, 0)).isInstanceOf(IllegalStateException.class);
    }

    @Test
    void aRetainedViewDefersTheFree() {
        UserAllocator.Lease lease = allocator.allocate(1024);
        lease.segment().set(JAVA_LONG, 8, 42);
        Memory view = ContiguousMemory.of(
                MemorySegment.ofBuffer(lease.segment().asByteBuffer().position(8)));
        view.retain();
        lease.close();
        allocator.reclaim();
        assertThat(heap.usedBytes()).isEqualTo(1024);
        assertThat(RawMemory.getLong(view.address(0))).isEqualTo(42);
        view.release();
        assertThat(heap.usedBytes()).isZero();
    }

    @Test
    void anotherThreadsCloseLeavesTheFreeToTheOwner() {
        UserAllocator.Lease lease = allocator.allocate(LIMIT);
        CompletableFuture.runAsync(lease::close).join();
        assertThat(heap.usedBytes()).isEqualTo(LIMIT);
        assertThat(allocator.allocate(LIMIT).segment().address())
                .isEqualTo(lease.segment().address());
    }

    @Test
    void droppedBlocksAreCollectedUnderPressure() {
        for (int i = 0; i < 5; i++) {
            assertThat(dirtyAndDrop()).isZero();
        }
    }

    @Test
    void aViewKeepsItsBlockThroughACollection() {
        ByteBuffer view = allocator.allocate(LIMIT).segment().asByteBuffer().put(0, (byte) 7);
        assertThatExceptionOfType(MpiException.class)
                .isThrownBy(() -> allocator.allocate(1))
                .withMessageContaining("JMPI_MAX_SHARED")
                .extracting(MpiException::reason)
                .isEqualTo(Reason.NO_MEMORY);
        assertThat(view.get(0)).isEqualTo((byte) 7);
    }

    /** Returns what the block held. */
    private long dirtyAndDrop() {
        MemorySegment block = allocator.allocate(LIMIT).segment();
        long found = block.get(JAVA_LONG, 0);
        block.set(JAVA_LONG, 0, -1);
        return found;
    }
}
