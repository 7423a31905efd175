package jmpi.internal.engine.operation;

import jmpi.MpiException;

/** An operation of several steps. Whoever takes the steps ends it with {@link CompletionQueue#complete}. */
public class CompoundOperation extends PendingOperation {
    private final long context;
    private int peer;

    public CompoundOperation(long context, int peer) {
        this.context = context;
        this.peer = peer;
    }

    /** Called when a wait finds that this operation can never complete. An override may block. */
    public void onUnreachable(MpiException cause) {}

    public final void waitsFor(int nextPeer) {
        peer = nextPeer;
    }

    @Override
    public final int peer() {
        return peer;
    }

    @Override
    public final long context() {
        return context;
    }
}
