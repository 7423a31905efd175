package jmpi.internal.comm;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.util.List;
import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.algorithm.ScalarAllreduce;
import jmpi.internal.coll.args.CollectiveArguments;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.coll.shm.CollectiveSegment;
import jmpi.internal.coll.shm.ShortCollectives;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.startup.runtime.CallGate;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.ScalarBuffer;
import org.jspecify.annotations.Nullable;

/**
 * A communicator's collectives: it has their arguments checked, and hands the calls to the {@link CollectiveEngine}.
 */
public final class CommCollectives {
    public final CollectiveArguments arguments;
    public final Team team;
    private final CallGuard guard;
    private final CallGate gate;

    private final CollectiveEngine collectives;

    private final MessageEngine engine;

    private final ScalarBuffer.Pool scalars;

    private final BufferChecks buffers;
    private final boolean hasShortAllReduce;
    private final @Nullable ShortCollectives shortCollectives;
    private final @Nullable ScalarAllreduce betweenHosts;

    private boolean inCollective;

    CommCollectives(
            CallGuard guard,
            CollectiveArguments arguments,
            CollectiveEngine collectives,
            MessageEngine engine,
            ScalarBuffer.Pool scalars,
            BufferChecks buffers) {
        this.guard = guard;
        this.gate = guard.gate;
        this.collectives = collectives;
        this.engine = engine;
        this.scalars = scalars;
        this.buffers = buffers;
        this.arguments = arguments;
        this.team = arguments.team;
        team.owner = guard;

        this.shortCollectives = collectives.shortCollectivesOf(team);
        this.betweenHosts = collectives.scalarAllreduceOf(team);
        this.hasShortAllReduce = shortCollectives != null && shortCollectives.takesScalarAllReduce();
    }

    /** Makes a blocking call. Arguments that the variant does not have are null, or {@link CollectiveCall#NO_ROOT}. */
    public void call(
            CollectiveVariant variant,
            @Nullable BufferDescriptor send,
            @Nullable BlockLayout sendBlocks,
            @Nullable BufferDescriptor recv,
            @Nullable BlockLayout recvBlocks,
            @Nullable ReduceOp op,
            int root) {
        long effects = gate.enter(variant.call);
        try {
            if (variant.isPlain
                    && sendBlocks == null
                    && recvBlocks == null
                    && shortCollectives != null
                    && team.segment instanceof CollectiveSegment segment
                    && isUsual()
                    && shortCollectives.takes(variant.collective, send, recv, op, root)) {
                try {
                    shortCollectives.run(segment, team.nextTag(), variant.collective, send, recv, op, root);
                } catch (Throwable e) {
                    onShortCallFailure(e);
                    throw e;
                }
            } else {
                guard.checkUsable();
                arguments.describe(variant, send, sendBlocks, recv, recvBlocks, op, root);
                runDescribed();
            }
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    public void callEach(boolean amongNeighbors, List<BufferDescriptor> send, List<BufferDescriptor> recv) {
        guard.run(amongNeighbors ? "neighborAllToAllw" : "allToAllw", () -> {
            arguments.describeEach(amongNeighbors, send, recv);
            runDescribed();
        });
    }

    /** As {@link #callOnScalar}, for the commonest such call. */
    public long allReduce(Element element, long bits, @Nullable ReduceOp op) {
        long effects = gate.enter("allReduce");
        try {
            CollectiveSegment segment = hasShortAllReduce ? team.segment : null;
            if (op == null
                    || (segment == null && betweenHosts == null)
                    || !isUsual()
                    || !(op.predefinedFor(element) instanceof Predefined operation)) {
                return callOnScalar(CollectiveVariant.ALLREDUCE, element, bits, op, NO_ROOT);
            }
            try {
                return segment != null
                        ? segment.allReduce(team.nextTag(), element, bits, operation)
                        : allReduceBetweenHosts(element, bits, operation);
            } catch (Throwable e) {
                onShortCallFailure(e);
                throw e;
            }
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /** Makes a blocking call on one value, given and returned as bits. */
    public long callOnScalar(CollectiveVariant variant, Element element, long bits, @Nullable ReduceOp op, int root) {
        long effects = gate.enter(variant.call);
        try {
            ScalarBuffer scalar = scalars.take();
            try {
                BufferDescriptor value = scalar.holding(element, bits);
                call(variant, value, null, value, null, op, root);
                return scalar.bits(element);
            } finally {
                scalars.give(scalar);
            }
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /** Starts the call that {@link #arguments} last described. The caller has entered the guard. */
    public PendingOperation startDescribed() {
        return collectives.start(team);
    }

    /** Returns the starter of a persistent collective. The caller has run {@code description} once as a check. */
    public Starter persistent(Runnable description) {
        int tag = team.nextPersistentTag();
        return () -> {
            description.run();
            return collectives.start(team, tag);
        };
    }

    // The calls that jmpi makes for itself.

    public void barrier() {
        call(CollectiveVariant.BARRIER, null, null, null, null, null, NO_ROOT);
    }

    public PendingOperation startBarrier() {
        arguments.describe(CollectiveVariant.BARRIER, null, null, null, null, null, NO_ROOT);
        return startDescribed();
    }

    public void bcast(BufferDescriptor buffer, int root) {
        call(CollectiveVariant.BCAST, null, null, buffer, null, null, root);
    }

    public long bcast(long value, int root) {
        return callOnScalar(CollectiveVariant.BCAST, Element.LONG, value, null, root);
    }

    public int allReduceMax(int value) {
        return (int)
                callOnScalar(CollectiveVariant.ALLREDUCE, Element.INT, value, ReduceOp.of(Predefined.MAX), NO_ROOT);
    }

    /** Returns all ranks' words, of which each gives the same number. */
    public long[] allGather(long... words) {
        long[] all = new long[words.length * arguments.peers];
        call(
                CollectiveVariant.ALLGATHER,
                BufferDescriptor.of(words),
                null,
                BufferDescriptor.of(all),
                null,
                null,
                NO_ROOT);
        return all;
    }

    public void allGatherv(BufferDescriptor send, BufferDescriptor recv, BlockLayout blocks) {
        call(CollectiveVariant.ALLGATHER, send, null, recv, blocks, null, NO_ROOT);
    }

    /** Sends one word to each rank, and returns one from each. */
    public long[] allToAll(long[] words) {
        long[] got = new long[words.length];
        call(
                CollectiveVariant.ALLTOALL,
                BufferDescriptor.of(words),
                null,
                BufferDescriptor.of(got),
                null,
                null,
                NO_ROOT);
        return got;
    }

    public void allToAllv(
            BufferDescriptor send, BlockLayout sendBlocks, BufferDescriptor recv, BlockLayout recvBlocks) {
        call(CollectiveVariant.ALLTOALLV, send, sendBlocks, recv, recvBlocks, null, NO_ROOT);
    }

    /** Broadcasts into the start of buffers that may be longer than the root's, and returns the length. */
    public long bcastPrefix(BufferDescriptor buffer, int root) {
        long effects = gate.enter("bcast");
        try {
            guard.checkUsable();
            return bcastLengthAndData(buffer, root);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    void checkNoCollectiveRuns() {
        if (inCollective || (team.segment != null && team.segment.isRunning)) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    "another thread is in a collective on this communicator; give each thread its own dup()");
        }
    }

    void runDescribed() {
        checkNoCollectiveRuns();
        inCollective = true;
        try {
            collectives.run(team);
        } finally {
            inCollective = false;
        }
    }

    /** Tells whether a fast path may run: the communicator is usable and idle, with no fault, profiler or recorder. */
    private boolean isUsual() {
        return guard.unusable == null
                && !inCollective
                && (team.segment == null || !team.segment.isRunning)
                && !engine.faults.communicators.any
                && (gate.usualCaller.thread != null || (engine.profiler == null && !FlightRecorder.isInitialized()));
    }

    private long allReduceBetweenHosts(Element element, long bits, Predefined operation) {
        inCollective = true;
        try {
            return requireNonNull(betweenHosts).run(team.nextTag(), element, bits, operation);
        } finally {
            inCollective = false;
        }
    }

    /** Fails the team, unless the cause is a death or a revocation, which reaches every rank anyway. */
    private void onShortCallFailure(Throwable cause) {
        if (!CommunicatorFaults.isFault(cause)) {
            collectives.fail(team);
        }
    }

    private long bcastLengthAndData(BufferDescriptor buffer, int root) {
        if (arguments.rank == root) {
            buffers.readable(buffer, "buffer");
        } else {
            buffers.writable(buffer, "buffer");
        }
        long bytes = bcast(buffer.bytes, root);
        Element element = buffer.element;
        if (bytes > buffer.bytes || !element.accepts(Element.BYTE, bytes)) {
            // Take part with a temporary buffer before throwing, since other ranks may get the data through this one.
            bcast(BufferDescriptor.temporary(Element.BYTE, bytes), root);
            throw new MpiException(
                    bytes > buffer.bytes ? MpiException.Reason.TRUNCATED : MpiException.Reason.TYPE,
                    "the root sent " + bytes + " bytes, which do not fit this rank's " + buffer);
        }
        bcast(
                bytes == buffer.bytes
                        ? buffer
                        : new BufferDescriptor(
                                buffer.memory, buffer.offset, element.countIn(bytes), Datatype.of(element)),
                root);
        return bytes;
    }
}
