package jmpi.internal.comm;

import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.coll.algorithm.Neighbors;

/** This rank's own incoming and outgoing edges. */
public record DistGraphTopology(Ends in, Ends out) implements Topology {
    /** An edge as one of its ends sees it. */
    public record HalfEdge(int near, int far, int weight) {}

    /** The far ends of a rank's incoming or outgoing edges. */
    @SuppressWarnings("ArrayRecordComponent")
    public record Ends(int[] ranks, int[] weights) {
        public static Ends checked(String name, int[] ranks, int[] weights, int size) {
            if (weights.length != ranks.length || IntStream.of(weights).anyMatch(weight -> weight < 0)) {
                throw ArgumentChecks.badTopology("each of the " + ranks.length + " " + name
                        + " needs a weight from 0, but the weights are " + Arrays.toString(weights));
            }
            IntStream.of(ranks).forEach(rank -> ArgumentChecks.checkRank("one of the " + name, rank, size));
            return new Ends(ranks.clone(), weights.clone());
        }

        /** Sends every edge to its near end. All ranks call it. */
        public static Ends collect(CommImpl comm, Stream<HalfEdge> edges) {
            List<HalfEdge> sorted =
                    edges.sorted(Comparator.comparingInt(HalfEdge::near)).toList();
            int[] weights = sorted.stream().mapToInt(HalfEdge::weight).toArray();
            Ends known = checked(
                    "edges' ends", sorted.stream().mapToInt(HalfEdge::far).toArray(), weights, comm.size());
            long[] outCounts = new long[comm.size()];
            sorted.forEach(
                    edge -> outCounts[ArgumentChecks.checkRank("one of the edges' ends", edge.near, comm.size())]++);
            BlockLayout in = BlockLayout.of(comm.collectives.allToAll(outCounts));
            Ends own = new Ends(new int[(int) in.total()], new int[(int) in.total()]);
            comm.collectives.allToAllv(
                    BufferDescriptor.of(known.ranks), BlockLayout.of(outCounts), BufferDescriptor.of(own.ranks), in);
            comm.collectives.allToAllv(
                    BufferDescriptor.of(known.weights),
                    BlockLayout.of(outCounts),
                    BufferDescriptor.of(own.weights),
                    in);
            return own;
        }
    }

    @Override
    public Neighbors neighborsOf(int rank) {
        return new Neighbors(in.ranks, out.ranks, false);
    }
}
