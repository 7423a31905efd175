package jmpi.internal.comm;

import jmpi.internal.coll.algorithm.Neighbors;

/** A virtual topology. Immutable. */
public sealed interface Topology permits CartTopology, GraphTopology, DistGraphTopology {
    Neighbors neighborsOf(int rank);
}
