package jmpi;

import static java.util.Objects.requireNonNull;
import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.Hints;
import jmpi.internal.comm.PointToPoint;
import jmpi.internal.comm.PointToPoint.Mode;
import jmpi.internal.comm.Recovery;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import jmpi.internal.services.records.RecordCodec;
import jmpi.internal.startup.runtime.CallGate;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/**
 * Ranks with their own stream of messages, which no other communicator's calls can match. A {@link Comm} joins one
 * group of ranks, and an {@link InterComm} two.
 *
 * <p>Every rank must make the same collective calls in the same order, with the same root, operation, type and counts.
 * A call that is refused for a bad argument has done nothing, and can be made again. A collective that fails part-way
 * leaves the communicator unusable. After a member's death only the collectives fail. In both cases {@link #shrink}
 * replaces it.
 */
public abstract sealed class Communicator implements AutoCloseable permits ScalarCollectives, InterComm {
    /** {@code MPI_ANY_SOURCE}: as a source, matches a message from any rank. */
    public static final int ANY_SOURCE = Ranks.ANY;

    /** {@code MPI_ANY_TAG}: as a receive's tag, matches any tag. */
    public static final int ANY_TAG = Ranks.ANY;

    /** A rank that is nobody: sending to it or receiving from it does nothing, at once. */
    public static final int NULL_RANK = Ranks.NULL_RANK;

    /** {@code MPI_UNDEFINED}: stands for no rank or count. */
    public static final int UNDEFINED = Ranks.UNDEFINED;

    final Mpi mpi;
    final CommImpl impl;
    final CallGuard guard;
    private final CallGate gate;
    private final PointToPoint pointToPoint;

    Communicator(Mpi mpi, CommImpl impl) {
        this.mpi = mpi;
        this.impl = impl;
        this.guard = impl.guard;
        this.gate = guard.gate;
        this.pointToPoint = impl.pointToPoint;

        impl.handle = this;
    }

    /**
     * {@code MPI_Comm_rank}: returns this process's rank, from 0 to {@code size() - 1}. Any thread may call it, at any
     * time.
     */
    public int rank() {
        return impl.rank();
    }

    /** {@code MPI_Comm_size}: returns the number of ranks. Any thread may call it, at any time. */
    public int size() {
        return impl.size();
    }

    // Point-to-point communication.

    /**
     * {@code MPI_Send}: sends the whole buffer, and returns when it may be changed. That may or may not be before the
     * message is received, so a program must not rely on either. Messages from one rank that match the same receive
     * arrive in order.
     *
     * @param dest a rank, or {@link Comm#NULL_RANK}
     * @param tag any number from 0
     */
    public void send(Buf buffer, int dest, int tag) {
        var _ = pointToPoint.send(
                buffer.memory, buffer.offset, buffer.bytes, buffer.type.datatype, dest, tag, SendMode.BLOCKING);
    }

    /** {@code MPI_Ssend}: as {@link #send}, but returns only once a receive has matched the message. */
    public void ssend(Buf buffer, int dest, int tag) {
        sendAndWait("ssend", buffer, dest, tag, Mode.SYNCHRONOUS);
    }

    /**
     * {@code MPI_Bsend}: as {@link #send}, but never waits for the receiver: it sends a copy, which counts against
     * {@code JMPI_MAX_SHARED} until it has left.
     */
    public void bsend(Buf buffer, int dest, int tag) {
        sendAndWait("bsend", buffer, dest, tag, Mode.BUFFERED);
    }

    /**
     * {@code MPI_Rsend}: as {@link #send}, by a program that knows that the receive has started. It is no faster, and
     * safe if that is wrong.
     */
    public void rsend(Buf buffer, int dest, int tag) {
        sendAndWait("rsend", buffer, dest, tag, Mode.STANDARD);
    }

    /**
     * {@code MPI_Buffer_flush}: waits until the buffered and released sends that this rank has started, on any
     * communicator, have left.
     */
    public void flushBuffered() {
        guard.run(impl.runtime.detachedSends::flush);
    }

    /** {@code MPI_Isend}: starts a {@link #send}. */
    public Request isend(Buf buffer, int dest, int tag) {
        // It is made first, so that nothing can fail once the message has left.
        Request request = new Request(guard, Type.BYTE);
        request.operation = pointToPoint.send(
                buffer.memory, buffer.offset, buffer.bytes, buffer.type.datatype, dest, tag, SendMode.NONBLOCKING);
        return request;
    }

    /** {@code MPI_Issend}: starts an {@link #ssend}. */
    public Request issend(Buf buffer, int dest, int tag) {
        return sendWithRequest("issend", buffer, dest, tag, Mode.SYNCHRONOUS);
    }

    /** {@code MPI_Ibsend}: makes a {@link #bsend}, and returns a request that is complete. */
    public Request ibsend(Buf buffer, int dest, int tag) {
        return sendWithRequest("ibsend", buffer, dest, tag, Mode.BUFFERED);
    }

    /** {@code MPI_Irsend}: starts an {@link #rsend}. */
    public Request irsend(Buf buffer, int dest, int tag) {
        return sendWithRequest("irsend", buffer, dest, tag, Mode.STANDARD);
    }

    /** {@code MPI_Send_init}: makes a request that is an {@link #isend} each time that it is started. */
    public PersistentRequest sendInit(Buf buffer, int dest, int tag) {
        return persistentSend("isend", buffer, dest, tag, Mode.STANDARD);
    }

    /** {@code MPI_Ssend_init}: makes a request that is an {@link #issend} each time that it is started. */
    public PersistentRequest ssendInit(Buf buffer, int dest, int tag) {
        return persistentSend("issend", buffer, dest, tag, Mode.SYNCHRONOUS);
    }

    /** {@code MPI_Bsend_init}: makes a request that is an {@link #ibsend} each time that it is started. */
    public PersistentRequest bsendInit(Buf buffer, int dest, int tag) {
        return persistentSend("ibsend", buffer, dest, tag, Mode.BUFFERED);
    }

    /** {@code MPI_Rsend_init}: makes a request that is an {@link #irsend} each time that it is started. */
    public PersistentRequest rsendInit(Buf buffer, int dest, int tag) {
        return persistentSend("irsend", buffer, dest, tag, Mode.STANDARD);
    }

    /**
     * {@code MPI_Recv}: receives a message into the start of the buffer. A message that is too long or of another type
     * is used up, leaves the buffer as it was, and throws.
     *
     * @param source a rank, {@link Comm#ANY_SOURCE} or {@link Comm#NULL_RANK}
     * @param tag a tag or {@link Comm#ANY_TAG}
     */
    public Status recv(Buf buffer, int source, int tag) {
        return receive(buffer.memory, buffer.offset, buffer.bytes, buffer.type, source, tag);
    }

    /** {@code MPI_Irecv}: starts a {@link #recv}. */
    public Request irecv(Buf buffer, int source, int tag) {
        Request request = new Request(guard, buffer.type);
        request.operation =
                pointToPoint.irecv(buffer.memory, buffer.offset, buffer.bytes, buffer.type.datatype, source, tag);
        return request;
    }

    /** {@code MPI_Recv_init}: makes a request that is an {@link #irecv} each time that it is started. */
    public PersistentRequest recvInit(Buf buffer, int source, int tag) {
        return guard.call(() ->
                new PersistentRequest(guard, buffer.type(), pointToPoint.recvInit(buffer.descriptor(), source, tag)));
    }

    /**
     * {@code MPI_Sendrecv}: sends and receives at once, so that ranks in a cycle cannot block each other. The buffers
     * must not overlap.
     */
    public Status sendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        long effects = gate.enter("sendRecv");
        try {
            Transfer pair =
                    pointToPoint.sendRecv(send.descriptor(), dest, sendTag, recv.descriptor(), source, recvTag, true);
            return Status.of(pointToPoint.awaitReceive("sendRecv", pair), recv.type, null);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /**
     * {@code MPI_Isendrecv}: starts a {@link #sendRecv}. The request is complete when both halves are, and cannot be
     * cancelled.
     */
    public Request isendRecv(Buf send, int dest, int sendTag, Buf recv, int source, int recvTag) {
        return guard.call(() -> new Request(
                guard,
                pointToPoint.sendRecv(send.descriptor(), dest, sendTag, recv.descriptor(), source, recvTag, false),
                recv.type()));
    }

    /**
     * {@code MPI_Sendrecv_replace}: as {@link #sendRecv}, with the message replacing what was sent. It makes a
     * temporary copy of the buffer.
     */
    public Status sendRecvReplace(Buf buffer, int dest, int sendTag, int source, int recvTag) {
        return sendRecv(copyOf(buffer), dest, sendTag, buffer, source, recvTag);
    }

    /** {@code MPI_Isendrecv_replace}: starts a {@link #sendRecvReplace}. */
    public Request isendRecvReplace(Buf buffer, int dest, int sendTag, int source, int recvTag) {
        return isendRecv(copyOf(buffer), dest, sendTag, buffer, source, recvTag);
    }

    /** {@code MPI_Probe}: waits for a message that {@link #recv} would match, and describes it without receiving it. */
    public Status probe(int source, int tag) {
        return guard.call(() -> Status.of(pointToPoint.probe(source, tag)));
    }

    /** {@code MPI_Iprobe}: as {@link #probe}, but returns nothing instead of waiting. */
    public Optional<Status> iprobe(int source, int tag) {
        long effects = gate.enter("iprobe");
        try {
            UnexpectedMessage message = pointToPoint.iprobe(source, tag);
            return message == null && source != NULL_RANK ? Optional.empty() : Optional.of(Status.of(message));
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    /**
     * {@code MPI_Mprobe}: as {@link #probe}, but reserves the message, so that no other receive or probe can match it.
     */
    public Message mprobe(int source, int tag) {
        return guard.call(() -> new Message(guard, pointToPoint.probe(source, tag)));
    }

    /** {@code MPI_Improbe}: as {@link #mprobe}, but returns nothing instead of waiting. */
    public Optional<Message> improbe(int source, int tag) {
        return guard.call(() -> iprobe(source, tag).isPresent() ? Optional.of(mprobe(source, tag)) : Optional.empty());
    }

    /** {@code MPI_Psend_init}: makes a persistent send of a buffer in equal partitions. */
    public PartitionedRequest psendInit(Buf buffer, int partitions, int dest, int tag) {
        return PartitionedRequest.of(this, true, buffer, partitions, dest, tag);
    }

    /** {@code MPI_Precv_init}: makes the receive for a {@link #psendInit}. It takes no wildcards. */
    public PartitionedRequest precvInit(Buf buffer, int partitions, int source, int tag) {
        return PartitionedRequest.of(this, false, buffer, partitions, source, tag);
    }

    /** Returns the calls that send and receive Java objects by the given codec. */
    public <T> ObjectCalls<T> objects(Codec<T> codec) {
        return new ObjectCalls<>(this, codec);
    }

    /**
     * As {@link #objects(Codec)}: by {@link Codec#of(Class)} for records that are not {@code Serializable}, and
     * otherwise by Java serialisation.
     */
    public <T> ObjectCalls<T> objects(Class<T> type) {
        return objects(RecordCodec.isOnlyWayFor(type) ? Codec.of(type) : Codec.serialization(type));
    }

    /** As {@link #objects(Codec)}, by {@link Codec#of(GenericType)}. */
    public <T> ObjectCalls<T> objects(GenericType<T> type) {
        return objects(Codec.of(type));
    }

    // Collective communication.

    /**
     * Returns the forms of the collectives that start and return at once. All ranks start them in the same order as
     * their blocking calls, and never match one with a blocking form. Any number may be under way.
     */
    public Collectives<Request> nonblocking() {
        return new Collectives<>(
                impl.collectives.arguments,
                description -> guard.call("nonblocking collective", () -> {
                    description.run();
                    return new Request(guard, impl.collectives.startDescribed(), Type.BYTE);
                }));
    }

    /**
     * Returns the forms of the collectives that only make a request. All ranks make them in the same order as their
     * other collectives, but may start them in any order.
     */
    public Collectives<PersistentRequest> persistent() {
        return new Collectives<>(
                impl.collectives.arguments,
                description -> guard.call("persistent collective", () -> {
                    description.run();
                    return new PersistentRequest(guard, Type.BYTE, impl.collectives.persistent(description));
                }));
    }

    /** {@code MPI_Barrier}: returns once every rank has called it. */
    public void barrier() {
        call(CollectiveVariant.BARRIER, null, null, null, null, null, NO_ROOT);
    }

    /** {@code MPI_Bcast}: copies the root's buffer into every other rank's. */
    public void bcast(Buf buffer, int root) {
        call(CollectiveVariant.BCAST, null, null, buffer, null, null, root);
    }

    /**
     * {@code MPI_Gather}: collects each rank's {@code send} in the root's {@code recv}, in rank order. For the in-place
     * form, the root's {@code send} is its own slice of {@code recv}.
     *
     * @param recv {@code size()} times as long as {@code send}; only the root's is used
     */
    public void gather(Buf send, @Nullable Buf recv, int root) {
        call(CollectiveVariant.GATHER, send, null, recv, null, null, root);
    }

    /**
     * {@code MPI_Gatherv}: as {@link #gather}, into blocks that vary. Only the root's {@code recv} and {@code blocks}
     * are used.
     */
    public void gatherv(Buf send, @Nullable Buf recv, @Nullable Blocks blocks, int root) {
        call(CollectiveVariant.GATHERV, send, null, recv, blocks, null, root);
    }

    /**
     * {@code MPI_Scatter}: deals the root's {@code send} out to the ranks' {@code recv}, in rank order. For the
     * in-place form, the root's {@code recv} is its own slice of {@code send}.
     *
     * @param send {@code size()} times as long as {@code recv}; only the root's is used
     */
    public void scatter(@Nullable Buf send, Buf recv, int root) {
        call(CollectiveVariant.SCATTER, send, null, recv, null, null, root);
    }

    /**
     * {@code MPI_Scatterv}: as {@link #scatter}, from blocks that vary. Only the root's {@code send} and {@code blocks}
     * are used.
     */
    public void scatterv(@Nullable Buf send, @Nullable Blocks blocks, Buf recv, int root) {
        call(CollectiveVariant.SCATTERV, send, blocks, recv, null, null, root);
    }

    /** {@code MPI_Allgather}: as {@link #gather}, with every rank getting the result. */
    public void allGather(Buf send, Buf recv) {
        call(CollectiveVariant.ALLGATHER, send, null, recv, null, null, NO_ROOT);
    }

    /**
     * {@code MPI_Allgatherv}: as {@link #allGather(Buf, Buf)}, into blocks that vary. Their counts must be the same on
     * all ranks.
     */
    public void allGatherv(Buf send, Buf recv, Blocks blocks) {
        call(CollectiveVariant.ALLGATHER, send, null, recv, requireNonNull(blocks), null, NO_ROOT);
    }

    /** {@code MPI_Alltoall}: sends the i-th of {@code size()} equal blocks to rank i, and receives the i-th from it. */
    public void allToAll(Buf send, Buf recv) {
        call(CollectiveVariant.ALLTOALL, send, null, recv, null, null, NO_ROOT);
    }

    /**
     * {@code MPI_Alltoallv}: as {@link #allToAll(Buf, Buf)}, with blocks that vary. Each block must be as long as its
     * receiver expects.
     */
    public void allToAllv(Buf send, Blocks sendBlocks, Buf recv, Blocks recvBlocks) {
        call(CollectiveVariant.ALLTOALLV, send, sendBlocks, recv, recvBlocks, null, NO_ROOT);
    }

    /**
     * {@code MPI_Alltoallw}: as {@link #allToAllv}, with a buffer of any type for each rank. Lengths are checked, but
     * types are not. For the in-place form, both lists are the same.
     */
    public void allToAllw(List<Buf> send, List<Buf> recv) {
        impl.collectives.callEach(false, Buf.descriptorsOf(send), Buf.descriptorsOf(recv));
    }

    /**
     * {@code MPI_Reduce}: combines the ranks' {@code send} buffers element by element, in rank order, into the root's
     * {@code recv}.
     *
     * @param recv as long as {@code send}; only the root's is used
     */
    public void reduce(Buf send, @Nullable Buf recv, Op op, int root) {
        call(CollectiveVariant.REDUCE, send, null, recv, null, op, root);
    }

    /** {@code MPI_Allreduce}: as {@link #reduce(Buf, Buf, Op, int)}, with every rank getting the same bits. */
    public void allReduce(Buf send, Buf recv, Op op) {
        call(CollectiveVariant.ALLREDUCE, send, null, recv, null, op, NO_ROOT);
    }

    /**
     * {@code MPI_Reduce_scatter_block}: reduces {@code send}, and gives the i-th of the result's {@code size()} equal
     * blocks to rank i. For the in-place form, {@code recv} is any slice of {@code send}.
     */
    public void reduceScatterBlock(Buf send, Buf recv, Op op) {
        call(CollectiveVariant.REDUCE_SCATTER, send, null, recv, null, op, NO_ROOT);
    }

    /**
     * {@code MPI_Reduce_scatter}: as {@link #reduceScatterBlock}, with blocks that vary. They must lie end to end, and
     * be the same on all ranks.
     */
    public void reduceScatter(Buf send, Blocks blocks, Buf recv, Op op) {
        call(CollectiveVariant.REDUCE_SCATTER, send, requireNonNull(blocks), recv, null, op, NO_ROOT);
    }

    // The communicator itself.

    /** {@code MPI_Comm_group}: returns the ranks of this process's own group. Any thread may call it, at any time. */
    public Group group() {
        return new Group(impl.group());
    }

    /** {@code MPI_Comm_compare}: compares two communicators' groups. */
    public Similarity compare(Communicator other) {
        if (equals(other)) {
            return Similarity.IDENTICAL;
        }
        if (this instanceof InterComm != other instanceof InterComm) {
            return Similarity.UNEQUAL;
        }
        return Collections.max(List.of(
                Similarity.CONGRUENT,
                group().compare(other.group()),
                peerGroup().compare(other.peerGroup())));
    }

    /**
     * {@code MPI_Comm_dup}: collectively makes a communicator with the same ranks, topology and error handler, as a
     * library needs to keep its messages apart. Attributes are copied as their keys say; the name and the info are not.
     */
    public abstract Communicator dup();

    /** {@code MPI_Comm_idup}: starts a {@link #dup}. */
    public abstract ValueRequest<? extends Communicator> idup();

    /**
     * {@code MPIX_Comm_revoke}: makes this communicator's pending and later messages and collectives fail with the
     * reason {@code REVOKED}, on all its ranks. One rank's call is enough, and it does not wait.
     */
    public void revoke() {
        guard.callToRecover("revoke", () -> {
            new Recovery(impl).revoke();
            return this;
        });
    }

    /** {@code MPIX_Comm_is_revoked}: tells whether this rank has heard of a {@link #revoke}. */
    public boolean isRevoked() {
        return guard.callToRecover("isRevoked", new Recovery(impl)::isRevoked);
    }

    /**
     * {@code MPIX_Comm_get_failed}: returns the ranks that this rank knows to be dead, in the order in which it learnt
     * of them, so a later list starts with an earlier one. In an {@link InterComm}, rank r of the own group is listed
     * as {@code remoteSize() + r}.
     */
    public List<Integer> failedRanks() {
        return guard.callToRecover("failedRanks", new Recovery(impl)::failedRanks);
    }

    /**
     * {@code MPIX_Comm_ack_failed}: as {@link #failedRanks}, after which those no longer make wildcard receives throw,
     * nor {@link #agree} give false.
     */
    public List<Integer> acknowledgeFailures() {
        return guard.callToRecover("acknowledgeFailures", new Recovery(impl)::acknowledge);
    }

    /**
     * {@code MPIX_Comm_agree}: collectively tells whether all ranks passed true. A rank that has died or exited counts
     * as false, unless every survivor has {@linkplain #acknowledgeFailures acknowledged} its death. The survivors get
     * the same answer whoever dies meanwhile, and neither a death nor a {@link #revoke} makes it throw.
     */
    public boolean agree(boolean flag) {
        return agree(flag ? 1 : 0) != 0;
    }

    /** {@code MPIX_Comm_agree}: as {@link #agree(boolean)} for each bit, so the result is a bitwise AND, or 0. */
    public int agree(int flags) {
        return guard.callToRecover(
                "agree", () -> new Recovery(impl).agree(flags).agreedFlags());
    }

    /** {@code MPIX_Comm_iagree}: starts an {@link #agree(boolean)}. */
    public ValueRequest<Boolean> iagree(boolean flag) {
        return Communicators.startAgreement(this, flag ? 1 : 0, flags -> flags != 0);
    }

    /** {@code MPIX_Comm_iagree}: starts an {@link #agree(int)}. */
    public ValueRequest<Integer> iagree(int flags) {
        return Communicators.startAgreement(this, flags, agreed -> agreed);
    }

    /**
     * {@code MPIX_Comm_shrink}: collectively makes a communicator of the survivors, in their order. It holds as
     * {@link #agree} does.
     */
    public abstract Communicator shrink();

    /** {@code MPIX_Comm_ishrink}: starts a {@link #shrink}. */
    public abstract ValueRequest<? extends Communicator> ishrink();

    /** {@code MPI_Comm_get_name}: returns what stall reports and flight recordings call the communicator. */
    public String name() {
        return guard.call(impl.context::name);
    }

    /** {@code MPI_Comm_set_name}: names the communicator on this rank. */
    public void setName(String name) {
        guard.run(() -> impl.setName(name));
    }

    /** {@code MPI_Comm_get_info}: returns the hints that were set. */
    public Map<String, String> info() {
        return guard.call(() -> pointToPoint.hints.all());
    }

    /**
     * {@code MPI_Comm_set_info}: replaces the hints on this rank. With {@code mpi_assert_no_any_source} or
     * {@code mpi_assert_no_any_tag} set to {@code true}, a receive or probe with that wildcard is refused. Other hints
     * are only kept.
     */
    public void setInfo(Map<String, String> hints) {
        guard.run(() -> pointToPoint.hints = Hints.of(hints));
    }

    /** {@code MPI_Comm_get_errhandler}: returns the error handler. */
    public ErrorHandler errorHandler() {
        return ErrorHandlerBinding.get(guard);
    }

    /**
     * {@code MPI_Comm_set_errhandler}: sets the error handler on this rank. Communicators and windows that are made
     * from this one later inherit it.
     */
    public void setErrorHandler(ErrorHandler handler) {
        ErrorHandlerBinding.set(guard, mpi, handler);
    }

    /** {@code MPI_Comm_get_attr}: returns the value that this rank keeps under a key. */
    public <T> Optional<T> attribute(Attribute<T> key) {
        return guard.call(() -> impl.attributes.get(key.key));
    }

    /** {@code MPI_Comm_set_attr}: keeps a value on this rank, having deleted the key's old one. */
    public <T> void setAttribute(Attribute<T> key, T value) {
        guard.run(() -> impl.attributes.set(impl, requireNonNull(key, "key").key, value));
    }

    /** {@code MPI_Comm_delete_attr}: deletes a key's value, if it has one. */
    public void deleteAttribute(Attribute<?> key) {
        guard.run(() -> impl.attributes.delete(impl, key.key));
    }

    /**
     * {@code MPI_Comm_free}: frees the communicator on this rank, without waiting for the others. Requests that have
     * started still complete. Closing again does nothing, and neither does closing world or self, which last as long as
     * their {@link Mpi}.
     */
    @Override
    public void close() {
        impl.free();
    }

    final Group peerGroup() {
        return new Group(impl.peerGroup());
    }

    final void call(
            CollectiveVariant variant,
            @Nullable Buf send,
            @Nullable Blocks sendBlocks,
            @Nullable Buf recv,
            @Nullable Blocks recvBlocks,
            @Nullable Op op,
            int root) {
        impl.collectives.call(
                variant,
                Buf.descriptorOf(send),
                Blocks.layoutOf(sendBlocks),
                Buf.descriptorOf(recv),
                Blocks.layoutOf(recvBlocks),
                Op.implOf(op),
                root);
    }

    private void sendAndWait(String call, Buf buffer, int dest, int tag, Mode mode) {
        var _ = pointToPoint.sendChecked(
                call, buffer.memory, buffer.offset, buffer.bytes, buffer.type.datatype, dest, tag, mode, true);
    }

    private Request sendWithRequest(String call, Buf buffer, int dest, int tag, Mode mode) {
        Request request = new Request(guard, Type.BYTE);
        request.operation = pointToPoint.sendChecked(
                call, buffer.memory, buffer.offset, buffer.bytes, buffer.type.datatype, dest, tag, mode, false);
        return request;
    }

    /** It takes no {@link Buf}, so that the caller's compiled code need not make one. */
    private Status receive(Memory memory, long offset, long bytes, Type type, int source, int tag) {
        long effects = gate.enter("recv");
        try {
            Transfer receive = pointToPoint.irecv(memory, offset, bytes, type.datatype, source, tag);
            return Status.of(pointToPoint.awaitReceive("recv", receive), type, null);
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            gate.leave();
        }
    }

    private PersistentRequest persistentSend(String call, Buf buffer, int dest, int tag, Mode mode) {
        return guard.call(
                "sendInit",
                () -> new PersistentRequest(
                        guard, Type.BYTE, pointToPoint.sendInit(call, buffer.descriptor(), dest, tag, mode)));
    }

    private Buf copyOf(Buf buffer) {
        return guard.call(() -> new Buf(pointToPoint.copyOf(buffer.descriptor())));
    }
}
