package jmpi.internal.coll.shm;

import java.lang.invoke.VarHandle;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.context.CallSignature;
import jmpi.internal.context.Context;
import jmpi.internal.fault.CommunicatorFaults;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.OutboundCopier;
import jmpi.internal.memory.RewriteDetector;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.progress.WaitTarget;
import jmpi.internal.spi.HostMemory;

/**
 * Lets the ranks of a team on one host show each other data, in numbered rounds. In a round a rank may post once, reads
 * the posts that it needs, and finishes. All ranks go through the same rounds, whatever their kinds of buffer.
 *
 * <p>A post is either staged, by a copy into the segment, or lent, as the location of a buffer in the shared heap.
 * Ranks only ever read each other's data.
 */
public final class CollectiveSegment implements WaitTarget {
    /** Below this length, staging costs less than waiting for the readers of a post by reference. */
    private static final int MIN_REFERENCED_BYTES = 1024;

    private static final int BYTES_SHIFT = 12;
    private static final int COLLECTIVE_SHIFT = 6;
    private static final int FIELD_MASK = 63;

    final long[] segments;
    /** Where each rank's post of this round lies, once it has been awaited. */
    final long[] posts;

    final OutboundCopier copier;

    private final RewriteDetector rewrites = new RewriteDetector();
    private final MessageEngine engine;
    private final SegmentPool pool;
    private final HostMemory host;
    final Context context;

    private final int rank;
    final long own;
    /** What stands in each segment while its owner is attached. */
    final long[] tokens;

    private long round;
    private long finishedByAll;
    private long lastReferenceRound;

    /** The ranks whose data posted by reference this one reads in this round. */
    private final int[] referencedMembers;

    private int referencedCount;
    private int tag;
    boolean isRunning;

    /** Set once a member has died, after which the other ranks' segments may be unmapped. */
    boolean isBroken;

    private int callSignature;
    /** The call in progress, packed, which every post carries so that ranks out of step notice. */
    private long signature;

    CollectiveSegment(
            SegmentPool pool, MessageEngine engine, HostMemory host, Context context, long[] segments, long[] tokens) {
        this.pool = pool;
        this.engine = engine;
        this.host = host;
        this.context = context;
        this.copier = new OutboundCopier(host.heap().isMapped());
        this.segments = segments;
        this.tokens = tokens;
        this.finishedByAll = tokens[0];
        this.round = finishedByAll + 1;
        this.rank = context.rank();
        this.own = segments[rank];
        this.referencedMembers = new int[segments.length];
        this.posts = new long[segments.length];
    }

    /** Runs a call, and returns once nobody reads what this rank has posted by reference. */
    public void run(DirectAlgorithm algorithm, CollectiveCall call, int callTag, int wholeSignature) {
        if (isBroken) {
            throw pool.deathAmong(context);
        }
        tag = callTag;
        callSignature = wholeSignature;
        signature = call.bytes << BYTES_SHIFT
                | (long) call.collective.ordinal() << COLLECTIVE_SHIFT
                | call.element.ordinal();
        isRunning = true;
        try {
            algorithm.run(call, this);
            awaitFinished(lastReferenceRound);
        } catch (Throwable e) {
            SegmentLayout.revokeReferences(
                    own, CommunicatorFaults.isFault(e) ? SegmentLayout.REVOKED_FOR_FAULT : SegmentLayout.REVOKED);
            throw e;
        } finally {
            isRunning = false;
            if (isBroken) {
                pool.detach(this);
            }
        }
    }

    @Override
    public long context() {
        return context.context();
    }

    @Override
    public int tag() {
        return tag;
    }

    @Override
    public int signature() {
        return callSignature;
    }

    @Override
    public boolean involvesAllMembers() {
        return true;
    }

    /** Returns how much of a buffer the round that starts {@code done} bytes into it carries. */
    static long roundBytes(long bytes, long done) {
        return Math.clamp(bytes - done, 0, SegmentLayout.DATA_BYTES);
    }

    /** Posts data that stays as it is until the call ends. */
    void post(Memory memory, long offset, long bytes) {
        if (!tryPostByReference(memory, offset, bytes)) {
            postCopy(memory, offset, bytes);
        }
    }

    void postCopy(Memory memory, long offset, long bytes) {
        copier.copy(memory, offset, stage(), bytes);
        postStaged();
    }

    /** Posts by reference if the memory is shared and enough of it will be read, and tells whether it did. */
    boolean tryPostByReference(Memory memory, long offset, long bytesRead) {
        long location = bytesRead < MIN_REFERENCED_BYTES ? HostMemory.NOT_SHARED : host.locate(memory, offset);
        if (location == HostMemory.NOT_SHARED
                || (bytesRead >= OutboundCopier.MIN_BYTES
                        && rewrites.isRewritten(memory, offset, bytesRead)
                        && copier.beatsReading(bytesRead))) {
            return false;
        }
        awaitFinished(round - SegmentLayout.SLOTS);
        lastReferenceRound = round;
        posts[rank] = memory.address(offset);
        announce(location);
        return true;
    }

    /** Returns the address at which to build this round's post. */
    long stage() {
        awaitFinished(round - SegmentLayout.SLOTS);
        posts[rank] = SegmentLayout.data(own, round);
        return posts[rank];
    }

    /** Returns the address at which the next round's post can already be built. */
    long stageNext() {
        awaitFinished(round + 1 - SegmentLayout.SLOTS);
        return SegmentLayout.data(own, round + 1);
    }

    void postStaged() {
        announce(HostMemory.NOT_SHARED);
    }

    /** Makes data this rank's entry in {@link #posts}, in a round in which nobody else reads it. */
    void keep(Memory memory, long offset, long bytes) {
        posts[rank] = memory.address(offset);
        if (posts[rank] == Memory.NO_ADDRESS) {
            Memory.copy(memory, offset, ContiguousMemory.ADDRESSES, stage(), bytes);
        }
    }

    /** Waits for another rank's post, and returns its address. */
    long await(int member) {
        long segment = segments[member];
        int peer = context.peer(member);
        for (int idle = 0; !SegmentLayout.isAnnounced(segment, round); ) {
            idle = engine.progress.progressOrPause(idle, peer, this);
        }
        if (SegmentLayout.signature(segment, round) != signature) {
            checkCompatible(member, SegmentLayout.signature(segment, round));
        }
        checkSameCall(member);
        long location = SegmentLayout.location(segment, round);
        if (location == HostMemory.NOT_SHARED) {
            return SegmentLayout.data(segment, round);
        }
        referencedMembers[referencedCount++] = member;
        return host.address(peer, location);
    }

    /** Waits for every rank's post. */
    void awaitAll() {
        for (int member = 0; member < segments.length; member++) {
            if (member != rank) {
                posts[member] = await(member);
            }
        }
        // A rank posts only after finishing the round before.
        finishedByAll = Math.max(finishedByAll, round - 1);
    }

    boolean isByReference(int member) {
        return posts[member] != SegmentLayout.data(segments[member], round);
    }

    /** Says that this rank reads no more of this round's posts, and goes on to the next round. */
    void finish() {
        if (referencedCount > 0) {
            VarHandle.loadLoadFence();
            while (referencedCount > 0) {
                checkSameCall(referencedMembers[--referencedCount]);
            }
        }
        SegmentLayout.finish(own, round++);
        wakeOthers();
    }

    private void awaitFinished(long wanted) {
        if (wanted <= finishedByAll) {
            return;
        }
        long least = round;
        for (int member = 0; member < segments.length; member++) {
            for (int idle = 0; SegmentLayout.finished(segments[member]) < wanted; ) {
                idle = engine.progress.progressOrPause(idle, context.peer(member), this);
            }
            least = Math.min(least, SegmentLayout.finished(segments[member]));
        }
        finishedByAll = least;
    }

    private void announce(long location) {
        SegmentLayout.announce(own, round, signature, callSignature, location);
        wakeOthers();
    }

    private void wakeOthers() {
        VarHandle.fullFence();
        for (int member = 0; member < segments.length; member++) {
            if (member != rank) {
                host.wake(context.peer(member));
            }
        }
    }

    private void checkSameCall(int member) {
        int theirs = SegmentLayout.call(segments[member], round);
        if (theirs == callSignature) {
            return;
        }
        // The news of the fault is on its way, and the wait throws it.
        for (int idle = 0; theirs == SegmentLayout.REVOKED_FOR_FAULT; ) {
            idle = engine.progress.progressOrPause(idle, context.peer(member), this);
        }
        String other = "rank " + context.communicatorRank(member);
        throw theirs == SegmentLayout.REVOKED
                ? new MpiException(
                        MpiException.Reason.UNREACHABLE,
                        List.of(context.peer(member)),
                        other + " left this collective after a failure")
                : CallSignature.mismatch(callSignature, theirs, other);
    }

    private void checkCompatible(int member, long theirs) {
        MpiException.Reason reason;
        if (collectiveOf(theirs) != collectiveOf(signature)) {
            reason = MpiException.Reason.STATE;
        } else if (!elementOf(signature).accepts(elementOf(theirs), bytesOf(theirs))) {
            reason = MpiException.Reason.TYPE;
        } else if (bytesOf(theirs) != bytesOf(signature)) {
            reason = MpiException.Reason.COUNT;
        } else {
            return;
        }
        throw new MpiException(
                reason,
                "the ranks' calls do not match: rank " + context.communicatorRank(member) + " is in " + describe(theirs)
                        + " but this rank is in " + describe(signature));
    }

    private static long bytesOf(long signature) {
        return signature >>> BYTES_SHIFT;
    }

    private static Collective collectiveOf(long signature) {
        return Collective.values()[(int) (signature >>> COLLECTIVE_SHIFT) & FIELD_MASK];
    }

    private static Element elementOf(long signature) {
        return Element.ofOrdinal((int) signature & FIELD_MASK);
    }

    private static String describe(long signature) {
        long bytes = bytesOf(signature);
        Element element = elementOf(signature);
        return collectiveOf(signature).label()
                + (bytes == 0 ? "" : " of " + element + "[" + element.countIn(bytes) + "]");
    }
}
