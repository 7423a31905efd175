package jmpi.internal.coll;

/** Every rank posts nothing and waits for all posts. Cost: a, and p cache lines read; best for a few dozen ranks. */
final class DirectBarrier implements Algorithm.Direct {
    @Override
    public void run(Call call, Board board) {
        board.stage();
        board.postStaged();
        board.awaitAll();
        board.finish();
    }
}
