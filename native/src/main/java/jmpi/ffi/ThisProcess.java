package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** The limits and the environment of this process, as C code sees them. */
public final class ThisProcess {
    private static final Libc GETRLIMIT = new Libc("getrlimit");
    private static final Libc EVENTFD = new Libc("eventfd");
    private static final Libc CLOSE = new Libc("close");
    private static final Libc KILL = new Libc("kill");
    private static final Libc SETENV = new Libc("setenv");
    private static final int RLIMIT_FSIZE = 1;
    private static final int RLIMIT_AS = 9;
    private static final int RLIMIT_NOFILE = 7;
    private static final int RLIMIT_MEMLOCK = 8;

    private ThisProcess() {}

    /** Returns {@code ulimit -l} in bytes, with {@link Long#MAX_VALUE} for unlimited. */
    public static long lockLimitBytes() {
        return softLimit(RLIMIT_MEMLOCK);
    }

    /** Returns {@code ulimit -f} in bytes, with {@link Long#MAX_VALUE} for unlimited. */
    public static long fileSizeLimitBytes() {
        return softLimit(RLIMIT_FSIZE);
    }

    /** Returns {@code ulimit -v} in bytes, with {@link Long#MAX_VALUE} for unlimited. */
    public static long addressSpaceLimitBytes() {
        return softLimit(RLIMIT_AS);
    }

    /** Returns how much more {@code ulimit -v} lets the process map. */
    public static long freeAddressSpaceBytes() throws IOException {
        long limit = addressSpaceLimitBytes();
        return limit == Long.MAX_VALUE ? limit : limit - ProcessStatus.bytesOf("VmSize:");
    }

    /** Returns a failure's message, with the limit of this process that caused it and the remedy, if there is one. */
    public static String explain(Throwable failure) {
        String message = String.valueOf(failure instanceof IOException ? failure.getMessage() : failure);
        String limit = null;
        if (message.contains("Too many open files")) {
            limit = "ulimit -n is " + openFileLimit();
        } else if (message.contains("File too large") && fileSizeLimitBytes() != Long.MAX_VALUE) {
            limit = "ulimit -f is " + (fileSizeLimitBytes() >> 10)
                    + " KiB, and also bounds the shared memory that each rank makes";
        } else if (addressSpaceLimitBytes() != Long.MAX_VALUE
                && message.matches("(?s).*(allocate memory|native thread).*")) {
            limit = "ulimit -v is " + (addressSpaceLimitBytes() >> 10)
                    + " KiB, and each rank maps the shared heaps (JMPI_MAX_SHARED) of all on its host";
        }
        return limit == null
                ? message
                : message + "; " + limit + ": raise it, in the shell or in /etc/security/limits.conf";
    }

    /** Returns {@code ulimit -n}. */
    public static long openFileLimit() {
        return softLimit(RLIMIT_NOFILE);
    }

    /** Tells whether the process could open this many more files or sockets now. */
    public static boolean canOpen(int descriptors) {
        int[] opened = new int[descriptors];
        int count = 0;
        while (count < descriptors
                && (opened[count] = (int) EVENTFD.callUnchecked(0, Descriptor.CLOSE_ON_EXEC, 0, 0, 0)) >= 0) {
            count++;
        }
        for (int i = 0; i < count; i++) {
            CLOSE.callUnchecked(opened[i], 0, 0, 0, 0);
        }
        return count == descriptors;
    }

    private static long softLimit(int resource) {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            GETRLIMIT.callUnchecked(resource, limits.address(), 0, 0, 0);
            long soft = limits.get(JAVA_LONG, 0);
            return soft < 0 ? Long.MAX_VALUE : soft;
        }
    }

    /** Returns how much the kernel has pinned for devices. */
    public static long pinnedBytes() throws IOException {
        return ProcessStatus.bytesOf("VmPin:");
    }

    /** Sends a signal to another process, if that is still there. */
    public static void signal(long pid, int number) {
        KILL.callUnchecked(pid, number, 0, 0, 0);
    }

    /** Sets a variable for native libraries, over any value that it has. {@link System#getenv} does not see it. */
    public static void setVariable(String name, String value) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            SETENV.callInt(
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    1);
        }
    }
}
