package jmpi.internal.transport.spi;

import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Keeps the transfers of the process's C MPI going while a rank waits in jmpi. */
public final class ForeignProgress {
    /** Polls the C MPI, and returns how long it may be left alone. */
    private static volatile @Nullable LongSupplier poller;

    private ForeignProgress() {}

    public static void setPoller(@Nullable LongSupplier newPoller) {
        poller = newPoller;
    }

    /** Returns how long the caller may sleep. */
    public static long poll() {
        return poller instanceof LongSupplier known ? known.getAsLong() : Long.MAX_VALUE;
    }
}
