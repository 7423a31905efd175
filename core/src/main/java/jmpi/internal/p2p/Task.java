package jmpi.internal.p2p;

import jmpi.MpiException;

/** An activity of several steps. Whoever takes the steps ends it with {@link Engine#finish}. */
public non-sealed class Task extends Activity {
    private final long context;
    private int peer;

    public Task(Context context, int peer) {
        this.context = context.id;
        this.peer = peer;
    }

    /** Hears that a wait for it can never end, and may wait itself. */
    protected void onHopeless(MpiException cause) {}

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
