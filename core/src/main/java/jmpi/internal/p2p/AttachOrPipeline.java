package jmpi.internal.p2p;

/**
 * A receiver's choice between the two ways in which a peer's long message can come from native memory outside the
 * shared heap.
 *
 * <p>The kernel copies once, but pins each page first, and on some processors its copy loop is several times slower
 * than the JVM's. So the receiver times both ways, and takes the faster. Short jobs only ever use the kernel.
 */
final class AttachOrPipeline {
    /** By then a slow kernel has cost about as much as compiling the other way will. */
    private static final long BYTES_BEFORE_TRIALS = 256 << 20;

    private static final int MESSAGES_PER_TRIAL = 16;

    /** A time can only be too long, by a late peer or an interrupt, so an estimate falls at once and rises slowly. */
    private static final double MAX_RISE = 1.25;

    /** Nanoseconds a byte, for each power of two of the length; 0 until measured. */
    private final double[] byKernel = new double[Long.SIZE];

    private final double[] byPipeline = new double[Long.SIZE];
    private final int[] messages = new int[Long.SIZE];
    private long totalBytes;

    /** Chooses for the next message. */
    boolean usesKernel(long bytes) {
        totalBytes += bytes;
        if (totalBytes < BYTES_BEFORE_TRIALS) {
            return true;
        }
        int size = Long.numberOfLeadingZeros(bytes);
        return (byKernel[size] <= byPipeline[size]) != (++messages[size] % MESSAGES_PER_TRIAL == 0);
    }

    void record(boolean usedKernel, long bytes, long ns) {
        double[] estimates = usedKernel ? byKernel : byPipeline;
        int size = Long.numberOfLeadingZeros(bytes);
        double measured = (double) ns / bytes;
        estimates[size] = estimates[size] == 0 ? measured : Math.min(measured, MAX_RISE * estimates[size]);
    }
}
