package jmpi.perf.tune;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.bench.Workload;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.internal.coll.select.Selector;
import jmpi.internal.coll.select.TunedChoice;
import jmpi.internal.startup.settings.TuningTable;

/** The ranks' side of {@code jmpi-bench tune}. All ranks see the same timings, and so take the same steps. */
public final class TuningJob {
    /** Marks the lines of output that are rows of the table. */
    static final String RESULT = "jmpi-tuning-row ";

    static final int MIN_LOG = 3;
    static final int MAX_LOG = 26;

    /** The most that the blocks for all ranks take together. */
    private static final long MAX_TOTAL_BYTES = 128 << 20;

    private static final double SECONDS_PER_TIMING = 0.002;

    /** The collectives that have a choice of algorithms, and the benchmark of each. */
    static final Map<Collective, String> BENCHMARKS = new EnumMap<>(Map.of(
            Collective.BARRIER, "Barrier",
            Collective.BCAST, "Bcast",
            Collective.GATHER, "Gather",
            Collective.SCATTER, "Scatter",
            Collective.ALLGATHER, "Allgather",
            Collective.ALLTOALL, "Alltoall",
            Collective.REDUCE, "Reduce",
            Collective.ALLREDUCE, "Allreduce",
            Collective.REDUCE_SCATTER, "Reduce_scatter_block"));

    private final TrialSelector selector = new TrialSelector();
    private final Mpi mpi = ScopedValue.where(Selector.SUBSTITUTE, selector).call(Mpi::init);
    private final Comm world = mpi.world();
    private final int hosts = countHosts();
    private final String buffer;
    private final long maxBytes;

    private TuningJob(String buffer, int maxLog) {
        this.buffer = buffer;
        this.maxBytes = Math.min(1L << maxLog, MAX_TOTAL_BYTES / world.size());
    }

    /** Takes the kind of buffer, the logarithm of the greatest length, the rounds, and the collectives. */
    public static void main(String[] args) {
        TuningJob job = new TuningJob(args[0], Integer.parseInt(args[1]));
        try (Mpi mpi = job.mpi) {
            if (job.world.size() == 1) {
                mpi.abort(2, "jmpi-bench tune needs at least two ranks");
            }
            Stream.of(args).skip(3).forEach(name -> job.tune(Collective.valueOf(name), Integer.parseInt(args[2])));
        }
    }

    private void tune(Collective collective, int rounds) {
        try (Workload shortest = workload(collective, 1 << MIN_LOG)) {
            shortest.warmUp(() -> {
                var _ = sweep(collective, 1);
            });
        }
        SortedMap<Long, AlgorithmTimings> timingsByLength = sweep(collective, rounds);
        if (world.rank() == 0) {
            report(collective, timingsByLength);
        }
        world.barrier();
    }

    private void report(Collective collective, SortedMap<Long, AlgorithmTimings> timingsByLength) {
        boolean hasLength = collective != Collective.BARRIER;
        List<TunedChoice> choices = new ArrayList<>();
        timingsByLength.forEach((bytes, timings) -> {
            System.err.println(collective.label() + (hasLength ? " " + bytes + " B: " : ": ") + timings.describe());
            if (!choices.isEmpty() && choices.getLast().algorithm().equals(timings.winner())) {
                choices.removeLast();
            }
            choices.add(choice(collective, hasLength ? bytes : TunedChoice.ANY_BYTES, timings.winner()));
        });
        new TuningTable(choices).rows().lines().forEach(row -> System.out.println(RESULT + row));
    }

    private SortedMap<Long, AlgorithmTimings> sweep(Collective collective, int rounds) {
        SortedMap<Long, AlgorithmTimings> timingsByLength = new TreeMap<>();
        long bytes = 1 << MIN_LOG;
        do {
            try (Workload workload = workload(collective, bytes)) {
                timingsByLength.put(bytes, timeAlgorithms(collective, workload, rounds));
            }
            bytes *= 2;
        } while (bytes <= maxBytes && collective != Collective.BARRIER);
        return timingsByLength;
    }

    private AlgorithmTimings timeAlgorithms(Collective collective, Workload workload, int rounds) {
        String usual = selector.algorithmOf(workload::call);
        int repetitions = Math.clamp((long) (SECONDS_PER_TIMING / workload.time(2)), 2, workload.repetitions() + 2);
        Map<String, double[]> seconds = new LinkedHashMap<>();
        for (int round = 0; round < rounds; round++) {
            for (String algorithm : SelectionTable.algorithmsOf(collective).keySet()) {
                selector.prefer(choice(collective, TunedChoice.ANY_BYTES, algorithm));
                // This call also moves the data into the caches where the algorithm keeps it.
                if (selector.algorithmOf(workload::call).equals(algorithm)) {
                    seconds.computeIfAbsent(algorithm, _ -> new double[rounds])[round] = workload.time(repetitions);
                }
            }
        }
        selector.preferNone();
        return new AlgorithmTimings(usual, seconds);
    }

    private Workload workload(Collective collective, long bytes) {
        return new Workload(mpi, world, requireNonNull(BENCHMARKS.get(collective)), bytes, buffer, true);
    }

    private TunedChoice choice(Collective collective, long maxBytes, String algorithm) {
        return new TunedChoice(collective, world.size(), hosts, maxBytes, algorithm);
    }

    private int countHosts() {
        try (Comm local = world.splitShared(0)) {
            return world.allReduce(local.rank() == 0 ? 1 : 0, Op.SUM);
        }
    }
}
