package jmpi.internal.coll.shm;

import java.lang.invoke.VarHandle;
import java.util.List;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Scalars;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.transport.spi.HostMemory;

/**
 * Lets the ranks of a team on one host show each other data, in numbered rounds. In a round a rank may post once, reads
 * the posts that it needs, and finishes. All ranks go through the same rounds, whatever their kinds of buffer.
 *
 * <p>A post is either staged, by a copy into the segment, or by reference, as the location of a buffer in the shared
 * heap. Ranks only ever read each other's data.
 */
public final class CollectiveSegment implements WaitTarget {
    /** Below this length, staging costs less than waiting for the readers of a post by reference. */
    private static final int MIN_REFERENCED_BYTES = 1024;

    /** The fields of a signature, above {@link SegmentLayout#BY_REFERENCE}. */
    private static final int CALL_SHIFT = 1;

    private static final int ELEMENT_SHIFT = 17;
    private static final int COLLECTIVE_SHIFT = 22;
    private static final int BYTES_SHIFT = 27;
    private static final int FIELD_MASK = 31;

    private static final List<Collective> COLLECTIVES = List.of(Collective.values());
    private static final int DIRECT_COLLECTIVES = Counter.DIRECT_COLLECTIVES.ordinal();

    final long[] segments;
    /** Where each rank's post of this round lies, once it has been awaited. */
    final long[] posts;

    private final ProgressEngine progress;
    private final FailureNotices notices;
    private final long[] counts;
    private final SegmentPool pool;
    private final HostMemory host;
    final Context context;

    private final int rank;
    private final long[] asleepWords;
    final long own;
    /** Each member's token, which its segment holds until that member detaches. See {@link SegmentLayout}. */
    final long[] tokens;

    private long round;

    /** Where this round's slot lies in each segment. */
    private long slot;

    private long finishedByAll;
    private long lastReferenceRound;

    /** The ranks whose data posted by reference this one reads in this round. */
    private final int[] referencedMembers;

    private int referencedCount;
    private int tag;
    public boolean isRunning;

    /** Set once a member has died, after which the other ranks' segments may be unmapped. */
    boolean isBroken;

    private int callSignature;
    /** The call in progress, packed, which every post carries so that ranks out of step notice. */
    private long signature;

    CollectiveSegment(
            SegmentPool pool,
            ProgressEngine progress,
            HostMemory host,
            Context context,
            long[] segments,
            long[] tokens) {
        this.pool = pool;
        this.notices = progress.engine.faults.notices;
        this.counts = pool.counters.values;
        this.progress = progress;
        this.host = host;
        this.context = context;
        this.segments = segments;
        this.tokens = tokens;
        this.finishedByAll = tokens[0];
        this.round = finishedByAll + 1;
        this.slot = SegmentLayout.slot(round);
        this.rank = context.rank();
        this.own = segments[rank];
        this.referencedMembers = new int[segments.length];
        this.posts = new long[segments.length];
        this.asleepWords = new long[segments.length];
        for (int member = 0; member < segments.length; member++) {
            asleepWords[member] = host.asleepWord(context.peer(member));
        }
    }

    /** Runs a call, and returns once nobody reads what this rank has posted by reference. */
    public void run(DirectAlgorithm algorithm, CollectiveCall call, int callTag, int wholeSignature) {
        begin(call.collective, call.element, call.bytes, callTag, wholeSignature);
        try {
            algorithm.run(call, this);
            awaitFinished(lastReferenceRound);
        } catch (Throwable e) {
            SegmentLayout.revokeReferences(
                    own, CommunicatorFaults.isFault(e) ? SegmentLayout.REVOKED_FOR_FAULT : SegmentLayout.REVOKED);
            throw e;
        } finally {
            end();
        }
    }

    /**
     * Runs a whole allreduce of one signed primitive, given and returned as bits. It is a single method for speed,
     * since iterative programs call it in every step. It skips {@link #finish}: no rank waits for this round to be
     * finished until it reuses the slot, four rounds later.
     */
    public long allReduce(int callTag, Element element, long bits, Predefined operation) {
        begin(
                Collective.ALLREDUCE,
                element,
                element.bytes,
                callTag,
                CallSignature.of(Collective.ALLREDUCE.number, operation.number, CollectiveCall.NO_ROOT));
        try {
            if (round - SegmentLayout.SLOTS > finishedByAll) {
                awaitFinished(round - SegmentLayout.SLOTS);
            }
            boolean isWide = element.bytes == Long.BYTES;
            if (isWide) {
                RawMemory.putLong(own + slot + SegmentLayout.DATA, bits);
            } else {
                Scalars.putInteger(element, own + slot + SegmentLayout.DATA, bits);
            }
            SegmentLayout.announce(own + slot, round, signature);
            wakeOthers();

            long result = 0;
            for (int member = 0; member < segments.length; member++) {
                long operand = member == rank
                        ? bits
                        : isWide ? RawMemory.getLong(await(member)) : Scalars.getInteger(element, await(member));
                result = member == 0 ? operand : operation.combine(element, result, operand);
            }
            finishedByAll = round - 1;
            slot = SegmentLayout.slot(++round);
            return result;
        } finally {
            end();
        }
    }

    /** Starts a call. {@link #end} must follow, unless this throws. */
    void begin(Collective collective, Element element, long bytes, int callTag, int wholeSignature) {
        if (isBroken) {
            throw pool.deathAmong(context);
        }
        tag = callTag;
        callSignature = wholeSignature;
        signature = bytes << BYTES_SHIFT
                | (long) collective.number << COLLECTIVE_SHIFT
                | (long) element.number << ELEMENT_SHIFT
                | (long) wholeSignature << CALL_SHIFT;
        progress.engine.effects++;
        counts[DIRECT_COLLECTIVES]++;
        notices.collectives++;
        isRunning = true;
    }

    void end() {
        notices.collectives--;
        isRunning = false;
        if (isBroken) {
            pool.detach(this);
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
        memory.copyToAddress(offset, stage(), bytes);
        postStaged();
    }

    /** Posts by reference if the memory is shared and enough of it will be read, and tells whether it did. */
    boolean tryPostByReference(Memory memory, long offset, long bytesRead) {
        long location = bytesRead < MIN_REFERENCED_BYTES ? HostMemory.NOT_SHARED : host.locate(memory, offset);
        if (location == HostMemory.NOT_SHARED) {
            return false;
        }
        awaitFinished(round - SegmentLayout.SLOTS);
        lastReferenceRound = round;
        posts[rank] = memory.address(offset);
        RawMemory.putLong(own + slot + SegmentLayout.LOCATION, location);
        SegmentLayout.announce(own + slot, round, signature | SegmentLayout.BY_REFERENCE);
        wakeOthers();
        return true;
    }

    /** Returns the address at which to build this round's post. */
    long stage() {
        if (round - SegmentLayout.SLOTS > finishedByAll) {
            awaitFinished(round - SegmentLayout.SLOTS);
        }
        posts[rank] = own + slot + SegmentLayout.DATA;
        return posts[rank];
    }

    /** Returns the address at which the next round's post can already be built. */
    long stageNext() {
        awaitFinished(round + 1 - SegmentLayout.SLOTS);
        return own + SegmentLayout.slot(round + 1) + SegmentLayout.DATA;
    }

    void postStaged() {
        SegmentLayout.announce(own + slot, round, signature);
        wakeOthers();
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
        long theirs = segments[member] + slot;
        for (int idle = 0; RawMemory.getLongAcquire(theirs) != round; ) {
            idle = progress.progressOrPause(idle, context.peers[member], this);
        }
        long posted = RawMemory.getLong(theirs + SegmentLayout.SIGNATURE);
        return posted == signature ? theirs + SegmentLayout.DATA : addressOf(member, posted);
    }

    /** Waits for every rank's post. */
    void awaitAll() {
        for (int member = 0; member < segments.length; member++) {
            if (member != rank) {
                posts[member] = await(member);
            }
        }
        // A rank posts only after finishing the round before.
        finishedByAll = round - 1;
    }

    boolean isByReference(int member) {
        return posts[member] != segments[member] + slot + SegmentLayout.DATA;
    }

    /** Says that this rank reads no more of this round's posts, and goes on to the next round. */
    void finish() {
        if (referencedCount > 0) {
            VarHandle.loadLoadFence();
            while (referencedCount > 0) {
                var _ = locationOf(referencedMembers[--referencedCount]);
            }
        }
        RawMemory.putLongRelease(own + SegmentLayout.FINISHED, round++);
        slot = SegmentLayout.slot(round);
        wakeOthers();
    }

    private void awaitFinished(long wanted) {
        if (wanted <= finishedByAll) {
            return;
        }
        long least = round;
        for (int member = 0; member < segments.length; member++) {
            for (int idle = 0; RawMemory.getLongAcquire(segments[member] + SegmentLayout.FINISHED) < wanted; ) {
                idle = progress.progressOrPause(idle, context.peer(member), this);
            }
            least = Math.min(least, RawMemory.getLongAcquire(segments[member] + SegmentLayout.FINISHED));
        }
        finishedByAll = least;
    }

    private void wakeOthers() {
        for (int member = 0; member < segments.length; member++) {
            if (member != rank && (asleepWords[member] == 0 || RawMemory.getIntVolatile(asleepWords[member]) != 0)) {
                host.wake(context.peers[member]);
            }
        }
    }

    /** Returns the address of a post that is by reference, or whose signature differs from this rank's. */
    private long addressOf(int member, long posted) {
        if (posted != (signature | SegmentLayout.BY_REFERENCE)) {
            checkCompatible(member, posted);
        }
        int theirCall = (char) (posted >>> CALL_SHIFT);
        if (theirCall != callSignature) {
            throw CallSignature.mismatch(callSignature, theirCall, "rank " + context.communicatorRank(member));
        }
        if ((posted & SegmentLayout.BY_REFERENCE) == 0) {
            return segments[member] + slot + SegmentLayout.DATA;
        }
        long location = locationOf(member);
        referencedMembers[referencedCount++] = member;
        return host.address(context.peer(member), location);
    }

    /** Throws if the member has taken its reference back. */
    private long locationOf(int member) {
        long location = RawMemory.getLong(segments[member] + slot + SegmentLayout.LOCATION);
        // The member left because of a death or revocation. Wait until this rank learns of it too; the wait throws.
        for (int idle = 0; location == SegmentLayout.REVOKED_FOR_FAULT; ) {
            idle = progress.progressOrPause(idle, context.peer(member), this);
        }
        if (location == SegmentLayout.REVOKED) {
            throw new MpiException(
                    MpiException.Reason.UNREACHABLE,
                    List.of(context.peer(member)),
                    "rank " + context.communicatorRank(member) + " left this collective after a failure");
        }
        return location;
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
        return COLLECTIVES.get((int) (signature >>> COLLECTIVE_SHIFT) & FIELD_MASK);
    }

    private static Element elementOf(long signature) {
        return Element.ofOrdinal((int) (signature >>> ELEMENT_SHIFT) & FIELD_MASK);
    }

    private static String describe(long signature) {
        long bytes = bytesOf(signature);
        Element element = elementOf(signature);
        return collectiveOf(signature).label()
                + (bytes == 0 ? "" : " of " + element + "[" + element.countIn(bytes) + "]");
    }
}
