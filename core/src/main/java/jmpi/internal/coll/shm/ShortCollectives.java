package jmpi.internal.coll.shm;

import static java.util.Objects.requireNonNull;

import java.util.List;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.engine.context.CallSignature;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * The fast path for short blocking collectives on one host: a single round of the segment, with no
 * {@link CollectiveCall}. It posts the same data as the direct algorithms, so ranks need not agree on which path to
 * take. Calls with unusual or wrong arguments are left to the general path, which reports the errors.
 */
public final class ShortCollectives {
    public static final List<Collective> COLLECTIVES = List.of(
            Collective.BARRIER,
            Collective.BCAST,
            Collective.GATHER,
            Collective.SCATTER,
            Collective.ALLGATHER,
            Collective.ALLTOALL,
            Collective.REDUCE,
            Collective.ALLREDUCE);

    /**
     * The longest block that this path takes. For shared-heap buffers the limit is {@link #MAX_ALLOCATED_BYTES}, above
     * which the direct algorithms post by reference.
     */
    private static final long MAX_BYTES = 4095;

    private static final long MAX_ALLOCATED_BYTES = 1023;

    private final Reducer reducer;
    private final SharedHeap heap;
    private final int rank;
    private final int size;

    /** By collective. */
    private final long[] mostBytes = new long[Collective.values().length];

    /** @param mostDirectBytes the length up to which a collective's algorithm is the direct one, or -1 */
    public ShortCollectives(Reducer reducer, SharedHeap heap, Context ranks, long[] mostDirectBytes) {
        this.reducer = reducer;
        this.heap = heap;
        this.rank = ranks.rank();
        this.size = ranks.size();
        // A block for each rank must fit one post.
        long most = Math.min(MAX_BYTES, SegmentLayout.DATA_BYTES / size);
        for (int collective = 0; collective < mostBytes.length; collective++) {
            mostBytes[collective] = Math.min(most, mostDirectBytes[collective]);
        }
    }

    public boolean takesScalarAllReduce() {
        return mostBytes[Collective.ALLREDUCE.number] >= Long.BYTES;
    }

    /** Tells whether {@link #run} takes a call. Arguments that the collective does not have are null. */
    public boolean takes(
            Collective collective,
            @Nullable BufferDescriptor send,
            @Nullable BufferDescriptor recv,
            @Nullable ReduceOp op,
            int root) {
        long most = mostBytes[collective.number];
        if (most < 0 || collective == Collective.BARRIER) {
            return most >= 0;
        }
        boolean receivesBlock = collective == Collective.BCAST || collective == Collective.SCATTER;
        boolean reduces = collective == Collective.REDUCE || collective == Collective.ALLREDUCE;
        boolean hasRoot = receivesBlock || collective == Collective.REDUCE || collective == Collective.GATHER;
        BufferDescriptor own = receivesBlock ? recv : send;
        if (own == null
                || !isPlain(own)
                || (hasRoot && (root < 0 || root >= size))
                || (reduces && (op == null || op.predefinedFor(own.element) == null))) {
            return false;
        }
        long bytes = collective == Collective.ALLTOALL ? own.bytes / size : own.bytes;
        if (bytes == 0
                || bytes > most
                || (bytes > MAX_ALLOCATED_BYTES
                        && (own.memory.heap != null
                                || (collective == Collective.SCATTER && send != null && send.memory.heap != null)))) {
            return false;
        }
        if (collective == Collective.BCAST || (hasRoot && rank != root)) {
            return true;
        }
        BufferDescriptor other = receivesBlock ? send : recv;
        return other != null
                && isPlain(other)
                && other.element == own.element
                && other.bytes == (reduces ? bytes : bytes * size)
                && (collective != Collective.ALLTOALL || (own.bytes == other.bytes && bytes % own.element.bytes == 0))
                && (!own.overlaps(other) || (reduces && own.startsAt(other.memory, other.offset)));
    }

    public void run(
            CollectiveSegment segment,
            int tag,
            Collective collective,
            @Nullable BufferDescriptor send,
            @Nullable BufferDescriptor recv,
            @Nullable ReduceOp op,
            int root) {
        BufferDescriptor own = collective == Collective.BCAST || collective == Collective.SCATTER ? recv : send;
        Element element = own == null ? Element.BYTE : own.element;
        long bytes = own == null ? 0 : collective == Collective.ALLTOALL ? own.bytes / size : own.bytes;
        Predefined operation = op == null ? Predefined.SUM : (Predefined) op.operation();
        segment.begin(collective, element, bytes, tag, CallSignature.of(collective.number, operation.number, root));
        // Another thread may close an allocated buffer while this one waits.
        Memory allocatedSend = send != null && send.memory.heap != null ? send.memory : null;
        Memory allocatedRecv = recv != null && recv.memory.heap != null ? recv.memory : null;
        if (allocatedSend != null) {
            allocatedSend.retain();
        }
        if (allocatedRecv != null) {
            allocatedRecv.retain();
        }
        try {
            if (own == null) {
                segment.stage();
                segment.postStaged();
                segment.awaitAll();
            } else if (collective == Collective.BCAST) {
                bcast(segment, own, root);
            } else if (op != null) {
                reduce(segment, own, recv, operation, root);
            } else if (collective == Collective.GATHER || collective == Collective.ALLGATHER) {
                gather(segment, own, recv, root);
            } else {
                scatter(segment, send, requireNonNull(recv), bytes, root);
            }
            segment.finish();
        } finally {
            if (allocatedSend != null) {
                allocatedSend.release();
            }
            if (allocatedRecv != null) {
                allocatedRecv.release();
            }
            segment.end();
        }
    }

    private void bcast(CollectiveSegment segment, BufferDescriptor buffer, int root) {
        if (rank == root) {
            buffer.memory.copyToAddress(buffer.offset, segment.stage(), buffer.bytes);
            segment.postStaged();
        } else {
            buffer.memory.copyFromAddress(segment.await(root), buffer.offset, buffer.bytes);
        }
    }

    private void reduce(
            CollectiveSegment segment,
            BufferDescriptor send,
            @Nullable BufferDescriptor recv,
            Predefined operation,
            int root) {
        send.memory.copyToAddress(send.offset, segment.stage(), send.bytes);
        if (rank != root) {
            segment.postStaged();
        }
        if (recv != null && (rank == root || root == CollectiveCall.NO_ROOT)) {
            segment.awaitAll();
            reducer.reduceAll(operation, send.element, segment.posts, 0, recv.memory, recv.offset, send.bytes);
        }
    }

    private void gather(CollectiveSegment segment, BufferDescriptor send, @Nullable BufferDescriptor recv, int root) {
        send.memory.copyToAddress(send.offset, segment.stage(), send.bytes);
        if (rank != root) {
            segment.postStaged();
        }
        if (recv != null && (rank == root || root == CollectiveCall.NO_ROOT)) {
            segment.awaitAll();
            for (int member = 0; member < size; member++) {
                recv.memory.copyFromAddress(segment.posts[member], recv.offset + member * send.bytes, send.bytes);
            }
        }
    }

    /** With no root, every rank scatters. */
    private void scatter(
            CollectiveSegment segment, @Nullable BufferDescriptor send, BufferDescriptor recv, long bytes, int root) {
        if (send != null && (rank == root || root == CollectiveCall.NO_ROOT)) {
            // Stage the blocks from rank + 1 on, wrapping round, in the order of BlockRounds.place.
            long staged = segment.stage();
            long upToOwn = (rank + 1) * bytes;
            send.memory.copyToAddress(send.offset + upToOwn, staged, send.bytes - upToOwn);
            send.memory.copyToAddress(send.offset, staged + send.bytes - upToOwn, upToOwn);
            segment.postStaged();
        }
        if (root == CollectiveCall.NO_ROOT) {
            segment.awaitAll();
            for (int member = 0; member < size; member++) {
                recv.memory.copyFromAddress(blockFrom(segment, member, bytes), recv.offset + member * bytes, bytes);
            }
        } else {
            if (rank != root) {
                segment.posts[root] = segment.await(root);
            }
            recv.memory.copyFromAddress(blockFrom(segment, root, bytes), recv.offset, bytes);
        }
    }

    private long blockFrom(CollectiveSegment segment, int member, long bytes) {
        return segment.posts[member]
                + bytes * (segment.isByReference(member) ? rank : BlockRounds.place(size, member, rank));
    }

    private boolean isPlain(BufferDescriptor buffer) {
        return !buffer.type.isDerived && (buffer.memory.needsNoChecks || buffer.memory.isOpenToAllThreadsOf(heap));
    }
}
