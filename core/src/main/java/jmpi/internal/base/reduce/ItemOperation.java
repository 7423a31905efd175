package jmpi.internal.base.reduce;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.function.BiConsumer;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.datatype.TypeMap;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;

/**
 * A user's function on items of a derived type. It sees whole items, laid out as the type says, so an algorithm must
 * not cut its operands.
 *
 * @param type has a positive extent, and no data below an item's origin
 */
public record ItemOperation(TypeMap type, BiConsumer<MemorySegment, MemorySegment> function) implements Operation {
    private static final long RUN_BYTES = 64 << 10;

    void reduce(Memory left, long leftOffset, Memory right, long rightOffset, Memory out, long outOffset, long bytes) {
        long itemBytes = type.shape.size;
        long runItems = Math.max(1, RUN_BYTES / Math.max(itemBytes, type.extent));
        for (long done = 0; done < bytes; done += runItems * itemBytes) {
            long items = Math.min(runItems, (bytes - done) / itemBytes);
            long span = Math.max(items * type.extent, type.reach(items).end());
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment a = arena.allocate(span, RawMemory.CACHE_LINE_BYTES);
                MemorySegment b = arena.allocate(span, RawMemory.CACHE_LINE_BYTES);
                Memory result = type.view(ContiguousMemory.ADDRESSES, a.address(), items);
                Memory.copy(left, leftOffset + done, result, 0, items * itemBytes);
                Memory.copy(
                        right,
                        rightOffset + done,
                        type.view(ContiguousMemory.ADDRESSES, b.address(), items),
                        0,
                        items * itemBytes);
                function.accept(a, b.asReadOnly());
                Memory.copy(result, 0, out, outOffset + done, items * itemBytes);
            }
        }
    }
}
