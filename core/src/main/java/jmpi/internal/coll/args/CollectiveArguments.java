package jmpi.internal.coll.args;

import java.util.List;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/**
 * Checks a collective's arguments, and describes them as a {@link CollectiveCall}. Nothing here waits or communicates.
 */
public abstract sealed class CollectiveArguments permits IntraArguments, InterArguments {
    final CollectiveEngine collectives;
    final BufferChecks buffers;

    public final Team team;

    public final int rank;

    /** The number of ranks that this one can name. */
    public final int peers;

    CollectiveArguments(CollectiveEngine collectives, BufferChecks buffers, Team team, Context context) {
        this.collectives = collectives;
        this.buffers = buffers;
        this.team = team;
        this.rank = context.rank();
        this.peers = context.size();
    }

    /** Arguments that the form does not have are null, or {@link CollectiveCall#NO_ROOT}. */
    public abstract void describe(
            CollectiveVariant variant,
            @Nullable BufferDescriptor send,
            @Nullable BlockLayout sendBlocks,
            @Nullable BufferDescriptor recv,
            @Nullable BlockLayout recvBlocks,
            @Nullable ReduceOp op,
            int root);

    /** Describes an exchange in which every block is a buffer of its own. */
    public abstract void describeEach(boolean amongNeighbors, List<BufferDescriptor> send, List<BufferDescriptor> recv);

    static MpiException noTopology() {
        return new MpiException(MpiException.Reason.TOPOLOGY, "the communicator has no topology, and so no neighbours");
    }

    static void whole(BufferLayout layout, BufferDescriptor buffer) {
        layout.setEqual(buffer.memory, buffer.offset, buffer.bytes, 1);
    }

    /** Divides a buffer as {@code blocks} says, or else equally. */
    static void divide(
            BufferLayout layout,
            BufferDescriptor buffer,
            String name,
            @Nullable BlockLayout blocks,
            String blocksName,
            int parts) {
        if (blocks == null) {
            layout.setEqual(buffer.memory, buffer.offset, blockCount(buffer, name, parts) * buffer.type.size, parts);
        } else {
            blocks.checkFits(blocksName, buffer, parts);
            layout.setVarying(buffer.memory, buffer.offset, buffer.type.size, blocks.counts, blocks.offsets);
        }
    }

    static long blockCount(BufferDescriptor buffer, String name, int parts) {
        long count = parts == 0 ? 0 : buffer.count() / parts;
        if (parts > 0 && count * parts != buffer.count()) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has count " + buffer.count() + " but must have a multiple of " + parts
                            + ", the number of ranks");
        }
        return count;
    }

    static void checkPacked(@Nullable BlockLayout blocks) {
        if (blocks != null && !blocks.packed) {
            throw new MpiException(
                    MpiException.Reason.COUNT, "blocks must lie end to end from offset 0, but are " + blocks);
        }
    }

    /** Describes an exchange whose two directions need not agree in length or type. */
    final void exchange(
            CollectiveCall call,
            BufferDescriptor send,
            @Nullable BlockLayout sendBlocks,
            int sends,
            BufferDescriptor recv,
            @Nullable BlockLayout recvBlocks,
            int receives) {
        divide(call.send, buffers.readable(send, "send"), "send", sendBlocks, "sendBlocks", sends);
        divide(call.recv, buffers.writable(recv, "recv"), "recv", recvBlocks, "recvBlocks", receives);
        call.overwritesInput = send.overlaps(recv);
        call.varying(send.element == recv.element ? send.element : Element.BYTE, 0);
    }

    /** The blocks' types may all differ, so they travel as bytes. */
    final void each(
            CollectiveCall call, List<BufferDescriptor> send, int sends, List<BufferDescriptor> recv, int receives) {
        send.forEach(buffer -> buffers.readable(buffer, "a buffer in send"));
        recv.forEach(buffer -> buffers.writable(buffer, "a buffer in recv"));
        each(call.send, send, "send", sends);
        each(call.recv, recv, "recv", receives);
        for (int block = 0; block < Math.min(sends, receives); block++) {
            call.overwritesInput |= send.get(block).overlaps(recv.get(block));
        }
    }

    private static void each(BufferLayout layout, List<BufferDescriptor> buffers, String name, int parts) {
        if (buffers.size() != parts) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    name + " has " + buffers.size() + " buffers but must have one for each of " + parts + " ranks");
        }
        layout.setEach(
                buffers.stream().map(buffer -> buffer.memory).toArray(Memory[]::new),
                buffers.stream().mapToLong(buffer -> buffer.bytes).toArray(),
                buffers.stream().mapToLong(buffer -> buffer.offset).toArray());
    }
}
