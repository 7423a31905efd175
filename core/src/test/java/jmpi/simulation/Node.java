package jmpi.simulation;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.function.Consumer;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.RemoteWrites;

/**
 * One simulated rank's processor and shared memory. Under jitter it is sometimes held up, and sometimes finds no room.
 */
final class Node implements HostTransport, HostMemory {
    private static final int ODDS_OF_A_DELAY = 16;

    /** A vain look takes time too, or a rank that polls would stop the clock. */
    private static final long POLL_NS = 10;

    final Adapter adapter;

    /** The ranks of this host whose inbox or heap it has touched. */
    final BitSet touched = new BitSet();

    private final Cluster cluster;
    private final Scheduler scheduler;
    private final int rank;
    private final ArrayDeque<Consumer<PacketSink>> arrived = new ArrayDeque<>();
    private final SharedHeap heap;
    private boolean woken;

    /** Counts down with each look at a transport and each packet, if the rank is to be killed. */
    int stepsToLive = -1;

    private long asleepSinceNs;

    Node(Cluster cluster, int rank) {
        this.cluster = cluster;
        this.scheduler = cluster.scheduler;
        this.rank = rank;
        this.adapter = new Adapter(cluster, rank);
        this.heap = new SharedHeap(address(rank, 0), Cluster.HEAP_BYTES, Cluster.HEAP_BYTES / 2);
    }

    void work(long ns) {
        scheduler.nowNs += ns;
    }

    /** Leaves something for the next poll. */
    void post(Consumer<PacketSink> event) {
        arrived.addLast(event);
        wakeUp();
    }

    void wakeUp() {
        woken = true;
        scheduler.wake(rank, asleepSinceNs);
    }

    /** The rank may be killed here. */
    void step() {
        if (cluster.dead.get(rank)) {
            throw new Cluster.Killed();
        }
        if (stepsToLive >= 0 && stepsToLive-- == 0) {
            cluster.die(rank);
        }
    }

    boolean isFullByChance() {
        step();
        boolean isFull = cluster.costs.jitterNs() > 0 && cluster.random.nextInt(ODDS_OF_A_DELAY) == 0;
        // Nobody announces room, so this rank has to look again by itself.
        woken |= isFull;
        return isFull;
    }

    @Override
    public int maxPayloadBytes(int peer) {
        return MAX_PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        if (isFullByChance()) {
            return false;
        }
        touched.set(peer);
        cluster.nodes[peer].post(Packet.copyOf(rank, control, subject, payload, offset, bytes)::deliverTo);
        return true;
    }

    @Override
    public boolean haveLeft(int peer) {
        return true;
    }

    @Override
    public boolean poll(PacketSink sink) {
        step();
        work(cluster.random.nextInt(8 * ODDS_OF_A_DELAY) == 0 ? POLL_NS + cluster.jitterNs() : POLL_NS);
        // Where times are random anyway, a rank may run ahead, which saves most switches between threads.
        scheduler.catchUp(rank, cluster.costs.jitterNs() / 2);
        if (arrived.isEmpty()) {
            return false;
        }
        arrived.removeFirst().accept(sink);
        return true;
    }

    @Override
    public void arm() {
        woken = false;
    }

    @Override
    public void sleep(long timeoutNs) {
        if (!woken && arrived.isEmpty()) {
            asleepSinceNs = scheduler.nowNs;
            scheduler.sleep(rank);
        }
    }

    @Override
    public void sleep(long timeoutNs, int descriptor) {
        sleep(timeoutNs);
    }

    @Override
    public String whyGone(int peer) {
        return scheduler.knownToHaveEnded.get(peer) && !cluster.dead.get(peer) ? "has exited" : null;
    }

    @Override
    public void close() {}

    @Override
    public HostMemory hostMemory() {
        return this;
    }

    @Override
    public RemoteWrites remoteWrites() {
        return new NoWrites();
    }

    @Override
    public String describe() {
        return "simulated";
    }

    @Override
    public SharedHeap heap() {
        return heap;
    }

    @Override
    public boolean isSharedWith(int peer) {
        return cluster.hosts[peer] == cluster.hosts[rank];
    }

    @Override
    public long locate(Memory memory, long offset) {
        long location = memory.address(offset) - address(rank, 0);
        return location >= 0 && location < Cluster.HEAP_BYTES ? location : NOT_SHARED;
    }

    @Override
    public long address(int peer, long location) {
        if (!isSharedWith(peer)) {
            throw new AssertionError("rank " + rank + " reaches into rank " + peer + " on another host");
        }
        return cluster.heaps + peer * Cluster.HEAP_BYTES + location;
    }

    @Override
    public void wake(int peer) {
        if (peer != rank && cluster.keepsGoing) {
            step();
        }
        touched.set(peer);
        cluster.nodes[peer].wakeUp();
    }

    /** Inside a host, what is not in a heap goes as packets. */
    private static final class NoWrites implements RemoteWrites {
        @Override
        public boolean canWriteFrom(int peer, Memory source) {
            return false;
        }

        @Override
        public boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant) {
            return false;
        }

        @Override
        public void close(int peer, Grant grant) {}

        @Override
        public boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion) {
            return false;
        }
    }

    @Override
    public String address() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void addPeer(int peer, String address, int ownNumber) {
        throw new UnsupportedOperationException();
    }

    @Override
    public void prepareForNetwork() {}
}
