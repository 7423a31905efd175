package jmpi.ffi;

/** Sleeps on, and wakes, a 32-bit word that several processes map. */
public final class Futex {
    /** Bytes that a sleeper needs for the kernel's {@code timespec}. */
    public static final int TIMEOUT_BYTES = 2 * Long.BYTES;

    private static final Libc SYSCALL = new Libc("syscall");
    private static final long SYS_FUTEX = syscallNumber(System.getProperty("os.arch"));
    private static final int FUTEX_WAIT = 0;
    private static final int FUTEX_WAKE = 1;
    private static final long NANOS_PER_SECOND = 1_000_000_000;

    private Futex() {}

    /**
     * Sleeps while the word holds {@code expected}, for at most {@code timeoutNs}. It may return early for no reason.
     *
     * @param timespec the address of {@link #TIMEOUT_BYTES} that only the caller uses
     */
    public static void await(long address, int expected, long timeoutNs, long timespec) {
        RawMemory.putLong(timespec, timeoutNs / NANOS_PER_SECOND);
        RawMemory.putLong(timespec + Long.BYTES, timeoutNs % NANOS_PER_SECOND);
        SYSCALL.callWithoutGarbage(SYS_FUTEX, address, FUTEX_WAIT, expected, timespec);
    }

    public static void wakeOne(long address) {
        SYSCALL.callWithoutGarbage(SYS_FUTEX, address, FUTEX_WAKE, 1, 0);
    }

    private static long syscallNumber(String architecture) {
        return switch (architecture) {
            case "amd64" -> 202;
            case "aarch64", "riscv64" -> 98;
            default -> throw new UnsupportedOperationException("jmpi does not run on " + architecture);
        };
    }
}
