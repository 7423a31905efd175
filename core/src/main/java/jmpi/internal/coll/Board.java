package jmpi.internal.coll;

import java.lang.invoke.VarHandle;
import java.util.List;
import jmpi.MpiException;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Awaited;
import jmpi.internal.p2p.CallSignature;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.spi.HostMemory;

/**
 * Lets the ranks of a team on one host show each other data, in numbered rounds. In a round a rank may post once, reads
 * the posts that it needs, and finishes. All ranks go through the same rounds, whatever their kinds of buffer.
 *
 * <p>A post is either staged, by a copy into the board, or lent, as the location of a buffer in the shared heap. Ranks
 * only ever read each other's data.
 */
public final class Board implements Awaited {
    /** Below this length, staging costs less than waiting for the readers of a loan. */
    private static final int MIN_LENT_BYTES = 1024;

    private static final int BYTES_SHIFT = 12;
    private static final int COLLECTIVE_SHIFT = 6;
    private static final int FIELD_MASK = 63;

    final long[] boards;
    /** Where each rank's post of this round lies, once it has been awaited. */
    final long[] posts;

    private final Engine engine;
    private final HostMemory host;
    private final Context context;

    private final int rank;
    private final long own;
    private long round = 1;
    private long finishedByAll;
    private long lastLoan;

    /** The ranks whose lent data this one reads in this round. */
    private final int[] lenders;

    private int lenderCount;
    private int tag;
    private int callSignature;
    /** The call in progress, packed, which every post carries so that ranks out of step notice. */
    private long signature;

    Board(Engine engine, HostMemory host, Context context, long[] boards) {
        this.engine = engine;
        this.host = host;
        this.context = context;

        this.boards = boards;
        this.rank = context.rank();
        this.own = boards[rank];
        this.lenders = new int[boards.length];
        this.posts = new long[boards.length];
    }

    /** Runs a call, and returns once nobody reads what this rank has lent. */
    void run(Algorithm.Direct algorithm, Call call, int callTag, int wholeSignature) {
        tag = callTag;
        callSignature = wholeSignature;
        signature = call.bytes << BYTES_SHIFT
                | (long) call.collective.ordinal() << COLLECTIVE_SHIFT
                | call.element.ordinal();
        try {
            algorithm.run(call, this);
            awaitFinished(lastLoan);
        } catch (Throwable e) {
            BoardLayout.revokeLoans(own);
            throw e;
        }
    }

    @Override
    public long context() {
        return context.context();
    }

    @Override
    public long envelope() {
        return tag;
    }

    @Override
    public int signature() {
        return callSignature;
    }

    /** Returns how much of a buffer the round that starts {@code done} bytes into it carries. */
    static long roundBytes(long bytes, long done) {
        return Math.clamp(bytes - done, 0, BoardLayout.DATA_BYTES);
    }

    /** Posts data that stays as it is until the call ends. */
    void post(Memory memory, long offset, long bytes) {
        if (!tryLend(memory, offset, bytes)) {
            postCopy(memory, offset, bytes);
        }
    }

    void postCopy(Memory memory, long offset, long bytes) {
        Memory.copy(memory, offset, FlatMemory.ADDRESSES, stage(), bytes);
        postStaged();
    }

    /** Posts a loan if the memory is shared and enough of it will be read, and tells whether it did. */
    boolean tryLend(Memory memory, long offset, long bytesRead) {
        long location = bytesRead < MIN_LENT_BYTES ? HostMemory.NOT_SHARED : host.locate(memory, offset);
        if (location == HostMemory.NOT_SHARED) {
            return false;
        }
        awaitFinished(round - BoardLayout.SLOTS);
        lastLoan = round;
        posts[rank] = memory.address(offset);
        announce(location);
        return true;
    }

    /** Returns the address at which to build this round's post. */
    long stage() {
        awaitFinished(round - BoardLayout.SLOTS);
        posts[rank] = BoardLayout.data(own, round);
        return posts[rank];
    }

    /** Returns the address at which the next round's post can already be built. */
    long stageNext() {
        awaitFinished(round + 1 - BoardLayout.SLOTS);
        return BoardLayout.data(own, round + 1);
    }

    void postStaged() {
        announce(HostMemory.NOT_SHARED);
    }

    /** Makes data this rank's entry in {@link #posts}, in a round in which nobody else reads it. */
    void keep(Memory memory, long offset, long bytes) {
        posts[rank] = memory.address(offset);
        if (posts[rank] == Memory.NO_ADDRESS) {
            Memory.copy(memory, offset, FlatMemory.ADDRESSES, stage(), bytes);
        }
    }

    /** Waits for another rank's post, and returns its address. */
    long await(int member) {
        long board = boards[member];
        int peer = context.peer(member);
        for (int idle = 0; !BoardLayout.isAnnounced(board, round); ) {
            idle = engine.progressOrPause(idle, peer, this);
        }
        if (BoardLayout.signature(board, round) != signature) {
            checkCompatible(member, BoardLayout.signature(board, round));
        }
        checkSameCall(member);
        long location = BoardLayout.location(board, round);
        if (location == HostMemory.NOT_SHARED) {
            return BoardLayout.data(board, round);
        }
        lenders[lenderCount++] = member;
        return host.address(peer, location);
    }

    /** Waits for every rank's post. */
    void awaitAll() {
        for (int member = 0; member < boards.length; member++) {
            if (member != rank) {
                posts[member] = await(member);
            }
        }
        // A rank posts only after finishing the round before.
        finishedByAll = Math.max(finishedByAll, round - 1);
    }

    boolean isLent(int member) {
        return posts[member] != BoardLayout.data(boards[member], round);
    }

    /** Says that this rank reads no more of this round's posts, and goes on to the next round. */
    void finish() {
        if (lenderCount > 0) {
            VarHandle.loadLoadFence();
            while (lenderCount > 0) {
                checkSameCall(lenders[--lenderCount]);
            }
        }
        BoardLayout.finish(own, round++);
        wakeOthers();
    }

    private void awaitFinished(long wanted) {
        if (wanted <= finishedByAll) {
            return;
        }
        long least = round;
        for (int member = 0; member < boards.length; member++) {
            for (int idle = 0; BoardLayout.finished(boards[member]) < wanted; ) {
                idle = engine.progressOrPause(idle, context.peer(member), this);
            }
            least = Math.min(least, BoardLayout.finished(boards[member]));
        }
        finishedByAll = least;
    }

    private void announce(long location) {
        BoardLayout.announce(own, round, signature, callSignature, location);
        wakeOthers();
    }

    private void wakeOthers() {
        VarHandle.fullFence();
        for (int member = 0; member < boards.length; member++) {
            if (member != rank) {
                host.wake(context.peer(member));
            }
        }
    }

    private void checkSameCall(int member) {
        int theirs = BoardLayout.call(boards[member], round);
        if (theirs == callSignature) {
            return;
        }
        String other = "rank " + context.communicatorRank(member);
        throw theirs == BoardLayout.REVOKED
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
