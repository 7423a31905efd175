package jmpi.internal.coll;

/** Each block goes once round a ring. Cost: p (a + n b); best for long blocks. */
final class RingAllgather implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        steps.copyOwn(0, call.rank);
        circulate(call, steps);
    }

    /** Starts from each rank having its own block of the result. A root, if the call has one, has them all. */
    static void circulate(Call call, Schedule steps) {
        for (int hop = 1; hop < call.size; hop++) {
            if (call.above(1) != call.root) {
                steps.send(call.above(1), call.recv, call.below(hop - 1));
            }
            if (call.rank != call.root) {
                steps.receive(call.below(1), call.recv, call.below(hop));
            }
            steps.await();
        }
    }
}
