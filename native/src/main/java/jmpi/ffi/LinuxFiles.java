package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.URLDecoder;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The calls on files that the JDK lacks. Only {@link #supports} and {@link #fileSystemOf} take any path. */
public final class LinuxFiles {
    public enum FileSystemType {
        NFS,
        LUSTRE,
        OTHER,
        /** The path names nothing. */
        UNKNOWN
    }

    /** What the server says of a file now. */
    public record Status(long inode, long bytes) {}

    /** Linked on first use, since other systems lack some. */
    private static final class Calls {
        static final Libc OPEN = new Libc("open");
        static final Libc STATFS = new Libc("statfs");
        static final Libc SYSCALL = new Libc("syscall");
        static final Libc PREAD = new Libc("pread");
        static final Libc PWRITE = new Libc("pwrite");
        static final Libc FTRUNCATE = new Libc("ftruncate");
        static final Libc FSYNC = new Libc("fsync");
        static final Libc FCNTL = new Libc("fcntl");
        static final Libc GETXATTR = new Libc("getxattr");
        static final Libc SETXATTR = new Libc("setxattr");
        static final Libc REMOVEXATTR = new Libc("removexattr");
    }

    private static final String ARCHITECTURE = System.getProperty("os.arch");
    private static final boolean IS_SUPPORTED = System.getProperty("os.name").equals("Linux")
            && Arrays.asList("amd64", "aarch64", "riscv64").contains(ARCHITECTURE)
            && canLink();

    private static final long NFS_MAGIC = 0x6969;
    private static final long LUSTRE_MAGIC = 0x0BD00BD0;
    private static final int STATFS_BYTES = 128;

    private static final int O_RDONLY = 0;
    private static final int O_WRONLY = 1;
    private static final int O_RDWR = 2;
    private static final int O_DIRECT = ARCHITECTURE.equals("aarch64") ? 0x10000 : 0x4000;

    /** The C library has the function only from glibc 2.28. */
    private static final int SYS_STATX = ARCHITECTURE.equals("amd64") ? 332 : 291;

    private static final int AT_FDCWD = -100;
    private static final int AT_EMPTY_PATH = 0x1000;
    private static final int AT_STATX_FORCE_SYNC = 0x2000;
    private static final int STATX_BASIC_STATS = 0x7FF;
    private static final int STATX_BYTES = 256;
    private static final int STATX_INODE = 32;
    private static final int STATX_SIZE = 40;

    private static final int F_OFD_GETLK = 36;
    private static final int F_OFD_SETLK = 37;
    private static final short F_WRLCK = 1;
    private static final int FLOCK_BYTES = 32;
    private static final int FLOCK_START = 8;
    private static final int FLOCK_LENGTH = 16;

    /** No data lies there, so the lock hinders no access even where locks are mandatory. */
    private static final long LOCKED_BYTE = 1L << 62;

    private static final int MAX_ATTRIBUTE_BYTES = 64 << 10;

    private LinuxFiles() {}

    public static boolean supports(Path path) {
        return IS_SUPPORTED && path.getFileSystem().equals(FileSystems.getDefault());
    }

    public static FileSystemType fileSystemOf(Path path) {
        if (!supports(path)) {
            return FileSystemType.OTHER;
        }
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment statfs = arena.allocate(STATFS_BYTES, Long.BYTES);
            Calls.STATFS.callInt(nameOf(path, arena), statfs.address());
            long magic = statfs.get(JAVA_LONG, 0);
            if (magic == NFS_MAGIC) {
                return FileSystemType.NFS;
            }
            return magic == LUSTRE_MAGIC ? FileSystemType.LUSTRE : FileSystemType.OTHER;
        } catch (IOException e) {
            return FileSystemType.UNKNOWN;
        }
    }

    /** Opens an existing file with {@code O_DIRECT}, for which the JDK demands aligned accesses and NFS does not. */
    public static Descriptor openUncached(Path path, boolean reads, boolean writes) throws IOException {
        int access = writes ? O_WRONLY : O_RDONLY;
        return open(path, (reads && writes ? O_RDWR : access) | O_DIRECT);
    }

    public static int read(Descriptor file, MemorySegment into, long position) throws IOException {
        return (int) Calls.PREAD.callLong(file.number(), into.address(), into.byteSize(), position);
    }

    public static int write(Descriptor file, MemorySegment from, long position) throws IOException {
        return (int) Calls.PWRITE.callLong(file.number(), from.address(), from.byteSize(), position);
    }

    public static void truncate(Descriptor file, long bytes) throws IOException {
        Calls.FTRUNCATE.callInt(file.number(), bytes);
    }

    public static void sync(Descriptor file) throws IOException {
        Calls.FSYNC.callInt(file.number());
    }

    public static Status statusOf(Descriptor file) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return statx(file.number(), arena.allocateFrom("").address(), AT_EMPTY_PATH, arena);
        }
    }

    /** Makes this host ask the server about a file or a folder, and drop what it has cached if that has changed. */
    public static void revalidate(Path path) {
        try (Arena arena = Arena.ofConfined()) {
            var _ = statx(AT_FDCWD, nameOf(path, arena), 0, arena);
        } catch (IOException missing) {
            // Whoever uses the path next finds that out.
        }
    }

    /**
     * Locks the file that a path names until the result is closed, or returns null if somebody else has. The lock
     * belongs to the descriptor, whereas the JDK's ends when the process closes any descriptor of the file. On a file
     * system without locks every caller succeeds.
     */
    public static @Nullable Descriptor tryLock(Path path) throws IOException {
        Descriptor file = open(path, O_RDWR);
        boolean isOwn = false;
        try {
            isOwn = (lock(file, F_OFD_SETLK) || !lock(file, F_OFD_GETLK)) && isStillNamed(file, path);
            return isOwn ? file : null;
        } finally {
            if (!isOwn) {
                file.close();
            }
        }
    }

    /** Returns an extended attribute, which is empty if the file or its file system has none of that name. */
    public static byte[] attribute(Path path, String name) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment value = arena.allocate(MAX_ATTRIBUTE_BYTES);
            long bytes = Calls.GETXATTR.callLong(
                    nameOf(path, arena), arena.allocateFrom(name).address(), value.address(), value.byteSize());
            return value.asSlice(0, bytes).toArray(JAVA_BYTE);
        } catch (IOException none) {
            return new byte[0];
        }
    }

    /** Sets an extended attribute, or removes it if the value is empty. */
    public static void setAttribute(Path path, String name, byte[] value) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long file = nameOf(path, arena);
            long key = arena.allocateFrom(name).address();
            if (value.length == 0) {
                Calls.REMOVEXATTR.callInt(file, key);
            } else {
                Calls.SETXATTR.callInt(
                        file, key, arena.allocateFrom(JAVA_BYTE, value).address(), value.length, 0);
            }
        }
    }

    /** Ranks that are threads also run where the C library cannot be called. */
    private static boolean canLink() {
        try {
            var _ = Calls.OPEN;
            return true;
        } catch (LinkageError e) {
            return false;
        }
    }

    private static Descriptor open(Path path, int flags) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            return new Descriptor(Calls.OPEN.callInt(nameOf(path, arena), flags | Descriptor.CLOSE_ON_EXEC));
        }
    }

    private static boolean isStillNamed(Descriptor file, Path path) throws IOException {
        return Files.isSameFile(Path.of("/proc/self/fd/" + file.number()), path);
    }

    private static boolean lock(Descriptor file, int command) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment flock = arena.allocate(FLOCK_BYTES, Long.BYTES);
            flock.set(JAVA_SHORT, 0, F_WRLCK);
            flock.set(JAVA_LONG, FLOCK_START, LOCKED_BYTE);
            flock.set(JAVA_LONG, FLOCK_LENGTH, 1);
            return (int) Calls.FCNTL.callUnchecked(file.number(), command, flock.address(), 0, 0) == 0;
        }
    }

    private static Status statx(int folder, long name, int flags, Arena arena) throws IOException {
        MemorySegment statx = arena.allocate(STATX_BYTES, Long.BYTES);
        Calls.SYSCALL.callInt(SYS_STATX, folder, name, flags | AT_STATX_FORCE_SYNC, STATX_BASIC_STATS, statx.address());
        return new Status(statx.get(JAVA_LONG, STATX_INODE), statx.get(JAVA_LONG, STATX_SIZE));
    }

    /** Beyond ASCII, only a path's URI has its exact bytes. */
    private static long nameOf(Path path, Arena arena) {
        String name = path.toString();
        if (!US_ASCII.newEncoder().canEncode(name)) {
            name = URLDecoder.decode(path.toUri().getRawPath().replace("+", "%2B"), ISO_8859_1);
        }
        return arena.allocateFrom(name, ISO_8859_1).address();
    }
}
