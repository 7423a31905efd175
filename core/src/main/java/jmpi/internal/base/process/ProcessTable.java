package jmpi.internal.base.process;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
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
    /** What {@link #peerOf} returns for a process that this rank has not met. */
    public static final int UNKNOWN = -1;

    /** Another job, whose ranks have the peer numbers from {@code firstPeer} on. */
    private record Job(long id, int size, String name, int firstPeer) {}

    /** A process of another job. */
    private record Added(Job job, int host, String hostName) {}

    private final int self;
    private final int[] worldHosts;
    private final String[] worldHostNames;
    private final Map<Long, Job> jobs = new HashMap<>();
    private final PeerMap<Added> added = new PeerMap<>();
    private final List<String> hostKeys = new ArrayList<>();
    private final PeerMap<String> failures = new PeerMap<>();
    private final int ranksOnMachine;
    private final boolean hasOwnCore;
    private final long smallestHeapBytes;
    private final BitSet dead = new BitSet();
    private final List<Integer> deadInOrder = new ArrayList<>();
    private final BitSet released = new BitSet();
    private long jobId;
    private int size;
    private boolean spansHosts;
    public final UsualCaller usualCaller = new UsualCaller();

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
        this.size = hosts.length;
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

    /** Returns the end of the peer numbers. Not all below it are {@linkplain #isKnown known}. */
    public int size() {
        return size;
    }

    public int worldSize() {
        return worldHosts.length;
    }

    public boolean isInWorld(int peer) {
        return peer < worldHosts.length;
    }

    public boolean isKnown(int peer) {
        return isInWorld(peer) || added.get(peer) != null;
    }

    /**
     * Sets the job's id and its hosts' keys, which are compared with those of another job when the two meet.
     *
     * @param keys by host number, texts that are equal only for processes which share memory
     */
    public void identify(long id, List<String> keys) {
        jobId = id;
        hostKeys.addAll(keys);
    }

    public long jobId() {
        return jobId;
    }

    /** Tells whether the ranks are processes, which other jobs can reach. */
    public boolean canMeetOtherJobs() {
        return !hostKeys.isEmpty();
    }

    public String ownHostKey() {
        return hostKeys.get(hostOf(self));
    }

    /** Returns a host's number, giving it one if it is new. */
    public int hostWithKey(String key) {
        if (!hostKeys.contains(key)) {
            hostKeys.add(key);
        }
        return hostKeys.indexOf(key);
    }

    public ProcessId idOf(int peer) {
        return isInWorld(peer)
                ? new ProcessId(jobId, peer)
                : new ProcessId(added(peer).job.id, peer - added(peer).job.firstPeer);
    }

    public int peerOf(ProcessId process) {
        if (process.job() == jobId) {
            return process.rank();
        }
        return jobs.get(process.job()) instanceof Job job && isKnown(job.firstPeer + process.rank())
                ? job.firstPeer + process.rank()
                : UNKNOWN;
    }

    public int sizeOfJob(int peer) {
        return isInWorld(peer) ? worldHosts.length : added(peer).job.size;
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
     * Sets peer numbers aside for a job's ranks, unless that has been done, and returns the first.
     *
     * @param name what messages to the user call the job
     */
    public int addJob(long id, int ranks, String name) {
        if (id == jobId) {
            return 0;
        }
        Job job = jobs.get(id);
        if (job == null) {
            job = new Job(id, ranks, name, size);
            jobs.put(id, job);
            size += ranks;
        }
        return job.firstPeer;
    }

    /** Adds a process of a job that has been added, and returns its peer number. */
    public int add(ProcessId process, int host, String hostName) {
        Job job = requireNonNull(jobs.get(process.job()));
        added.put(job.firstPeer + process.rank(), new Added(job, host, hostName));
        spansHosts |= host != hostOf(self);
        return job.firstPeer + process.rank();
    }

    /** Returns what messages to the user call a peer. */
    public String nameOf(int peer) {
        return peer < worldHosts.length
                ? "world rank " + peer
                : "rank " + idOf(peer).rank() + " of " + added(peer).job.name;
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
        return (peer < worldHosts.length ? worldHosts[peer] : added(peer).host) == worldHosts[self];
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
    public void markDead(int peer, String cause) {
        dead.set(peer);
        deadInOrder.add(peer);
        failures.put(peer, cause);
    }

    /** Returns the dead peers, in the order in which this rank learnt of them. */
    public List<Integer> deadPeers() {
        return Collections.unmodifiableList(deadInOrder);
    }

    /** Returns what a call throws that depends on dead peers. */
    public MpiException death(int... peers) {
        return new MpiException(
                MpiException.Reason.PROCESS_FAILED,
                worldRanksOf(peers),
                "this call depends on " + nameOf(peers[0]) + ", which " + whyFailed(peers[0])
                        + (peers.length == 1 ? "" : ", and on " + (peers.length - 1) + " more that have died"));
    }

    /** Returns the error of a wait for a peer that will never answer. {@code which} completes "the peer, which ...". */
    public MpiException unreachable(int peer, String which) {
        return isDead(peer)
                ? death(peer)
                : new MpiException(
                        MpiException.Reason.UNREACHABLE,
                        worldRanksOf(peer),
                        "this call would wait for ever: it waits for " + nameOf(peer) + ", which " + which);
    }

    public boolean isDead(int peer) {
        return dead.get(peer);
    }

    /** Records that this rank has let go of what it held for a failed peer, and must not reach for its memory. */
    public void markReleased(int peer) {
        released.set(peer);
    }

    public boolean isReleased(int peer) {
        return released.get(peer);
    }

    /** Records that the whole job has been ended, and tells whether this is the first cause. Any thread may call it. */
    public synchronized boolean markAborted(MpiException cause) {
        if (abortCause != null) {
            return false;
        }
        abortCause = cause;
        usualCaller.thread = null;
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
        return requireNonNull(added.get(peer));
    }
}
