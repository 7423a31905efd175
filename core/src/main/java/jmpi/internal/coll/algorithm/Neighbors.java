package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * A rank's neighbours in a topology, and the exchange with them. A negative rank is nobody.
 *
 * <p>Between two ranks, blocks pair up in order, except on a grid: there the block that is sent down a dimension
 * arrives from above, even where both neighbours are the same rank.
 */
public final class Neighbors implements ScheduledAlgorithm {
    private final int[] sources;
    private final int[] destinations;
    private final boolean isGrid;

    public Neighbors(int[] sources, int[] destinations, boolean isGrid) {
        this.sources = sources;
        this.destinations = destinations;
        this.isGrid = isGrid;
    }

    public int[] sources() {
        return sources.clone();
    }

    public int[] destinations() {
        return destinations.clone();
    }

    public int inDegree() {
        return sources.length;
    }

    public int outDegree() {
        return destinations.length;
    }

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        for (int i = 0; i < sources.length; i++) {
            int block = isGrid ? i ^ 1 : i;
            if (sources[block] >= 0) {
                steps.receive(sources[block], call.recv, block);
            }
        }
        for (int block = 0; block < destinations.length; block++) {
            if (destinations[block] >= 0) {
                steps.send(destinations[block], call.send, call.collective == Collective.ALLGATHER ? 0 : block);
            }
        }
    }
}
