package jmpi.internal.coll.algorithm;

import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Exchanges with a few ranks at a time, each rank starting at a different one, so that the transfers in flight do not
 * grow with the job. Cost: a p / window + p n b.
 */
public final class ScatteredAlltoall implements ScheduledAlgorithm {
    /** Best for blocks of middle size, where latency still counts. */
    public static final Algorithm SCATTERED = new ScatteredAlltoall(8);
    /** Best for long blocks, one of which fills a link. */
    public static final Algorithm PAIRWISE = new ScatteredAlltoall(1);

    private final int window;

    private ScatteredAlltoall(int window) {
        this.window = window;
    }

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        for (int distance = 1; distance < call.size; distance++) {
            if (distance > 1 && (distance - 1) % window == 0) {
                steps.await();
            }
            steps.send(call.above(distance), call.send, call.above(distance));
            steps.receive(call.below(distance), call.recv, call.below(distance));
        }
        steps.copyOwnMeanwhile(call.rank, call.rank);
    }
}
