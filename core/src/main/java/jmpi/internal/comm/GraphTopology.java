package jmpi.internal.comm;

import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.coll.algorithm.Neighbors;

/** A graph that every rank knows whole. */
public final class GraphTopology implements Topology {
    private final int[][] graph;

    /** @param neighbors each node's neighbours */
    public GraphTopology(int[][] neighbors, int ranks) {
        this.graph = checkedCopy(neighbors, ranks);
    }

    @Override
    public Neighbors neighborsOf(int rank) {
        return new Neighbors(graph[ArgumentChecks.checkRank("rank", rank, graph.length)], graph[rank], false);
    }

    private static int[][] checkedCopy(int[][] neighbors, int ranks) {
        if (neighbors.length > ranks) {
            throw ArgumentChecks.badTopology(
                    "the graph of " + neighbors.length + " nodes does not fit: there are only " + ranks + " ranks");
        }
        int[][] copy = new int[neighbors.length][];
        for (int node = 0; node < copy.length; node++) {
            copy[node] = neighbors[node].clone();
            for (int neighbor : copy[node]) {
                ArgumentChecks.checkRank("a neighbour of node " + node, neighbor, copy.length);
            }
        }
        return copy;
    }
}
