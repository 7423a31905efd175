package jmpi.internal.engine.profile;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.profile.RankProfile.Sample;

/**
 * Finds the source lines at which time is spent. Reading a stack takes microseconds, so it is read once for each
 * <em>quantum</em> of time in calls and of time between them. A call is thus sampled in proportion to its length, and a
 * long one always.
 */
final class SiteSampler {
    private static final long MIN_QUANTUM_NS = 1_000_000;
    private static final long MAX_QUANTUM_NS = 50_000_000;
    private static final int QUANTA_OF_RUN = 50;
    private static final int MAX_SITES = 2000;
    private static final CallSite OTHERS = new CallSite("other calls", "");

    private final List<GarbageCollectorMXBean> collectors = new ArrayList<>();
    private final Map<String, Sample> samples = new HashMap<>();
    private final long firstGcNs;
    private long quantumNs = MIN_QUANTUM_NS;
    private long sampledNs;
    private long callCreditNs;
    private long computeCreditNs;
    private long computeSinceSampleNs;
    private long seenGcNs;
    private long gcInCallsNs;

    SiteSampler() {
        for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
            // The concurrent collectors report their pauses apart from their cycles.
            if (!collector.getName().endsWith("Cycles")) {
                collectors.add(collector);
            }
        }
        firstGcNs = readGcNs();
    }

    /** Counts a call that has ended, and tells whether it is to be {@linkplain #sample sampled}. */
    boolean isDue(OpenCall call, long ns) {
        callCreditNs += ns;
        computeCreditNs += call.gapNs;
        computeSinceSampleNs += call.gapNs;
        return callCreditNs >= quantumNs || computeCreditNs >= quantumNs;
    }

    synchronized CallSite sample(OpenCall call, long ns) {
        long callNs = callCreditNs - callCreditNs % quantumNs;
        long computeNs = computeCreditNs - computeCreditNs % quantumNs;
        callCreditNs -= callNs;
        computeCreditNs -= computeNs;
        long gcNs = gcNs() - seenGcNs;
        // Charge collection time to the program, which does the allocating, up to the time spent between calls.
        long outsideNs = Math.min(gcNs, computeSinceSampleNs);
        seenGcNs += gcNs;
        gcInCallsNs += gcNs - outsideNs;
        computeSinceSampleNs = 0;
        sampledNs += callNs + computeNs;
        quantumNs = Math.clamp(sampledNs / QUANTA_OF_RUN, MIN_QUANTUM_NS, MAX_QUANTUM_NS);

        CallSite site = CallSite.of(new Throwable().getStackTrace());
        long waitNs = (long) ((double) callNs * call.waitNs / Math.max(1, ns));
        Sample sample =
                new Sample(site, call.sender(), call.sends, callNs, waitNs, Math.max(0, computeNs - outsideNs), gcNs);
        String key = site.call() + site.line() + sample.sender() + sample.sends();
        if (samples.size() >= MAX_SITES && !samples.containsKey(key)) {
            key = "";
            sample = new Sample(OTHERS, Ranks.ANY, false, 0, 0, 0, 0).plus(sample);
        }
        Sample earlier = samples.get(key);
        samples.put(key, earlier == null ? sample : earlier.plus(sample));
        return site;
    }

    long gcNs() {
        return readGcNs() - firstGcNs;
    }

    synchronized long gcInCallsNs() {
        return gcInCallsNs;
    }

    synchronized long unsampledGcNs() {
        return gcNs() - seenGcNs;
    }

    synchronized List<Sample> snapshot() {
        return new ArrayList<>(samples.values());
    }

    private long readGcNs() {
        long ms = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            ms += Math.max(0, collector.getCollectionTime());
        }
        return TimeUnit.MILLISECONDS.toNanos(ms);
    }
}
