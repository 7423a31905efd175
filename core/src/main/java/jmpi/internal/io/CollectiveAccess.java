package jmpi.internal.io;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.p2p.SendMode;
import jmpi.internal.progress.PendingOperation;
import jmpi.internal.reduce.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * A collective read or write, by two-phase I/O. The file is divided into aligned stripes, which the
 * <em>aggregators</em> own in turn. In each round every aggregator handles one stripe:
 *
 * <ol>
 *   <li>All ranks exchange how much each has for it, where their next data lies, and whether they have failed.
 *   <li>They tell it where in the stripe their data lies.
 *   <li>The data moves between their buffers and its stripe, and it writes that, or has read it.
 * </ol>
 *
 * <p>A rank thus needs one stripe of memory, whatever the length of the call. If every rank's pieces are long anyway,
 * each does its own.
 */
final class CollectiveAccess extends FileOperation {
    private static final long MIN_UNAGGREGATED_BYTES = 256 << 10;
    private static final int RUNS_TAG = 0;
    private static final int DATA_TAG = 1;

    /** The words that a rank sends to each other in a round. */
    private static final int RUN_WORDS = 0;

    private static final int NEXT = 1;
    private static final int HAS_FAILED = 2;
    private static final int WORDS = 3;

    private final FileAccess access;
    private final String action;
    private @Nullable MpiException ownFailure;
    private @Nullable Stripe stripe;

    // The round.
    private final long[][] ownRuns;
    private final long[] streamOffsets;
    private final long[][] theirRuns;
    private long origin;
    private long next;

    CollectiveAccess(FileImpl file, FileAccess access, boolean isBlocking) {
        super(file, isBlocking);
        this.access = access;
        this.action = access.writes ? "write" : "read";
        this.ownRuns = new long[file.aggregators.length][];
        this.streamOffsets = new long[file.aggregators.length + 1];
        this.theirRuns = new long[comm.size()][];
        atEnd(() -> file.give(stripe));
    }

    void begin() {
        ownFailure = attempt(action, () -> access.stopAtEndOf(file.local));
        bytes = access.bytes();
        boolean hasLongPieces = bytes == 0 || Math.min(bytes, access.view.meanRunBytes()) >= MIN_UNAGGREGATED_BYTES;
        long[] least = new long[2];
        afterCollective(
                CollectiveVariant.ALLREDUCE,
                new long[] {access.fileOffsetOrNowhere(access.start), hasLongPieces ? 1 : 0},
                BufferDescriptor.of(least),
                Predefined.MIN,
                CollectiveCall.NO_ROOT,
                () -> {
                    if (least[1] == 0 && comm.size() > 1) {
                        startRound(least[0]);
                    } else {
                        runAlone();
                    }
                });
    }

    /** For atomic mode, in which this rank has already done its part. */
    void endWith(@Nullable MpiException outcome) {
        bytes = access.bytes();
        note(outcome);
        agreeOnOutcome();
    }

    private void runAlone() {
        Stripe own = stripe();
        onDisk(action, access.buffer.memory.isConfined(), () -> access.runAlone(file.local, own), this::endWith);
    }

    private void startRound(long firstOffset) {
        int[] aggregators = file.aggregators;
        long firstStripe = firstOffset / file.stripeBytes;
        long[] out = new long[WORDS * comm.size()];
        streamOffsets[0] = access.streamOffsetAt(firstStripe * file.stripeBytes);
        for (int turn = 0; turn < aggregators.length; turn++) {
            long start = (firstStripe + turn) * file.stripeBytes;
            streamOffsets[turn + 1] = access.streamOffsetAt(start + file.stripeBytes);
            ownRuns[turn] = access.view.runs(streamOffsets[turn], streamOffsets[turn + 1], start);
            out[WORDS * ownerOf(firstStripe + turn) + RUN_WORDS] = ownRuns[turn].length;
            origin = ownerOf(firstStripe + turn) == comm.rank() ? start : origin;
        }
        long ownNext = access.fileOffsetOrNowhere(streamOffsets[aggregators.length]);
        for (int rank = 0; rank < comm.size(); rank++) {
            out[WORDS * rank + NEXT] = ownNext;
            out[WORDS * rank + HAS_FAILED] = ownFailure == null ? 0 : 1;
        }
        long[] in = new long[out.length];
        afterCollective(
                CollectiveVariant.ALLTOALL,
                out,
                BufferDescriptor.of(in),
                null,
                CollectiveCall.NO_ROOT,
                () -> exchangeRuns(firstStripe, in));
    }

    private void exchangeRuns(long firstStripe, long[] in) {
        if (IntStream.range(0, comm.size()).anyMatch(rank -> in[WORDS * rank + HAS_FAILED] != 0)) {
            agreeOnOutcome();
            return;
        }
        List<PendingOperation> messages = new ArrayList<>();
        next = FileAccess.NOWHERE;
        for (int rank = 0; rank < comm.size(); rank++) {
            next = Math.min(next, in[WORDS * rank + NEXT]);
            theirRuns[rank] = new long[rank == comm.rank() ? 0 : (int) in[WORDS * rank + RUN_WORDS]];
            BufferDescriptor runs = BufferDescriptor.of(theirRuns[rank]);
            move(messages, false, rank, RUNS_TAG, runs.memory, 0, runs.bytes);
        }
        for (int turn = 0; turn < ownRuns.length; turn++) {
            int owner = ownerOf(firstStripe + turn);
            BufferDescriptor runs = BufferDescriptor.of(ownRuns[turn]);
            if (owner == comm.rank()) {
                theirRuns[owner] = ownRuns[turn];
            } else {
                move(messages, true, owner, RUNS_TAG, runs.memory, 0, runs.bytes);
            }
        }
        after(messages, () -> handleStripe(firstStripe));
    }

    private void handleStripe(long firstStripe) {
        BufferDescriptor[] places = new BufferDescriptor[comm.size()];
        if (Stream.of(theirRuns).allMatch(runs -> runs.length == 0)) {
            exchangeData(firstStripe, places, this::endRound);
            return;
        }
        Stripe own = stripe();
        own.clear();
        for (int rank = 0; rank < places.length; rank++) {
            if (theirRuns[rank].length > 0) {
                places[rank] = own.place(theirRuns[rank]);
            }
        }
        if (access.writes) {
            exchangeData(
                    firstStripe,
                    places,
                    () -> onDisk(action, false, () -> own.write(file.local, origin), outcome -> {
                        note(outcome);
                        endRound();
                    }));
        } else {
            onDisk(action, false, () -> own.read(file.local, origin), outcome -> {
                note(outcome);
                exchangeData(firstStripe, places, this::endRound);
            });
        }
    }

    private void exchangeData(long firstStripe, @Nullable BufferDescriptor[] places, Runnable then) {
        List<PendingOperation> messages = new ArrayList<>();
        for (int rank = 0; rank < places.length; rank++) {
            if (rank != comm.rank() && places[rank] instanceof BufferDescriptor place) {
                move(messages, !access.writes, rank, DATA_TAG, place.memory, place.offset, place.bytes);
            }
        }
        for (int turn = 0; turn < ownRuns.length; turn++) {
            int owner = ownerOf(firstStripe + turn);
            long from = streamOffsets[turn];
            if (owner != comm.rank()) {
                move(
                        messages,
                        access.writes,
                        owner,
                        DATA_TAG,
                        access.buffer.memory,
                        access.memoryOffset(from),
                        streamOffsets[turn + 1] - from);
            } else if (places[owner] instanceof BufferDescriptor place) {
                note(attempt(action, () -> access.copy(from, place)));
            }
        }
        after(messages, then);
    }

    private void endRound() {
        if (next == FileAccess.NOWHERE) {
            agreeOnOutcome();
        } else {
            startRound(next);
        }
    }

    private void agreeOnOutcome() {
        long[] failed = new long[1];
        afterCollective(
                CollectiveVariant.ALLREDUCE,
                new long[] {ownFailure == null ? comm.size() : comm.rank()},
                BufferDescriptor.of(failed),
                Predefined.MIN,
                CollectiveCall.NO_ROOT,
                () -> {
                    int rank = (int) failed[0];
                    if (rank == comm.size()) {
                        end();
                        return;
                    }
                    byte[] text = FileErrors.encode(ownFailure);
                    afterCollective(CollectiveVariant.BCAST, null, BufferDescriptor.of(text), null, rank, () -> {
                        fail(ownFailure != null ? ownFailure : FileErrors.decode(comm, rank, file.path, text));
                        end();
                    });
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

    /** A stripe always has the same owner, so that a file system's locks on it do not wander. */
    private int ownerOf(long stripeNumber) {
        return file.aggregators[(int) (stripeNumber % file.aggregators.length)];
    }

    private Stripe stripe() {
        stripe = stripe == null ? file.takeStripe() : stripe;
        return stripe;
    }

    private void note(@Nullable MpiException outcome) {
        ownFailure = ownFailure == null ? outcome : ownFailure;
    }
}
