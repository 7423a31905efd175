package jmpi.internal.coll;

/** The ranks that have the data double in each step. Cost: (a + n b) log p; best for short messages. */
final class BinomialBcast implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        int fromRoot = call.below(call.root);
        int reach = fromRoot == 0 ? 2 * Integer.highestOneBit(call.size) : Integer.lowestOneBit(fromRoot);
        if (fromRoot != 0) {
            steps.receive(call.below(reach), call.recv, 0);
            steps.await();
        }
        for (int distance = reach / 2; distance > 0; distance /= 2) {
            if (fromRoot + distance < call.size) {
                steps.send(call.above(distance), call.recv, 0);
            }
        }
    }
}
