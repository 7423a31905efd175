package jmpi.ffi;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** What {@code /proc/self/status} says of this process. It needs no C library. */
public final class ProcessStatus {
    private ProcessStatus() {}

    /** Returns a bit for each CPU on which the process may run. */
    public static BigInteger cpuMask() throws IOException {
        return new BigInteger(field("Cpus_allowed:").replace(",", ""), 16);
    }

    /** Returns a field that is an amount of memory, such as {@code VmSize:}. */
    public static long bytesOf(String name) throws IOException {
        return Long.parseLong(field(name).replace(" kB", "")) << 10;
    }

    /** Sandboxes that imitate the kernel leave some fields out; those read as 0. */
    private static String field(String name) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1)) {
            if (line.startsWith(name)) {
                return line.substring(name.length()).strip();
            }
        }
        return "0";
    }
}
