package jmpi.internal.profile;

import java.util.List;

/**
 * What a rank has recorded so far. Its time divides into computing, being in jmpi, and garbage collection.
 *
 * @param startNs on the job's clock, as are the spans' starts
 * @param waitNs the part of the time in jmpi in which nothing moved
 * @param shortestSpanNs shorter calls are left out of the spans
 */
public record RankProfile(
        long startNs,
        long computeNs,
        long mpiNs,
        long waitNs,
        long gcNs,
        List<Total> totals,
        List<Sample> samples,
        List<Span> spans,
        long shortestSpanNs,
        Traffic traffic) {
    /** All calls of one name, counted exactly. */
    public record Total(String call, long count, long ns, long waitNs) {}

    /**
     * The estimated times of one source line.
     *
     * @param sender the rank whose message its receives waited for, or -1
     * @param sends whether the call sent a message of the program's
     * @param computeNs between the last call and this one
     */
    public record Sample(
            CallSite site, int sender, boolean sends, long callNs, long waitNs, long computeNs, long gcNs) {
        Sample plus(Sample other) {
            return new Sample(
                    site,
                    sender,
                    sends,
                    callNs + other.callNs,
                    waitNs + other.waitNs,
                    computeNs + other.computeNs,
                    gcNs + other.gcNs);
        }
    }

    /** One call, with its line if it was sampled, and the rank that it last waited for or -1. */
    public record Span(String call, String line, long thread, long startNs, long ns, int peer) {}

    /**
     * What a rank has sent.
     *
     * @param bytesTo by group of {@link TrafficCounter#groupRanks} ranks
     * @param messages by length: entry n counts those of n significant bits
     * @param collectives the blocking ones, by length in the same way
     */
    public record Traffic(
            List<Long> bytesTo, List<Long> messages, List<Long> collectives, long remoteBytes, long longArrayBytes) {}

    public long elapsedNs() {
        return computeNs + mpiNs + gcNs;
    }
}
