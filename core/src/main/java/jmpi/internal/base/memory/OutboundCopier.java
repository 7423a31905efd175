package jmpi.internal.base.memory;

import java.lang.invoke.VarHandle;
import jmpi.ffi.StreamingStores;

/**
 * Copies into shared memory that another core will read. Where the two cores share a cache, plain stores are fastest.
 * Where they do not, each plain store waits for its line to come from the reader's cache, and {@link StreamingStores}
 * take half as long.
 *
 * <p>A virtual machine hides which is the case, and may move its cores at any time. So now and then one copy is timed
 * each way.
 */
public final class OutboundCopier {
    /** Below this length, the fence after streaming stores costs more than they save. */
    public static final long MIN_BYTES = 4096;

    /** That fence still weighs on copies below this length, so they are judged apart. */
    private static final long MIN_LONG_BYTES = 16 << 10;

    private static final long PART_BYTES = 32 << 10;

    /** Plain stores that take longer than this are probably waiting for another core's cache. */
    private static final double SLOW_NS_PER_BYTE = 0.11;

    /**
     * Linking and compiling the streaming loop takes about this long, so it waits until slow copies have taken as much.
     */
    private static final long SLOW_NS_BEFORE_STREAMING = 30_000_000;

    /** The reader then finds the data in memory and not in a cache, so streaming must win by this factor. */
    private static final double MARGIN = 1.3;

    private static final int COPIES_PER_TRIAL = 64;
    private static final int QUESTIONS_PER_TRIAL = 16;
    private static final int MAX_VOTES = 2;

    /** What is known about copies of some lengths. */
    private static final class Timings {
        int copies;
        double plainNsPerByte;

        /** Positive while streaming has lately won. One trial that was interrupted does not change the sign. */
        int votes = 1 - MAX_VOTES;

        /** How many trials in a row have found plain stores slow. */
        int slowTrials;
    }

    private final Timings ofShort = new Timings();
    private final Timings ofLong = new Timings();
    private long slowNs;
    private int questions;
    private final boolean mayStream;

    /** @param mayStream whether it may load {@link StreamingStores}, which calls the C library */
    public OutboundCopier(boolean mayStream) {
        this.mayStream = mayStream;
    }

    /**
     * Copies to an address.
     *
     * @throws IllegalStateException if the source's memory was closed
     */
    public void copy(Memory from, long offset, long address, long bytes) {
        if (bytes >= MIN_BYTES && mayStream && from instanceof ContiguousMemory source && !source.isMappedFile()) {
            for (long done = 0; done < bytes; ) {
                long part = bytes - done < 2 * PART_BYTES ? bytes - done : PART_BYTES;
                copyPart(source, offset + done, address + done, part);
                done += part;
            }
        } else {
            Memory.copy(from, offset, ContiguousMemory.ADDRESSES, address, bytes);
        }
    }

    /**
     * Tells whether rewritten data should rather go through this copier than be read by the other core. Now and then it
     * says so only to get copies to time.
     */
    public boolean beatsReading(long bytes) {
        return mayStream && (timingsFor(bytes).votes > 0 || ++questions % QUESTIONS_PER_TRIAL == 0);
    }

    private Timings timingsFor(long bytes) {
        Timings timings = bytes < MIN_LONG_BYTES ? ofShort : ofLong;
        slowNs += timings.slowTrials > 1 ? (long) (SLOW_NS_PER_BYTE * bytes) : 0;
        return timings;
    }

    private void copyPart(ContiguousMemory source, long offset, long address, long bytes) {
        Timings timings = timingsFor(bytes);
        int turn = timings.copies++ & (COPIES_PER_TRIAL - 1);
        if (turn == 0) {
            timings.plainNsPerByte = timeCopy(false, source, offset, address, bytes);
            timings.slowTrials = timings.plainNsPerByte > SLOW_NS_PER_BYTE ? timings.slowTrials + 1 : 0;
        } else if (turn == 1 && slowNs >= SLOW_NS_BEFORE_STREAMING && StreamingStores.areAvailable()) {
            double streaming = timeCopy(true, source, offset, address, bytes);
            // The streaming loop gets compiled only if it is used, so until then it has the benefit of the doubt.
            boolean wins = StreamingStores.areCompiled()
                    ? MARGIN * streaming < timings.plainNsPerByte
                    : timings.slowTrials > 0;
            timings.votes = Math.clamp(timings.votes + (wins ? 1 : -1), 1 - MAX_VOTES, MAX_VOTES);
        } else {
            copyBy(timings.votes > 0, source, offset, address, bytes);
        }
    }

    private static double timeCopy(boolean streams, ContiguousMemory source, long offset, long address, long bytes) {
        long startNs = System.nanoTime();
        copyBy(streams, source, offset, address, bytes);
        VarHandle.fullFence();
        return (double) (System.nanoTime() - startNs) / bytes;
    }

    private static void copyBy(boolean streams, ContiguousMemory source, long offset, long address, long bytes) {
        if (streams) {
            source.streamTo(offset, address, bytes);
        } else {
            source.copyTo(offset, ContiguousMemory.ADDRESSES, address, bytes);
        }
    }
}
