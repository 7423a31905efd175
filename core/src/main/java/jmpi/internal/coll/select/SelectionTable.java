package jmpi.internal.coll.select;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.Collective.ALLGATHER;
import static jmpi.internal.coll.Collective.ALLREDUCE;
import static jmpi.internal.coll.Collective.ALLTOALL;
import static jmpi.internal.coll.Collective.ALLTOALLV;
import static jmpi.internal.coll.Collective.BARRIER;
import static jmpi.internal.coll.Collective.BCAST;
import static jmpi.internal.coll.Collective.EXSCAN;
import static jmpi.internal.coll.Collective.GATHER;
import static jmpi.internal.coll.Collective.REDUCE;
import static jmpi.internal.coll.Collective.REDUCE_SCATTER;
import static jmpi.internal.coll.Collective.SCAN;
import static jmpi.internal.coll.Collective.SCATTER;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jmpi.internal.base.reduce.ItemOperation;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.algorithm.BinomialBcast;
import jmpi.internal.coll.algorithm.BinomialGather;
import jmpi.internal.coll.algorithm.BinomialReduce;
import jmpi.internal.coll.algorithm.BinomialScatter;
import jmpi.internal.coll.algorithm.BruckAllgather;
import jmpi.internal.coll.algorithm.BruckAlltoall;
import jmpi.internal.coll.algorithm.DisseminationBarrier;
import jmpi.internal.coll.algorithm.LinearGather;
import jmpi.internal.coll.algorithm.LinearScatter;
import jmpi.internal.coll.algorithm.PairwiseReduceScatter;
import jmpi.internal.coll.algorithm.RecursiveDoublingAllreduce;
import jmpi.internal.coll.algorithm.RecursiveDoublingScan;
import jmpi.internal.coll.algorithm.ReduceScatterAllgatherAllreduce;
import jmpi.internal.coll.algorithm.RingAllgather;
import jmpi.internal.coll.algorithm.ScatterAllgatherBcast;
import jmpi.internal.coll.algorithm.ScatteredAlltoall;
import jmpi.internal.coll.hierarchy.HierarchicalAlgorithm;
import jmpi.internal.coll.hierarchy.HierarchicalAllgather;
import jmpi.internal.coll.hierarchy.HierarchicalAllreduce;
import jmpi.internal.coll.hierarchy.HierarchicalBarrier;
import jmpi.internal.coll.hierarchy.HierarchicalBcast;
import jmpi.internal.coll.hierarchy.HierarchicalGather;
import jmpi.internal.coll.hierarchy.HierarchicalReduce;
import jmpi.internal.coll.hierarchy.HierarchicalScatter;
import jmpi.internal.coll.hierarchy.HostHierarchy;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;
import jmpi.internal.coll.shm.DirectAlgorithm;
import jmpi.internal.coll.shm.DirectAllgather;
import jmpi.internal.coll.shm.DirectAlltoall;
import jmpi.internal.coll.shm.DirectBarrier;
import jmpi.internal.coll.shm.DirectBcast;
import jmpi.internal.coll.shm.DirectGather;
import jmpi.internal.coll.shm.DirectReduce;
import jmpi.internal.coll.shm.DirectReduceScatter;
import jmpi.internal.coll.shm.DirectScatter;
import jmpi.internal.coll.shm.DirectSplitReduce;
import org.jspecify.annotations.Nullable;

/** The algorithms that the user forces, then the tuned ones, then jmpi's own. The first row that fits a call wins. */
public final class SelectionTable implements Selector {
    private static final int ANY_RANKS = Integer.MAX_VALUE;
    private static final long ANY_BYTES = TunedChoice.ANY_BYTES;
    private static final long KIB = 1024;

    /** In a direct algorithm each rank looks at every other's segment. Past this many, short calls go by trees. */
    private static final int MAX_DIRECT_RANKS = 32;

    private record Row(
            Collective collective,
            int maxRanks,
            long maxBytes,
            String name,
            Algorithm algorithm,
            @Nullable TunedRange tuned) {
        Row(Collective collective, int maxRanks, long maxBytes, String name, Algorithm algorithm) {
            this(collective, maxRanks, maxBytes, name, algorithm, null);
        }

        boolean fits(CollectiveCall call) {
            return call.bytes <= maxBytes
                    && call.size <= maxRanks
                    && (tuned == null
                            || (tuned.ranks == call.size
                                    && tuned.hosts == call.hostCount
                                    && call.bytes >= tuned.minBytes));
        }
    }

    /**
     * The calls that a tuned row is for. {@code minBytes} keeps a call that one tuned algorithm cannot serve from
     * matching the tuned row for longer calls.
     */
    private record TunedRange(int ranks, int hosts, long minBytes) {}

    private static final List<Row> ROWS = List.of(
            new Row(BARRIER, MAX_DIRECT_RANKS, ANY_BYTES, "direct", new DirectBarrier()),
            new Row(BARRIER, ANY_RANKS, ANY_BYTES, "hierarchical", new HierarchicalBarrier()),
            new Row(BARRIER, ANY_RANKS, ANY_BYTES, "dissemination", new DisseminationBarrier()),
            new Row(BCAST, MAX_DIRECT_RANKS, 16 * KIB, "direct", new DirectBcast()),
            new Row(BCAST, 2, ANY_BYTES, "binomial", new BinomialBcast()),
            new Row(BCAST, MAX_DIRECT_RANKS, ANY_BYTES, "direct", new DirectBcast()),
            new Row(BCAST, ANY_RANKS, ANY_BYTES, "hierarchical", new HierarchicalBcast()),
            new Row(BCAST, ANY_RANKS, 12 * KIB, "binomial", new BinomialBcast()),
            new Row(BCAST, ANY_RANKS, ANY_BYTES, "direct", new DirectBcast()),
            new Row(BCAST, ANY_RANKS, ANY_BYTES, "scatter-allgather", new ScatterAllgatherBcast()),
            new Row(GATHER, MAX_DIRECT_RANKS, 8 * KIB, "direct", new DirectGather()),
            new Row(GATHER, ANY_RANKS, 8 * KIB, "hierarchical", new HierarchicalGather()),
            new Row(GATHER, MAX_DIRECT_RANKS, ANY_BYTES, "linear", new LinearGather()),
            new Row(GATHER, ANY_RANKS, KIB, "binomial", new BinomialGather()),
            new Row(GATHER, ANY_RANKS, ANY_BYTES, "linear", new LinearGather()),
            new Row(SCATTER, MAX_DIRECT_RANKS, 8 * KIB, "direct", new DirectScatter()),
            new Row(SCATTER, ANY_RANKS, 8 * KIB, "hierarchical", new HierarchicalScatter()),
            new Row(SCATTER, MAX_DIRECT_RANKS, ANY_BYTES, "linear", new LinearScatter()),
            new Row(SCATTER, ANY_RANKS, KIB, "binomial", new BinomialScatter()),
            new Row(SCATTER, ANY_RANKS, ANY_BYTES, "linear", new LinearScatter()),
            new Row(ALLGATHER, MAX_DIRECT_RANKS, ANY_BYTES, "direct", new DirectAllgather()),
            new Row(ALLGATHER, ANY_RANKS, ANY_BYTES, "hierarchical", new HierarchicalAllgather()),
            new Row(ALLGATHER, ANY_RANKS, 2 * KIB, "bruck", new BruckAllgather()),
            new Row(ALLGATHER, ANY_RANKS, ANY_BYTES, "direct", new DirectAllgather()),
            new Row(ALLGATHER, ANY_RANKS, ANY_BYTES, "ring", new RingAllgather()),
            new Row(ALLTOALL, MAX_DIRECT_RANKS, ANY_BYTES, "direct", new DirectAlltoall()),
            new Row(ALLTOALL, 8, 32 * KIB, "scattered", ScatteredAlltoall.SCATTERED),
            new Row(ALLTOALL, ANY_RANKS, 256, "bruck", new BruckAlltoall()),
            new Row(ALLTOALL, ANY_RANKS, KIB, "direct", new DirectAlltoall()),
            new Row(ALLTOALL, ANY_RANKS, 32 * KIB, "scattered", ScatteredAlltoall.SCATTERED),
            new Row(ALLTOALL, ANY_RANKS, ANY_BYTES, "pairwise", ScatteredAlltoall.PAIRWISE),
            new Row(ALLTOALLV, ANY_RANKS, ANY_BYTES, "scattered", ScatteredAlltoall.SCATTERED),
            new Row(REDUCE, 2, ANY_BYTES, "direct", new DirectReduce()),
            new Row(REDUCE, MAX_DIRECT_RANKS, 8 * KIB, "direct", new DirectReduce()),
            new Row(REDUCE, MAX_DIRECT_RANKS, ANY_BYTES, "direct-split", new DirectSplitReduce()),
            new Row(REDUCE, ANY_RANKS, ANY_BYTES, "hierarchical", new HierarchicalReduce()),
            new Row(REDUCE, ANY_RANKS, 32 * KIB, "binomial", new BinomialReduce()),
            new Row(REDUCE, ANY_RANKS, ANY_BYTES, "direct-split", new DirectSplitReduce()),
            new Row(REDUCE, ANY_RANKS, ANY_BYTES, "binomial", new BinomialReduce()),
            new Row(ALLREDUCE, 2, ANY_BYTES, "direct", new DirectReduce()),
            new Row(ALLREDUCE, MAX_DIRECT_RANKS, KIB, "direct", new DirectReduce()),
            new Row(ALLREDUCE, MAX_DIRECT_RANKS, ANY_BYTES, "direct-split", new DirectSplitReduce()),
            new Row(ALLREDUCE, ANY_RANKS, ANY_BYTES, "hierarchical", new HierarchicalAllreduce()),
            new Row(ALLREDUCE, ANY_RANKS, 2 * KIB, "doubling", new RecursiveDoublingAllreduce()),
            new Row(ALLREDUCE, MAX_DIRECT_RANKS, ANY_BYTES, "scatter-allgather", new ReduceScatterAllgatherAllreduce()),
            new Row(ALLREDUCE, ANY_RANKS, 32 * KIB, "doubling", new RecursiveDoublingAllreduce()),
            new Row(ALLREDUCE, ANY_RANKS, ANY_BYTES, "direct-split", new DirectSplitReduce()),
            new Row(ALLREDUCE, ANY_RANKS, ANY_BYTES, "scatter-allgather", new ReduceScatterAllgatherAllreduce()),
            new Row(ALLREDUCE, ANY_RANKS, ANY_BYTES, "doubling", new RecursiveDoublingAllreduce()),
            new Row(REDUCE_SCATTER, MAX_DIRECT_RANKS, ANY_BYTES, "direct", new DirectReduceScatter()),
            new Row(REDUCE_SCATTER, ANY_RANKS, ANY_BYTES, "pairwise", new PairwiseReduceScatter()),
            new Row(SCAN, ANY_RANKS, ANY_BYTES, "doubling", new RecursiveDoublingScan()),
            new Row(EXSCAN, ANY_RANKS, ANY_BYTES, "doubling", new RecursiveDoublingScan()));

    private final Row[][] byCollective = new Row[Collective.values().length][];

    /**
     * Builds the table. A forced algorithm serves every call that it can. In {@code tuned}, the choices for one
     * collective and job shape must be adjacent, and sorted by length.
     */
    public SelectionTable(Map<Collective, Algorithm> forced, List<TunedChoice> tuned) {
        for (Collective collective : Collective.values()) {
            List<Row> rows = new ArrayList<>();
            if (forced.get(collective) instanceof Algorithm first) {
                rows.add(new Row(collective, ANY_RANKS, ANY_BYTES, "forced", first));
            }
            TunedChoice before = null;
            for (TunedChoice choice : tuned) {
                if (choice.collective() == collective) {
                    rows.add(rowOf(choice, before != null && before.isRivalOf(choice) ? before.maxBytes() + 1 : 0));
                    before = choice;
                }
            }
            rows.addAll(rowsOf(collective));
            byCollective[collective.ordinal()] = rows.toArray(new Row[0]);
        }
    }

    /** Returns a collective's algorithms by name. */
    public static Map<String, Algorithm> algorithmsOf(Collective collective) {
        Map<String, Algorithm> algorithms = new LinkedHashMap<>();
        for (Row row : rowsOf(collective)) {
            algorithms.put(row.name, row.algorithm);
        }
        return algorithms;
    }

    public static String nameOf(Algorithm selected) {
        return ROWS.stream()
                .filter(row -> row.algorithm.equals(selected))
                .findAny()
                .orElseThrow()
                .name;
    }

    @Override
    public Algorithm select(CollectiveCall call, boolean hasSegment, @Nullable HostHierarchy hosts) {
        for (Row row : byCollective[call.collective.ordinal()]) {
            if (row.fits(call) && canServe(row.algorithm, call, hasSegment, hosts)) {
                return row.algorithm;
            }
        }
        throw new AssertionError("no row for " + call.collective);
    }

    @Override
    public long mostDirectBytes(Collective collective, int ranks) {
        for (Row row : byCollective[collective.ordinal()]) {
            if (ranks <= row.maxRanks) {
                return row.tuned == null && row.name.equals("direct") ? row.maxBytes : -1;
            }
        }
        return -1;
    }

    @Override
    public boolean doublesScalars(int ranks) {
        for (Row row : byCollective[ALLREDUCE.ordinal()]) {
            if (ranks <= row.maxRanks && row.algorithm instanceof ScheduledAlgorithm) {
                return row.tuned == null && row.algorithm instanceof RecursiveDoublingAllreduce;
            }
        }
        return false;
    }

    private static boolean canServe(
            Algorithm algorithm, CollectiveCall call, boolean hasSegment, @Nullable HostHierarchy hosts) {
        if (algorithm instanceof HierarchicalAlgorithm hierarchical) {
            return hosts != null && hierarchical.fits(call, hosts);
        }
        if (call.operation instanceof ItemOperation && algorithm.cutsOperands()) {
            return false;
        }
        return (hasSegment || !(algorithm instanceof DirectAlgorithm)) && algorithm.fits(call);
    }

    private static Row rowOf(TunedChoice choice, long minBytes) {
        return new Row(
                choice.collective(),
                ANY_RANKS,
                choice.maxBytes(),
                choice.algorithm(),
                requireNonNull(algorithmsOf(choice.collective()).get(choice.algorithm())),
                new TunedRange(choice.ranks(), choice.hosts(), minBytes));
    }

    private static List<Row> rowsOf(Collective collective) {
        List<Row> rows = new ArrayList<>();
        for (Row row : ROWS) {
            if (row.collective == collective) {
                rows.add(row);
            }
        }
        return rows;
    }
}
