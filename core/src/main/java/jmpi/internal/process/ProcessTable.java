package jmpi.internal.process;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/**
 * The processes that this rank knows. A <em>peer</em> is an index into it: contexts, transfers and transports name
 * processes that way. The rank's own job comes first, in the order of its world ranks. Processes of other jobs are
 * added after those, under numbers that only this rank uses.
 *
 * <p>A <em>host</em> is a set of processes that share memory; hosts are numbered from 0.
 */
public final class ProcessTable {
    /** A process of another job. */
    private record Added(String name, int host, String hostName) {}

    private final int self;
    private final int[] worldHosts;
    private final String[] worldHostNames;
    private final List<Added> added = new ArrayList<>();
    private final PeerMap<String> failures = new PeerMap<>();
    private final int ranksOnMachine;
    private final boolean hasOwnCore;
    private final long smallestHeapBytes;
    private final BitSet dead = new BitSet();
    private boolean spansHosts;
    private volatile @Nullable MpiException abortCause;

    /**
     * @param hosts each world rank's host
     * @param names the name of each world rank's host
     * @param ranksOnMachine how many ranks compete for this rank's cores and memory, on whichever pretend hosts
     */
    public ProcessTable(
            int self, int[] hosts, String[] names, int ranksOnMachine, boolean hasOwnCore, long smallestHeapBytes) {
        this.self = self;
        this.worldHosts = hosts;
        this.worldHostNames = names;
        this.ranksOnMachine = ranksOnMachine;
        this.hasOwnCore = hasOwnCore;
        this.smallestHeapBytes = smallestHeapBytes;
        for (int host : hosts) {
            spansHosts |= host != hosts[self];
        }
    }

    public int self() {
        return self;
    }

    public int size() {
        return worldHosts.length + added.size();
    }

    /** Returns the peers of {@code MPI_COMM_WORLD}, by rank. */
    public int[] worldPeers() {
        int[] peers = new int[worldHosts.length];
        for (int rank = 0; rank < peers.length; rank++) {
            peers[rank] = rank;
        }
        return peers;
    }

    /**
     * Adds a process of another job, and returns its peer number.
     *
     * @param name what messages to the user call it
     */
    public int add(String name, int host, String hostName) {
        added.add(new Added(name, host, hostName));
        spansHosts |= host != hostOf(self);
        return size() - 1;
    }

    /** Returns what messages to the user call a peer. */
    public String nameOf(int peer) {
        return peer < worldHosts.length ? "world rank " + peer : added(peer).name;
    }

    /** Returns the world ranks of those peers that have one. */
    public List<Integer> worldRanksOf(int... peers) {
        return IntStream.of(peers)
                .filter(peer -> peer < worldHosts.length)
                .sorted()
                .boxed()
                .toList();
    }

    public int hostOf(int peer) {
        return peer < worldHosts.length ? worldHosts[peer] : added(peer).host;
    }

    public String hostName(int peer) {
        return peer < worldHosts.length ? worldHostNames[peer] : added(peer).hostName;
    }

    public boolean isLocal(int peer) {
        return hostOf(peer) == worldHosts[self];
    }

    /**
     * Records that a peer will never answer again. The first cause is kept.
     *
     * @param cause words that complete "the peer, which ..."
     */
    public void markFailed(int peer, String cause) {
        if (failures.get(peer) == null) {
            failures.put(peer, cause);
        }
    }

    /** Returns the cause that {@link #markFailed} was given, or null. */
    public @Nullable String whyFailed(int peer) {
        return failures.get(peer);
    }

    /** As {@link #markFailed}, for a peer that is known to have ended without closing. */
    public void markDead(int peer) {
        dead.set(peer);
        markFailed(peer, "has died");
    }

    public boolean isDead(int peer) {
        return dead.get(peer);
    }

    public boolean hasDead() {
        return !dead.isEmpty();
    }

    /** Records that the whole job has been ended, and tells whether this is the first cause. Any thread may call it. */
    public synchronized boolean markAborted(MpiException cause) {
        if (abortCause != null) {
            return false;
        }
        abortCause = cause;
        return true;
    }

    public boolean isAborted() {
        return abortCause != null;
    }

    /** Throws a new exception each time, so that each has its own call's stack. */
    public void checkNotAborted() {
        if (abortCause instanceof MpiException first) {
            MpiException again = new MpiException(
                    MpiException.Reason.ABORTED, first.worldRanks(), String.valueOf(first.getMessage()));
            again.initCause(first.getCause());
            throw again;
        }
    }

    public boolean spansHosts() {
        return spansHosts;
    }

    public int ranksOnMachine() {
        return ranksOnMachine;
    }

    /** The least that any rank's Java heap may grow to. */
    public long smallestHeapBytes() {
        return smallestHeapBytes;
    }

    public boolean hasOwnCore() {
        return hasOwnCore;
    }

    private Added added(int peer) {
        return added.get(peer - worldHosts.length);
    }
}
