package jmpi.internal.engine.p2p;

import java.util.stream.Stream;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.RewriteDetector;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.CompletionQueue;
import jmpi.internal.engine.operation.ExternalEvents;
import jmpi.internal.engine.profile.CallProfiler;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.Endpoint;
import jmpi.internal.transport.spi.JobMember;
import jmpi.internal.transport.spi.PacketSource;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Starts sends and receives: it chooses between the eager and the rendezvous protocol, and matches. It never waits.
 * Arguments have been checked, and the caller is the only thread, or holds the engine's lock.
 */
public final class MessageEngine {
    /** Above this, a peer copying unchanged data from the sender's heap once beats copying into and out of a packet. */
    private static final int MAX_EAGER_SHARED_BYTES = Transport.SAFE_PAYLOAD_BYTES;

    /** Above this, a sender that waits had better write rewritten data straight into the receiver's buffer. */
    private static final int MAX_EAGER_REWRITTEN_BYTES = 8 << 10;

    private static final int EAGER_MESSAGES = Counter.EAGER_MESSAGES.ordinal();
    private static final int EAGER_BYTES = Counter.EAGER_BYTES.ordinal();

    /** A call that must not block polls at most this often, or a flood would hold it for ever. */
    public static final int MAX_POLLS_PER_CALL = 1024;

    /**
     * Counts changes that cannot be undone, so that a call which throws can tell whether it changed anything. A turn of
     * progress counts only while it runs. It is a plain field because a method call could overflow the stack.
     */
    public long effects;

    /** Null unless the job is profiled. */
    public @Nullable CallProfiler profiler;

    /** Runs after any progress, to wake threads that sleep on the engine. Null if only one thread uses the engine. */
    public @Nullable Runnable onProgress;

    /** Set when the rank closes, so that calls which other threads are still waiting in throw. */
    public boolean isClosed;

    public final CompletionQueue completions = new CompletionQueue();
    public final WaitMonitor monitor;
    public final FaultHandler faults;
    private final CommunicatorFaults communicators;

    private final FailureNotices notices;
    private final Transport transport;

    /** What progress polls: {@code transport}, or the host's transport directly while there is no network. */
    private PacketSource polled;

    private final ProcessTable processes;
    private final boolean hasOtherCallers;
    public final TransferPool transfers;

    private final long[] counts;
    private final ExternalEvents events;

    private final boolean hasOwnCore;

    private final FlowControl flowControl;

    private final PacketSender sender;

    private final Rendezvous rendezvous;

    private final PacketReceiver receiver;

    private final ContextIds ids;
    private final RewriteDetector rewrites = new RewriteDetector();

    /** Stands for every send that was complete at once. */
    public final Transfer alreadySent = new Transfer();

    /** Stands for an {@link SendMode#IMMEDIATE} send that could not leave at once, and has done nothing. */
    public final Transfer notSent = new Transfer();

    /** @param hasOtherCallers whether another thread of this rank may call meanwhile */
    public MessageEngine(JobMember job, Transports transports, boolean hasOtherCallers) {
        int peers = transports.processes().size();
        if (peers > Packets.MAX_RANKS) {
            throw new MpiException(MpiException.Reason.RANK, "a job has at most " + Packets.MAX_RANKS + " ranks");
        }
        transport = transports.transport();
        counts = transports.counters().values;
        processes = transports.processes();
        hasOwnCore = processes.hasOwnCore();
        this.hasOtherCallers = hasOtherCallers;

        transfers = new TransferPool(completions);
        flowControl = new FlowControl(peers, Transport.MAX_PAYLOAD_BYTES);
        sender = new PacketSender(transports, transfers);
        rendezvous = new Rendezvous(transports, transfers, sender, rewrites);
        monitor = new WaitMonitor(sender, processes);
        ids = new ContextIds(processes.self(), peers);
        faults = new FaultHandler(job, transports, ids, transfers, flowControl, sender, rendezvous);
        communicators = faults.communicators;
        events = faults.events;
        notices = faults.notices;
        receiver = new PacketReceiver(transfers, flowControl, sender, rendezvous, monitor, faults, transports);
        polled = transports.hostTransport().source();
        alreadySent.isSend = true;
        alreadySent.done = true;
        faults.connect(receiver);
        onNetworkOpened(transports);
    }

    /** Does nothing if there is no network. */
    public void onNetworkOpened(Transports transports) {
        if (transports.cache() instanceof RegistrationCache cache) {
            rendezvous.useRdma(cache, transports.arena());
            polled = transport;
        }
    }

    /** Call it after adding a process of another job to the process table and to its transport. */
    public void onPeerAdded(int peer) {
        flowControl.addPeer(peer, processes.sizeOfJob(peer));
        faults.notices.onPeerAdded(peer);
    }

    public ContextIds ids() {
        return ids;
    }

    public int self() {
        return processes.self();
    }

    /** Starts a send. The signature is that of the collective to which the send belongs, or 0 outside one. */
    public Transfer send(
            Context context,
            int signature,
            int dest,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes,
            SendMode mode) {
        effects++;
        int peer = context.peers[dest];
        long envelope = (long) context.rank << Integer.SIZE | (tag & Envelopes.ANY_TAG);
        FlowControl.Account account = peer < flowControl.accounts.length ? flowControl.accounts[peer] : null;
        if (account == null
                || bytes > account.maxShortBytes
                || (bytes > MAX_EAGER_SHARED_BYTES && memory.address(offset) != Memory.NO_ADDRESS)
                || account.available < 2 * bytes + 2 * FlowControl.OVERHEAD_BYTES
                || mode == SendMode.SYNCHRONOUS
                || sender.hasBacklog
                || events.anyDue
                || notices.isDue
                || communicators.any
                || profiler != null) {
            return mode == SendMode.IMMEDIATE
                    ? notSent
                    : sendAny(start(context, signature, dest, envelope, element, memory, offset, bytes), mode);
        }
        account.available -=
                account.chargesStorage ? account.cost((int) bytes) : (int) bytes + FlowControl.OVERHEAD_BYTES;
        counts[EAGER_MESSAGES]++;
        counts[EAGER_BYTES] += bytes;
        long control = (long) element.number << Packets.ELEMENT_SHIFT | envelope;
        long subject = (long) signature << Packets.SIGNATURE_SHIFT | context.id;
        boolean isAccepted = false;
        try {
            if (account.endpoint instanceof Endpoint endpoint) {
                if (endpoint.trySend(control, subject, memory, offset, (int) bytes)) {
                    return alreadySent;
                }
            } else {
                isAccepted = transport.trySend(peer, control, subject, memory, offset, (int) bytes);
                if (isAccepted && transport.haveLeft(peer)) {
                    return alreadySent;
                }
            }
        } catch (IllegalStateException closedByAnotherThread) {
            // The queued path meets the same exception, and turns it into the transfer's failure.
        }
        if (mode == SendMode.IMMEDIATE && !isAccepted) {
            flowControl.refund(peer, (int) bytes);
            counts[EAGER_MESSAGES]--;
            counts[EAGER_BYTES] -= bytes;
            return notSent;
        }
        Transfer send = start(context, signature, dest, envelope, element, memory, offset, bytes);
        if (isAccepted) {
            sender.completeOnceLeft(send);
        } else {
            sender.send(send, Packets.EAGER);
        }
        return send;
    }

    private Transfer start(
            Context context,
            int signature,
            int dest,
            long envelope,
            Element element,
            Memory memory,
            long offset,
            long bytes) {
        Transfer send =
                transfers.start(true, context.peers[dest], context.id, envelope, element, memory, offset, bytes);
        send.signature = signature;
        send.dest = dest;
        return send;
    }

    private Transfer sendAny(Transfer send, SendMode mode) {
        int peer = send.peer;
        long bytes = send.bytes;
        if (profiler != null) {
            profiler.onSend(peer, bytes, send.memory.isOnJavaHeap(), Context.isForUser(send.context));
        }
        // Poll here, since a rank that only sends would otherwise never take in its peers' packets.
        if (send.signature == 0 && events.anyDue) {
            poll();
        }
        boolean isReadable = bytes > MAX_EAGER_SHARED_BYTES && rendezvous.isReadableBy(peer, send.memory, send.offset);
        boolean isRewritten = isReadable && rewrites.isRewritten(send.memory, send.offset, bytes);
        boolean eager = mode != SendMode.SYNCHRONOUS
                && bytes <= (isReadable ? maxEagerReadableBytes(mode, isRewritten) : transport.maxPayloadBytes(peer))
                && spendCredit(peer, (int) bytes);
        // Polling for credit may have brought word of a death or a revocation.
        if (communicators.any && communicators.ofMessage(send.context, peer) instanceof MpiException fault) {
            if (eager) {
                flowControl.refund(peer, (int) bytes);
            }
            return failed(send, fault);
        }
        if (eager) {
            FlowControl.Account account = flowControl.accountOf(peer);
            account.endpoint = transport.endpoint(peer);
            account.maxShortBytes = transport.maxPayloadBytes(peer);
            counts[EAGER_MESSAGES]++;
            counts[EAGER_BYTES] += bytes;
            sender.send(send, Packets.EAGER);
        } else {
            rendezvous.start(send, mode, isRewritten);
        }
        return send;
    }

    /** Starts a receive. The signature is that of the collective to which the receive belongs, or 0 outside one. */
    public Transfer receive(
            Context context,
            int signature,
            int source,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes) {
        effects++;
        long pattern = (long) source << Integer.SIZE | (tag & Envelopes.ANY_TAG);
        int peer = source == Ranks.ANY ? awaitedPeer(context, source) : context.peers[source];
        Transfer receive = transfers.start(false, peer, context.id, pattern, element, memory, offset, bytes);
        receive.signature = signature;
        UnexpectedMessage message =
                receiver.unexpected.size == 0 ? null : receiver.unexpected.find(context.id, pattern);
        if (communicators.any && whyNoMessage(context, source, message) instanceof MpiException fault) {
            return failed(receive, fault);
        }
        if (message == null) {
            if (source == Ranks.ANY) {
                receive.candidates = context.peers();
            }
            receiver.posted.add(receive);
        } else {
            receiver.match(receive, reserve(message));
        }
        return receive;
    }

    /** Receives a message that was {@linkplain #reserve reserved}. */
    public Transfer receive(UnexpectedMessage message, Element element, Memory memory, long offset, long bytes) {
        Transfer receive =
                transfers.start(false, message.peer, message.context, message.envelope, element, memory, offset, bytes);
        receive.signature = 0;
        receiver.match(receive, message);
        return receive;
    }

    /** Returns a receive from the null rank, which is done. */
    public Transfer receiveNothing() {
        Transfer receive = transfers.start(
                false,
                processes.self(),
                0,
                Envelopes.of(Ranks.NULL_RANK, Ranks.ANY),
                Element.BYTE,
                ContiguousMemory.ADDRESSES,
                0,
                0);
        receive.signature = 0;
        receive.messageBytes = 0;
        transfers.complete(receive);
        return receive;
    }

    /** Returns the message that a receive would match now, and throws if none will ever come. */
    public @Nullable UnexpectedMessage probe(Context context, int source, int tag) {
        // The search may build an index, so it counts as an effect if an error interrupts it.
        effects++;
        UnexpectedMessage message = receiver.unexpected.find(context.id, Envelopes.of(source, tag));
        effects--;
        if (communicators.any) {
            MpiException fault = message == null && source == Ranks.ANY
                    ? communicators.ofWildcard(context.id, context.peers())
                    : whyNoMessage(context, source, message);
            if (fault != null) {
                throw fault;
            }
        }
        return message;
    }

    /** Hears that a collective has written a range, which it may send next. */
    public void onWritten(Memory memory, long offset, long bytes) {
        if (bytes > MAX_EAGER_SHARED_BYTES) {
            rewrites.onWritten(memory, offset, bytes);
        }
    }

    /** Returns the entries oldest first. */
    public Stream<UnexpectedMessage> unexpectedMessages() {
        return receiver.unexpected.stream();
    }

    /** Takes what has arrived, sends what has room and runs what is due, and tells whether there was any. */
    public boolean progress() {
        long effectsBefore = effects++;
        boolean moved = polled.poll(receiver);
        if (sender.hasBacklog || events.anyDue || notices.isDue) {
            moved |= takeNewsAndFlush();
        }
        if (completions.anyDue) {
            completions.run();
            moved = true;
        }
        if (moved && onProgress != null) {
            onProgress.run();
        }
        effects = effectsBefore;
        return moved;
    }

    /** As {@link #progress}, but runs no completion callback, and so is safe inside one. */
    public boolean poll() {
        boolean moved = polled.poll(receiver);
        moved |= takeNewsAndFlush();
        if (moved) {
            noteProgress();
        }
        return moved;
    }

    /** Tells whether there is something to do that no packet will announce. */
    public boolean hasWork() {
        return sender.hasBacklog || notices.isDue || completions.anyDue;
    }

    /** Tells whether the rank has closed or the job has been aborted. A call must then leave the transport alone. */
    public boolean isStopped() {
        return isClosed || processes.isAborted();
    }

    public void noteProgress() {
        if (onProgress != null) {
            onProgress.run();
        }
    }

    /** Removes a probed message from the unexpected queue, so that no other receive can match it. */
    public UnexpectedMessage reserve(UnexpectedMessage message) {
        effects++;
        receiver.unexpected.remove(message);
        return message;
    }

    /** Cancels an unmatched receive that is not half of a send-receive pair, and tells whether it did. */
    public boolean cancel(Transfer transfer) {
        return transfer.partner == null && withdraw(transfer);
    }

    /** As {@link #cancel}, also for the receiving half of a pair. */
    public boolean withdraw(Transfer transfer) {
        if (!transfer.posted) {
            return false;
        }
        effects++;
        receiver.posted.remove(transfer);
        transfer.cancelled = true;
        transfers.complete(transfer);
        noteProgress();
        return true;
    }

    /** Starts to end a transfer whose call has failed. Unless a peer has already matched it, it moves nothing. */
    public void startCancel(Transfer transfer) {
        if (!transfer.done && !withdraw(transfer) && transfer.isRendezvousSend() && !isStopped()) {
            effects++;
            sender.sendControl(transfer.peer, Packets.CANCEL, transfers.identify(transfer), 0);
        }
    }

    /** Makes the ranks that wait for this one in a communicator's collectives throw. */
    public void failCollectives(long context) {
        effects++;
        if (!isStopped()) {
            monitor.fail(context);
        }
    }

    /** Gives back what a freed communicator's unreceived messages hold. */
    public void free(long context) {
        effects++;
        monitor.onFreed(context);
        receiver.onFreed(context);
        faults.agreements.onFreed(context);
    }

    /** Fails the sends that wait for a receive of this rank's, which has closed. */
    public void rejectRendezvous() {
        effects++;
        receiver.rejectRendezvous();
    }

    @SuppressWarnings("ReferenceEquality")
    public void recycle(Transfer transfer) {
        if (transfer.partner instanceof Transfer send) {
            transfer.partner = null;
            recycle(send);
        }
        if (transfer != alreadySent && transfer.failure == null && !transfer.cancelled) {
            transfers.recycle(transfer);
        }
    }

    private boolean takeNewsAndFlush() {
        boolean moved = events.anyDue;
        if (moved) {
            events.run();
        }
        moved |= notices.isDue && notices.declare(receiver);
        return (sender.hasBacklog && sender.flush()) || moved;
    }

    private Transfer failed(Transfer transfer, MpiException fault) {
        transfer.fail(fault);
        transfers.complete(transfer);
        return transfer;
    }

    /** Returns the fault that fails a receive, or null. A message that a peer sent before it died is still received. */
    private @Nullable MpiException whyNoMessage(Context context, int source, @Nullable UnexpectedMessage found) {
        if (found == null && source != Ranks.ANY) {
            return communicators.ofMessage(context.id, context.peer(source));
        }
        return communicators.hasFailed(context.id) ? communicators.ofCommunicator(context.id) : null;
    }

    public int awaitedPeer(Context context, int source) {
        if (source != Ranks.ANY) {
            return context.peer(source);
        }
        return hasOtherCallers ? Ranks.ANY : context.onlyPeer(processes.self());
    }

    /** Tells whether a message of this length can go without waiting for its receive, from memory of the right kind. */
    public boolean fitsOnePacket(int peer, long bytes) {
        return sender.fitsOnePacket(peer, bytes);
    }

    private static int maxEagerReadableBytes(SendMode mode, boolean isRewritten) {
        if (!isRewritten) {
            return MAX_EAGER_SHARED_BYTES;
        }
        return mode == SendMode.BLOCKING ? MAX_EAGER_REWRITTEN_BYTES : Transport.MAX_PAYLOAD_BYTES;
    }

    private boolean spendCredit(int peer, int bytes) {
        if (flowControl.trySpend(peer, bytes)) {
            return true;
        }
        // A rank that only sends has not yet seen the credit that came back.
        int packets = 0;
        while (packets < MAX_POLLS_PER_CALL && poll()) {
            packets++;
        }
        if (packets == 0 && !hasOwnCore) {
            Thread.yield();
        }
        return flowControl.trySpend(peer, bytes);
    }
}
