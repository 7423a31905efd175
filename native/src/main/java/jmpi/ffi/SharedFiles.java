package jmpi.ffi;

import java.io.IOException;
import java.lang.foreign.Arena;

/** Sparse in-memory files with no name on disk, and their mappings. */
public final class SharedFiles {
    public static final long PAGE_BYTES = (int) new Libc("getpagesize").callUnchecked(0, 0, 0, 0, 0);

    private static final Libc MEMFD_CREATE = new Libc("memfd_create");
    private static final Libc FTRUNCATE = new Libc("ftruncate");

    private static final Libc MMAP = new Libc("mmap");
    private static final Libc MUNMAP = new Libc("munmap");
    private static final Libc MADVISE = new Libc("madvise");
    private static final int MFD_CLOEXEC = 1;

    private static final int PROT_READ_WRITE = 3;
    private static final int MAP_SHARED = 1;
    private static final int MADV_REMOVE = 9;
    private static final int MADV_DONTDUMP = 16;

    private SharedFiles() {}

    /** Creates a file of zeros, which other processes open as {@code /proc/PID/fd/NUMBER}. */
    public static Descriptor create(String label, long bytes) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            int number = MEMFD_CREATE.callInt(arena.allocateFrom(label).address(), MFD_CLOEXEC);
            FTRUNCATE.callInt(number, bytes);
            return new Descriptor(number);
        }
    }

    /** Maps a file and returns its address. */
    public static long map(String path, long bytes) throws IOException {
        try (Descriptor file = Descriptor.open(path, 0)) {
            long address = MMAP.callLong(0, bytes, PROT_READ_WRITE, MAP_SHARED, file.number(), 0);
            // A core dump would commit every page of the sparse file in order to write it out.
            MADVISE.callUnchecked(address, bytes, MADV_DONTDUMP, 0, 0);
            return address;
        }
    }

    public static void unmap(long address, long bytes) throws IOException {
        MUNMAP.callInt(address, bytes);
    }

    /** Gives whole pages back to the system; they read as zeros afterwards. */
    public static void discard(long address, long bytes) throws IOException {
        // QEMU's user mode reports success and does nothing, which only a changed byte can show.
        RawMemory.putByte(address, (byte) 1);
        MADVISE.callInt(address, bytes, MADV_REMOVE);
        if (RawMemory.getByte(address) != 0) {
            RawMemory.zero(address, bytes);
        }
    }
}
