package jmpi.internal.comm;

import java.util.stream.LongStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/**
 * One side of a partitioned send. Each of the sender's partitions is a message of its own, under a tag of its own. The
 * first of those tags travels once, in a setup message that the receiver matches by the program's tag. Callers have
 * entered the guard.
 */
public final class Partitions implements Starter {
    private static final int MAX_PARTITIONS = 1 << 20;

    /** The words of the setup message. */
    private static final int FIRST_TAG = 0;

    private static final int COUNT = 1;
    private static final int BYTES = 2;

    /** From a start until all partitions have moved. */
    private final class Round extends CompoundOperation {
        @Nullable
        Transfer[] transfers = new Transfer[0];

        int unfinished;
        int unready;

        Round() {
            super(data.context(), data.peer(peerRank));
        }

        @Override
        public long statusBytes() {
            return sends ? -1 : buffer.bytes;
        }

        @Override
        public int statusSource() {
            return peerRank;
        }

        @Override
        public int statusTag() {
            return tag;
        }

        @Override
        public @Nullable PendingOperation outgoing() {
            return sends && unready == 0 ? this : null;
        }
    }

    private final MessageEngine engine;
    private final ProgressEngine progress;
    private final Context data;
    private final boolean sends;
    private final BufferDescriptor buffer;
    private final int partitions;
    private final int peerRank;
    private final int tag;
    private final long[] setup = new long[3];
    private final Transfer setupMessage;
    private @Nullable Round round;

    public Partitions(CommImpl comm, boolean sends, BufferDescriptor buffer, int partitions, int peerRank, int tag) {
        this.engine = comm.runtime.engine;
        this.progress = comm.runtime.progress;
        this.data = comm.context.withId(comm.context.context() + Context.PARTITIONS);
        this.sends = sends;
        this.buffer = sends
                ? comm.runtime.buffers.readable(buffer, "buffer")
                : comm.runtime.buffers.writable(buffer, "buffer");
        this.partitions = partitions;
        this.peerRank = ArgumentChecks.checkRank(sends ? "dest" : "source", peerRank, data.size());
        this.tag = ArgumentChecks.checkTag("tag", tag);
        if (partitions < 1 || partitions > MAX_PARTITIONS || buffer.count() % partitions != 0) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "partitions is " + partitions + " but must be from 1 to " + MAX_PARTITIONS
                            + ", and divide the buffer's count, " + buffer.count());
        }
        Context setups = data.withId(comm.context.context() + Context.PARTITION_SETUP);
        BufferDescriptor words = BufferDescriptor.of(setup);
        if (sends) {
            setup[FIRST_TAG] = comm.partitionTags;
            setup[COUNT] = partitions;
            setup[BYTES] = buffer.bytes;
            comm.partitionTags += partitions;
            setupMessage = engine.send(
                    setups, 0, peerRank, tag, words.element, words.memory, 0, words.bytes, SendMode.NONBLOCKING);
        } else {
            setupMessage = engine.receive(setups, 0, peerRank, tag, words.element, words.memory, 0, words.bytes);
        }
    }

    @Override
    public PendingOperation start() {
        buffer.checkReadable("buffer");
        Round next = new Round();
        round = next;
        if (sends) {
            next.transfers = new Transfer[partitions];
            next.unfinished = partitions;
            next.unready = partitions;
            // Until all partitions are ready, the round waits for this rank itself and not for the peer.
            next.waitsFor(engine.self());
        } else if (setupMessage.isDone()) {
            receiveAll(next);
        } else {
            progress.whenDone(setupMessage, () -> receiveAll(next));
        }
        return next;
    }

    public void ready(int partition) {
        Round current = current(true, partition);
        if (current.transfers[partition] != null) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "partition " + partition + " was already marked as ready since the last start");
        }
        long bytes = buffer.bytes / partitions;
        follow(
                current,
                partition,
                engine.send(
                        data,
                        0,
                        peerRank,
                        tagOf(partition),
                        buffer.element,
                        buffer.memory,
                        buffer.offset + partition * bytes,
                        bytes,
                        SendMode.NONBLOCKING));
        if (--current.unready == 0) {
            current.waitsFor(data.peer(peerRank));
        }
    }

    public boolean hasArrived(int partition) {
        Round current = current(false, partition);
        progress.progressOnce();
        if (current.isDone()) {
            current.throwIfFailed();
            return true;
        }
        progress.checkReachablePeriodically(current);
        long theirs = current.transfers.length;
        return theirs > 0
                && LongStream.range(partition * theirs / partitions, Math.ceilDiv((partition + 1) * theirs, partitions))
                        .allMatch(index -> current.transfers[(int) index] instanceof Transfer piece
                                && piece.isDone()
                                && piece.failure() == null);
    }

    private Round current(boolean isForSender, int partition) {
        if (isForSender != sends || round == null) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    round == null
                            ? "the request has not been started"
                            : "the call is for the other side of a partitioned send");
        }
        if (partition < 0 || partition >= partitions) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "partition", partition, 0, partitions - 1);
        }
        return round;
    }

    private void receiveAll(Round current) {
        current.failure = setupMessage.failure();
        if (current.failure == null && setup[BYTES] != buffer.bytes) {
            current.fail(new MpiException(
                    MpiException.Reason.COUNT,
                    "the partitioned send from rank " + peerRank + " with tag " + tag + " has " + setup[BYTES]
                            + " bytes, but the buffer has " + buffer.bytes));
        }
        if (current.failure != null) {
            progress.finish(current);
            return;
        }
        current.transfers = new Transfer[(int) setup[COUNT]];
        current.unfinished = current.transfers.length;
        long bytes = buffer.bytes / setup[COUNT];
        for (int piece = 0; piece < current.transfers.length; piece++) {
            follow(
                    current,
                    piece,
                    engine.receive(
                            data,
                            0,
                            peerRank,
                            tagOf(piece),
                            buffer.element,
                            buffer.memory,
                            buffer.offset + piece * bytes,
                            bytes));
        }
    }

    private void follow(Round current, int index, Transfer transfer) {
        current.transfers[index] = transfer;
        progress.whenDone(transfer, () -> {
            if (transfer.failure() instanceof MpiException failure) {
                current.fail(failure);
            }
            if (--current.unfinished == 0) {
                progress.finish(current);
            }
        });
    }

    private int tagOf(int partition) {
        return (int) (setup[FIRST_TAG] + partition) & Integer.MAX_VALUE;
    }
}
