package jmpi.internal.services.io;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Dataloop;
import jmpi.internal.base.memory.DataloopSequence;
import jmpi.internal.base.memory.DetachableMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import org.jspecify.annotations.Nullable;

/**
 * A collective read or write, by two-phase I/O. The file is divided into aligned stripes, which the
 * <em>aggregators</em> own in turn. In each round every aggregator handles one stripe:
 *
 * <ol>
 *   <li>All ranks exchange how much each has for each aggregator, where their next data lies, and whether they have
 *       failed.
 *   <li>They send each aggregator the runs of its stripe that they access. It receives these in batches of ranks.
 *   <li>The data moves between the ranks' buffers and the stripe, which the aggregator reads before or writes after.
 * </ol>
 *
 * <p>A rank's memory use thus depends on the stripe length, not on the length of the call. If every rank's runs are
 * long anyway, each rank accesses the file itself.
 */
final class CollectiveAccess extends FileOperation {
    private static final long MIN_UNAGGREGATED_BYTES = 256 << 10;
    private static final int RUNS_TAG = 0;
    private static final int DATA_TAG = 1;

    /** The words that a rank sends to each other in a round. */
    private static final int RUNS_BYTES = 0;

    private static final int NEXT = 1;
    private static final int HAS_FAILED = 2;
    private static final int WORDS = 3;

    /** The state of the current round. A file's calls take turns, and so share one. */
    static final class Round {
        final long[] out;
        final long[] in;

        /** Where the rank's data for each stripe starts in its stream, and its runs in {@link #ownRuns}. */
        final long[] streamOffsets;

        final int[] runsOffsets;
        final DataloopSequence.Builder ownRuns = new DataloopSequence.Builder();
        byte[] theirRuns = {};
        long firstStripe;

        /** Which of the round's stripes is this rank's, or -1. */
        int ownTurn = -1;

        Round(int ranks, int aggregators) {
            this.out = new long[WORDS * ranks];
            this.in = new long[WORDS * ranks];
            this.streamOffsets = new long[aggregators + 1];
            this.runsOffsets = new int[aggregators + 1];
        }

        int runsBytesOf(int rank) {
            return (int) in[WORDS * rank + RUNS_BYTES];
        }
    }

    private final FileAccess access;
    private final String action;
    private final int stripeBytes;
    private final int[] aggregators;

    /** The buffer's memory, as messages reach it. */
    private final Memory data;

    /** Whether the rank does or has done its own part without the others. */
    private boolean isAlone;

    private @Nullable Stripe stripe;
    private @Nullable Round currentRound;

    CollectiveAccess(FileImpl file, FileAccess access, boolean isBlocking) {
        super(file, isBlocking);
        this.access = access;
        this.action = access.writes ? "write" : "read";
        this.stripeBytes = file.striping.bytes();
        this.aggregators = file.aggregators;
        this.data = isBlocking ? access.buffer.memory : new DetachableMemory(access.buffer.memory);
        atEnd(() -> {
            currentRound = null;
            if (stripe != null) {
                file.disk.give(stripe);
            }
        });
    }

    void begin() {
        boolean[] hasTrueSize = {true};
        if (!access.writes && access.bytes() > 0) {
            note(attempt(action, () -> hasTrueSize[0] = access.stopAtEndOf(file.local)));
        }
        long bytes = access.bytes();
        boolean hasLongPieces = bytes == 0 || Math.min(bytes, access.view.meanRunBytes()) >= MIN_UNAGGREGATED_BYTES;
        long[] least = new long[3];
        afterCollective(
                CollectiveVariant.ALLREDUCE,
                new long[] {access.fileOffsetOrNowhere(access.start), hasLongPieces ? 1 : 0, hasTrueSize[0] ? 1 : 0},
                BufferDescriptor.of(least),
                Predefined.MIN,
                CollectiveCall.NO_ROOT,
                () -> {
                    if (least[1] == 0 && least[2] == 1 && comm.size() > 1) {
                        if (file.round == null || file.round.streamOffsets.length != aggregators.length + 1) {
                            file.round = new Round(comm.size(), aggregators.length);
                        }
                        currentRound = file.round;
                        startRound(currentRound, least[0]);
                    } else {
                        runAlone();
                    }
                });
    }

    /** Records the outcome in atomic mode, where the rank accesses the file alone before the collective steps start. */
    void onDoneAlone(@Nullable MpiException outcome) {
        isAlone = true;
        note(outcome);
    }

    /**
     * Gives the buffer back to the program, which is closing the file and cannot wait for the other ranks. The call
     * goes on for their sake, with no more data of this rank's than the current round has.
     *
     * @return the rank's whole part if the caller has to carry that out
     */
    @Nullable
    FileAccess detach() {
        if (isAlone || !(data instanceof DetachableMemory detachable)) {
            return null;
        }
        FileAccess whole = access.copy();
        counted = whole;
        access.end = currentRound == null ? access.start : currentRound.streamOffsets[aggregators.length];
        if (!access.writes) {
            detachable.dropWrites();
        } else if (currentRound != null) {
            long from = access.memoryOffset(currentRound.streamOffsets[0]);
            long bytes = access.memoryOffset(access.end) - from;
            Arena arena = Arena.ofShared();
            atEnd(arena::close);
            Memory copy = ContiguousMemory.of(arena.allocate(bytes));
            note(attempt(action, () -> {
                Memory.copy(access.buffer.memory, from, copy, 0, bytes);
                detachable.readFrom(copy, from);
            }));
        }
        return whole;
    }

    private void runAlone() {
        isAlone = true;
        Stripe own = stripe();
        onDisk(action, access.buffer.memory.isConfined(), () -> access.runAlone(file.local, own), outcome -> {
            note(outcome);
            agreeOnOutcome(this::end);
        });
    }

    private void startRound(Round round, long firstOffset) {
        round.firstStripe = firstOffset / stripeBytes;
        round.ownTurn = -1;
        round.ownRuns.clear();
        Arrays.fill(round.out, 0);
        long[] streamOffsets = round.streamOffsets;
        streamOffsets[0] = access.streamOffsetAt(originOf(round, 0));
        for (int turn = 0; turn < aggregators.length; turn++) {
            streamOffsets[turn + 1] = access.streamOffsetAt(originOf(round, turn + 1));
            if (ownerOf(round, turn) == comm.rank()) {
                round.ownTurn = turn;
            } else {
                access.view.walk(streamOffsets[turn], streamOffsets[turn + 1], originOf(round, turn), round.ownRuns);
            }
            round.runsOffsets[turn + 1] = round.ownRuns.endWalk();
            round.out[WORDS * ownerOf(round, turn) + RUNS_BYTES] =
                    (long) round.runsOffsets[turn + 1] - round.runsOffsets[turn];
        }
        long ownNext = access.fileOffsetOrNowhere(streamOffsets[aggregators.length]);
        for (int rank = 0; rank < comm.size(); rank++) {
            round.out[WORDS * rank + NEXT] = ownNext;
            round.out[WORDS * rank + HAS_FAILED] = ownFailure == null ? 0 : 1;
        }
        afterCollective(
                CollectiveVariant.ALLTOALL,
                round.out,
                BufferDescriptor.of(round.in),
                null,
                CollectiveCall.NO_ROOT,
                () -> startOwnMessages(round));
    }

    private void startOwnMessages(Round round) {
        if (IntStream.range(0, comm.size()).anyMatch(rank -> round.in[WORDS * rank + HAS_FAILED] != 0)) {
            agreeOnOutcome(this::end);
            return;
        }
        Memory runs = BufferDescriptor.of(round.ownRuns.code()).memory;
        for (int turn = 0; turn < aggregators.length; turn++) {
            if (turn != round.ownTurn) {
                int owner = ownerOf(round, turn);
                int runsFrom = round.runsOffsets[turn];
                long from = round.streamOffsets[turn];
                long bytes = round.streamOffsets[turn + 1] - from;
                move(background, true, owner, RUNS_TAG, runs, runsFrom, round.runsOffsets[turn + 1] - runsFrom);
                move(background, access.writes, owner, DATA_TAG, data, access.memoryOffset(from), bytes);
            }
        }
        boolean hasWork = round.ownTurn >= 0
                && (round.streamOffsets[round.ownTurn] < round.streamOffsets[round.ownTurn + 1]
                        || IntStream.range(0, comm.size()).anyMatch(rank -> round.runsBytesOf(rank) > 0));
        if (hasWork) {
            stripe().clear();
            receiveRuns(round, 0);
        } else {
            endRound(round);
        }
    }

    /** Receives the run lists of the next batch of ranks: as many as fit in a stripe's length, and at least one. */
    private void receiveRuns(Round round, int firstRank) {
        int batchEnd = firstRank + 1;
        int bytes = round.runsBytesOf(firstRank);
        while (batchEnd < comm.size() && bytes + round.runsBytesOf(batchEnd) <= Math.max(stripeBytes, bytes)) {
            bytes += round.runsBytesOf(batchEnd++);
        }
        if (round.theirRuns.length < bytes + DataloopSequence.PADDING_BYTES) {
            round.theirRuns = new byte[bytes + bytes / 8 + DataloopSequence.PADDING_BYTES];
        }
        Memory runs = BufferDescriptor.of(round.theirRuns).memory;
        List<PendingOperation> messages = new ArrayList<>();
        for (int rank = firstRank, at = 0; rank < batchEnd; at += round.runsBytesOf(rank++)) {
            move(messages, false, rank, RUNS_TAG, runs, at, round.runsBytesOf(rank));
        }
        int endRank = batchEnd;
        after(messages, () -> serveBatch(round, firstRank, endRank));
    }

    private void serveBatch(Round round, int firstRank, int endRank) {
        Stripe own = stripe();
        long origin = originOf(round, round.ownTurn);
        @Nullable BufferDescriptor[] places = new BufferDescriptor[endRank - firstRank];
        for (int rank = firstRank, at = 0; rank < endRank; at += round.runsBytesOf(rank++)) {
            long from = round.streamOffsets[round.ownTurn];
            long to = round.streamOffsets[round.ownTurn + 1];
            if (rank == comm.rank() && from < to) {
                places[rank - firstRank] = access.view.place(from, to, own, origin);
            } else if (round.runsBytesOf(rank) > 0) {
                Dataloop runs = DataloopSequence.decode(round.theirRuns, at, at + round.runsBytesOf(rank));
                places[rank - firstRank] = own.place(runs, 0, 0, runs.size);
            }
        }
        Runnable next = endRank < comm.size() ? () -> receiveRuns(round, endRank) : () -> endRound(round);
        if (!access.writes) {
            step(() -> readStripe(own, origin), () -> moveBatch(round, firstRank, places, next));
        } else if (endRank < comm.size()) {
            moveBatch(round, firstRank, places, next);
        } else {
            moveBatch(round, firstRank, places, () -> step(() -> writeStripe(own, origin), next));
        }
    }

    private void readStripe(Stripe own, long origin) throws IOException {
        if (own.read(file.local, origin) != FileAccess.NOWHERE) {
            throw new EOFException("it became shorter during the read");
        }
        own.clear();
    }

    private void writeStripe(Stripe own, long origin) throws IOException {
        // After a failed copy the stripe holds bytes that nobody asked to write.
        if (ownFailure == null) {
            own.write(file.local, origin);
        }
    }

    private void moveBatch(Round round, int firstRank, @Nullable BufferDescriptor[] places, Runnable next) {
        List<PendingOperation> messages = new ArrayList<>();
        for (int i = 0; i < places.length; i++) {
            if (places[i] instanceof BufferDescriptor place && firstRank + i != comm.rank()) {
                move(messages, !access.writes, firstRank + i, DATA_TAG, place.memory, place.offset, place.bytes);
            }
        }
        int self = comm.rank() - firstRank;
        if (self >= 0 && self < places.length && places[self] instanceof BufferDescriptor place) {
            note(attempt(action, () -> access.copy(data, round.streamOffsets[round.ownTurn], place, place.bytes)));
        }
        after(messages, next);
    }

    private void endRound(Round round) {
        long next = IntStream.range(0, comm.size())
                .mapToLong(rank -> round.in[WORDS * rank + NEXT])
                .min()
                .orElseThrow();
        after(background, next == FileAccess.NOWHERE ? () -> agreeOnOutcome(this::end) : () -> startRound(round, next));
    }

    private void step(FileErrors.Step step, Runnable next) {
        onDisk(action, false, step, outcome -> {
            note(outcome);
            next.run();
        });
    }

    private void move(
            List<PendingOperation> messages,
            boolean sends,
            int rank,
            int tag,
            Memory memory,
            long offset,
            long length) {
        MessageEngine engine = comm.runtime.engine;
        if (length > 0) {
            messages.add(
                    sends
                            ? engine.send(
                                    comm.context,
                                    0,
                                    rank,
                                    tag,
                                    Element.BYTE,
                                    memory,
                                    offset,
                                    length,
                                    SendMode.NONBLOCKING)
                            : engine.receive(comm.context, 0, rank, tag, Element.BYTE, memory, offset, length));
        }
    }

    private long originOf(Round round, int turn) {
        return (round.firstStripe + turn) * stripeBytes;
    }

    /** A stripe always has the same owner, so that the file system's lock on the stripe stays with one client. */
    private int ownerOf(Round round, int turn) {
        return aggregators[(int) ((round.firstStripe + turn) % aggregators.length)];
    }

    private Stripe stripe() {
        stripe = stripe == null ? file.disk.takeStripe(stripeBytes) : stripe;
        return stripe;
    }
}
