package jmpi.ffi;

import java.lang.foreign.MemorySegment;

/** The C library's allocator. Unlike an arena, it clears nothing, and any thread can free a block at no cost. */
public final class CHeap {
    private static final Libc MALLOC = new Libc("malloc");
    private static final Libc FREE = new Libc("free");

    private CHeap() {}

    public static MemorySegment allocate(long bytes) {
        long address = MALLOC.callWithoutGarbage(Math.max(1, bytes), 0, 0, 0, 0);
        if (address == 0) {
            throw new OutOfMemoryError("cannot allocate " + bytes + " bytes of native memory");
        }
        return RawMemory.ALL.asSlice(address, bytes);
    }

    public static void free(MemorySegment block) {
        FREE.callWithoutGarbage(block.address(), 0, 0, 0, 0);
    }
}
