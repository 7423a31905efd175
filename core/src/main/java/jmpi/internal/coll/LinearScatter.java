package jmpi.internal.coll;

/** The root sends straight to every rank. Cost: p (a + n b). */
final class LinearScatter implements Algorithm.Scheduled {
    @Override
    public void plan(Call call, Schedule steps) {
        if (call.rank != call.root) {
            steps.receive(call.root, call.recv, 0);
            return;
        }
        for (int distance = 1; distance < call.size; distance++) {
            steps.send(call.above(distance), call.send, call.above(distance));
        }
        steps.copyOwn(call.rank, 0);
    }
}
