package jmpi.ffi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** The limits and the environment of this process, as C code sees them. */
public final class ThisProcess {
    private static final Libc GETRLIMIT = new Libc("getrlimit");
    private static final Libc SETENV = new Libc("setenv");
    private static final int RLIMIT_MEMLOCK = 8;

    private ThisProcess() {}

    /** Returns {@code ulimit -l} in bytes, with {@link Long#MAX_VALUE} for unlimited. */
    public static long lockLimitBytes() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment limits = arena.allocate(JAVA_LONG, 2);
            GETRLIMIT.callInt(RLIMIT_MEMLOCK, limits.address());
            long soft = limits.get(JAVA_LONG, 0);
            return soft < 0 ? Long.MAX_VALUE : soft;
        }
    }

    /** Returns how much the kernel has pinned for devices. */
    public static long pinnedBytes() throws IOException {
        return Long.parseLong(status("VmPin:").replace(" kB", "")) << 10;
    }

    /** Returns a bit for each CPU on which the process may run. */
    public static BigInteger cpuMask() throws IOException {
        return new BigInteger(status("Cpus_allowed:").replace(",", ""), 16);
    }

    /** Sets a variable for native libraries, unless the user has. {@link System#getenv} does not see it. */
    public static void setDefault(String name, String value) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            SETENV.callInt(
                    arena.allocateFrom(name).address(),
                    arena.allocateFrom(value).address(),
                    0);
        }
    }

    /** Sandboxes that imitate the kernel leave some fields out; those read as 0. */
    private static String status(String field) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
            if (line.startsWith(field)) {
                return line.substring(field.length()).strip();
            }
        }
        return "0";
    }
}
