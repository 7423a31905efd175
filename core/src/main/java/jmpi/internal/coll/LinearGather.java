package jmpi.internal.coll;

/** Every rank sends straight to the root. Cost: p (a + n b). */
final class LinearGather implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        if (call.rank != call.root) {
            steps.send(call.root, call.send, 0);
            return;
        }
        for (int distance = 1; distance < call.size; distance++) {
            steps.receive(call.above(distance), call.recv, call.above(distance));
        }
        steps.copyOwn(0, call.rank);
    }
}
