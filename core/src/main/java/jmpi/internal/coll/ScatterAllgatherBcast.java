package jmpi.internal.coll;

/**
 * The root deals out one part to each rank, and the parts go round a ring. Cost: 2 (p a + n b); best for long messages.
 */
final class ScatterAllgatherBcast implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        call.recv.split(call.size);
        if (call.rank == call.root) {
            for (int distance = 1; distance < call.size; distance++) {
                steps.send(call.above(distance), call.recv, call.above(distance));
            }
        } else {
            steps.receive(call.root, call.recv, call.rank);
            steps.await();
        }
        RingAllgather.circulate(call, steps);
    }
}
