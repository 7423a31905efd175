package jmpi.internal.p2p;

import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.context.ContextIds;
import jmpi.internal.errors.FatalErrorHandler;
import jmpi.internal.fault.CommunicatorFaults;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.RewriteDetector;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.CompletionQueue;
import jmpi.internal.progress.EngineLock;
import jmpi.internal.progress.FailureDetector;
import jmpi.internal.progress.ProgressEngine;
import jmpi.internal.progress.StallListener;
import jmpi.internal.progress.ThreadMode;
import jmpi.internal.progress.WaitTarget;
import jmpi.internal.registration.RegistrationCache;
import jmpi.internal.spi.JobMember;
import jmpi.internal.spi.Transport;
import jmpi.internal.stats.Counters;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * Starts sends and receives: it chooses between the eager and the rendezvous protocol, and matches. Arguments have been
 * checked, and the caller is the only thread, or holds the {@link EngineLock}.
 */
public final class MessageEngine {
    /** Above this, a peer copying unchanged data from the sender's heap once beats copying into and out of a packet. */
    private static final int MAX_EAGER_SHARED_BYTES = Transport.SAFE_PAYLOAD_BYTES;

    /** How long a failed call waits for a peer to let go of its buffer. */
    private static final long MAX_DRAIN_NS = 10_000_000_000L;

    public final ProgressEngine progress;
    public final FaultHandler faults;
    private final CommunicatorFaults communicators;

    private final Transport transport;
    private final ProcessTable processes;
    private final boolean hasOtherCallers;
    private final TransferPool transfers;

    private final Counters counters;

    private final boolean hasOwnCore;

    private final FlowControl flowControl;

    private final PacketSender sender;

    private final Rendezvous rendezvous;

    private final PacketReceiver receiver;

    private final ContextIds ids;
    private final RewriteDetector rewrites = new RewriteDetector();

    private final WaitMonitor monitor;

    /** Stands for every send that was complete at once. */
    private final Transfer alreadySent = new Transfer();

    @SuppressWarnings("ArrayRecordComponent")
    private record Probe(long context, int tag, int @Nullable [] candidates) implements WaitTarget {}

    /** A failed call cannot get its buffer back from a peer. It is no {@code MpiException}, and so fails the job. */
    private static final class StuckTransferException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StuckTransferException(String peer, Throwable cause) {
            super(
                    "a call failed while " + peer + " could still reach its buffer, and that rank does not answer",
                    cause);
        }
    }

    public MessageEngine(
            JobMember job,
            Transports transports,
            StallListener stallListener,
            ThreadMode threadMode,
            FatalErrorHandler fatal) {
        int peers = transports.processes().size();
        if (peers > Packets.MAX_RANKS) {
            throw new MpiException(MpiException.Reason.RANK, "a job has at most " + Packets.MAX_RANKS + " ranks");
        }
        transport = transports.transport();
        counters = transports.counters();
        processes = transports.processes();
        hasOwnCore = processes.hasOwnCore();
        hasOtherCallers = threadMode.concurrentCallers();
        CompletionQueue completions = new CompletionQueue();
        transfers = new TransferPool(completions);
        flowControl = new FlowControl(peers, Transport.MAX_PAYLOAD_BYTES);
        sender = new PacketSender(transports, transfers);
        rendezvous = new Rendezvous(transports, transfers, sender);
        monitor = new WaitMonitor(sender, processes);
        ids = new ContextIds(processes.self(), peers);
        faults = new FaultHandler(job, transports, ids, transfers, flowControl, sender, rendezvous);
        communicators = faults.communicators;
        receiver = new PacketReceiver(transfers, flowControl, sender, rendezvous, monitor, faults, transports);
        progress = new ProgressEngine(
                transports,
                new PacketProtocols(transport, receiver, sender, monitor, faults, processes, ids),
                completions,
                stallListener,
                threadMode,
                fatal);
        alreadySent.isSend = true;
        alreadySent.done = true;
        faults.connect(receiver, progress.threads());
        onNetworkOpened(transports);
    }

    /** Does nothing if there is no network. */
    public void onNetworkOpened(Transports transports) {
        if (transports.cache() instanceof RegistrationCache cache) {
            rendezvous.useRdma(cache, transports.arena());
        }
    }

    /** Follows the adding of a process of another job to the process table and its transport. */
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

    public Transfer alreadySent() {
        return alreadySent;
    }

    /** The signature is that of the collective which it is part of, or 0. */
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
        progress.effects++;
        int peer = context.peer(dest);
        long envelope = Envelopes.of(context.rank(), tag);
        if (progress.profiler != null) {
            progress.profiler.onSend(peer, bytes, memory.isOnJavaHeap(), Context.isForUser(context.id));
        }
        // A rank that only sends would not poll.
        if (signature == 0 && faults.events.areDue()) {
            progress.poll();
        }

        boolean isRewritten = bytes > MAX_EAGER_SHARED_BYTES && rewrites.isRewritten(memory, offset, bytes);
        boolean eager = mode != SendMode.SYNCHRONOUS
                && suitsEager(peer, memory, offset, bytes, isRewritten)
                && spendCredit(peer, (int) bytes);
        // Looking for credit may have brought news.
        if (communicators.any && communicators.ofMessage(context.id, peer) instanceof MpiException fault) {
            if (eager) {
                flowControl.refund(peer, (int) bytes);
            }
            return failed(transfers.start(true, peer, context.id, envelope, element, memory, offset, bytes), fault);
        }
        boolean accepted = false;
        if (eager) {
            counters.add(Counter.EAGER_MESSAGES, 1);
            counters.add(Counter.EAGER_BYTES, bytes);
            long control = Packets.control(Packets.EAGER, element, envelope);
            accepted = trySendNow(peer, control, Packets.subject(context.id, signature), memory, offset, (int) bytes);
            if (accepted && transport.haveLeft(peer)) {
                return alreadySent;
            }
        }
        Transfer send = transfers.start(true, peer, context.id, envelope, element, memory, offset, bytes);
        send.signature = signature;
        send.dest = dest;
        if (accepted) {
            sender.completeOnceLeft(send);
        } else if (eager) {
            sender.send(send, Packets.EAGER);
        } else {
            rendezvous.start(send, mode, isRewritten);
        }
        return send;
    }

    /** The signature is that of the collective which it is part of, or 0. */
    public Transfer receive(
            Context context,
            int signature,
            int source,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes) {
        progress.effects++;
        long pattern = Envelopes.of(source, tag);
        Transfer receive = transfers.start(
                false, awaitedPeer(context, source), context.id, pattern, element, memory, offset, bytes);
        receive.signature = signature;
        UnexpectedMessage message = receiver.unexpected.find(context.id, pattern);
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
        receiver.match(receive, message);
        return receive;
    }

    /** Makes {@code receive} stand for both transfers, and returns it. */
    public Transfer join(Transfer receive, Transfer send) {
        receive.partner = send;
        return receive;
    }

    /** Returns the message that a receive would match now. */
    public @Nullable UnexpectedMessage findMessage(Context context, int source, int tag) {
        progress.progressOnce();
        UnexpectedMessage message = find(context, Envelopes.of(source, tag));
        if (communicators.any) {
            checkProbe(context, source, message);
        }
        return message;
    }

    public UnexpectedMessage awaitMessage(Context context, int source, int tag) {
        long pattern = Envelopes.of(source, tag);
        Probe probe = null;
        for (int idle = 0; ; ) {
            UnexpectedMessage message = find(context, pattern);
            if (communicators.any) {
                checkProbe(context, source, message);
            }
            if (message != null) {
                return message;
            }
            probe = probe == null ? new Probe(context.id, tag, source == Ranks.ANY ? context.peers() : null) : probe;
            idle = progress.progressOrPause(idle, awaitedPeer(context, source), probe);
        }
    }

    /** Takes a message that was found out of matching. */
    public UnexpectedMessage reserve(UnexpectedMessage message) {
        progress.effects++;
        receiver.unexpected.remove(message);
        return message;
    }

    /** Withdraws a receive that stands alone and has no message yet, and tells whether it did. */
    public boolean cancel(Transfer transfer) {
        return transfer.partner == null && withdraw(transfer);
    }

    /** As {@link #cancel}, also for the receiving half of a pair. */
    public boolean withdraw(Transfer transfer) {
        if (!transfer.posted) {
            return false;
        }
        progress.effects++;
        receiver.posted.remove(transfer);
        transfer.cancelled = true;
        transfers.complete(transfer);
        progress.noteProgress();
        return true;
    }

    /** Starts to end a transfer whose call has failed. Unless a peer has already matched it, it moves nothing. */
    public void startCancel(Transfer transfer) {
        if (!transfer.done && !withdraw(transfer) && transfer.isRendezvous && !progress.isStopped()) {
            progress.effects++;
            sender.sendControl(transfer.peer, Packets.CANCEL, transfers.identify(transfer), 0);
        }
    }

    /**
     * Waits until no peer can touch a cancelled transfer's buffer, which the program is about to get back.
     *
     * <p>If the peer makes no jmpi call for long, the job fails, unless the call failed by a death or a revocation.
     */
    public void drain(Transfer transfer, Throwable cause) {
        long startNs = System.nanoTime();
        while (!transfer.done && !progress.isStopped() && !progress.hasFailed(transfer.peer)) {
            if (System.nanoTime() - startNs > MAX_DRAIN_NS && !CommunicatorFaults.isFault(cause)) {
                throw new StuckTransferException(processes.nameOf(transfer.peer), cause);
            }
            long movedBefore = transfer.movedBytes;
            progress.awaitAtMost(transfer, FailureDetector.CHECK_PERIOD_NS);
            startNs = transfer.movedBytes == movedBefore ? startNs : System.nanoTime();
        }
    }

    /** Cancels and drains a blocking call's transfer, or pair of them. */
    public void abandon(Transfer transfer, Throwable cause) {
        Transfer partner = transfer.partner;
        transfer.partner = null;
        startCancel(transfer);
        if (partner != null) {
            abandon(partner, cause);
        }
        drain(transfer, cause);
    }

    /** Makes the ranks that wait for this one in a communicator's collectives throw. */
    public void failCollectives(long context) {
        progress.effects++;
        if (!progress.isStopped()) {
            monitor.fail(context);
        }
    }

    /** Gives back what a freed communicator's unreceived messages hold. */
    public void free(long context) {
        progress.effects++;
        monitor.onFreed(context);
        receiver.onFreed(context);
        faults.agreements.onFreed(context);
    }

    /** Fails the sends that wait for a receive of this rank's, which has closed. */
    public void rejectRendezvous() {
        progress.effects++;
        receiver.rejectRendezvous();
    }

    @SuppressWarnings("ReferenceEquality")
    public void recycle(Transfer transfer) {
        if (transfer != alreadySent) {
            if (transfer.partner != null && transfer.partner != alreadySent) {
                transfers.recycle(transfer.partner);
            }
            transfers.recycle(transfer);
        }
    }

    /** The first look with a new kind of wildcard indexes the waiting messages. */
    private @Nullable UnexpectedMessage find(Context context, long pattern) {
        progress.effects++;
        UnexpectedMessage message = receiver.unexpected.find(context.id, pattern);
        progress.effects--;
        return message;
    }

    private Transfer failed(Transfer transfer, MpiException fault) {
        transfer.fail(fault);
        transfers.complete(transfer);
        return transfer;
    }

    /** What a peer sent before it died can still be received. */
    private @Nullable MpiException whyNoMessage(Context context, int source, @Nullable UnexpectedMessage found) {
        if (found == null && source != Ranks.ANY) {
            return communicators.ofMessage(context.id, context.peer(source));
        }
        return communicators.hasFailed(context.id) ? communicators.ofCommunicator(context.id) : null;
    }

    private void checkProbe(Context context, int source, @Nullable UnexpectedMessage found) {
        MpiException fault = found == null && source == Ranks.ANY
                ? communicators.ofWildcard(context.id, context.peers())
                : whyNoMessage(context, source, found);
        if (fault != null) {
            throw fault;
        }
    }

    private int awaitedPeer(Context context, int source) {
        if (source != Ranks.ANY) {
            return context.peer(source);
        }
        return hasOtherCallers ? Ranks.ANY : context.onlyPeer(processes.self());
    }

    /** Tells whether a message of this length can go without waiting for its receive, from memory of the right kind. */
    public boolean fitsOnePacket(int peer, long bytes) {
        return sender.fitsOnePacket(peer, bytes);
    }

    private boolean suitsEager(int peer, Memory memory, long offset, long bytes, boolean isRewritten) {
        return bytes <= MAX_EAGER_SHARED_BYTES
                || (bytes <= transport.maxPayloadBytes(peer)
                        && ((isRewritten && bytes < CooperativeCopy.MIN_BYTES)
                                || !rendezvous.isReadableBy(peer, memory, offset)));
    }

    private boolean spendCredit(int peer, int bytes) {
        if (flowControl.trySpend(peer, bytes)) {
            return true;
        }
        // A rank that only sends has not yet seen the credit that came back.
        int packets = 0;
        while (packets < ProgressEngine.MAX_PACKETS_PER_CALL && progress.poll()) {
            packets++;
        }
        if (packets == 0 && !hasOwnCore) {
            Thread.yield();
        }
        return flowControl.trySpend(peer, bytes);
    }

    private boolean trySendNow(int peer, long control, long subject, Memory memory, long offset, int bytes) {
        try {
            return sender.trySend(peer, control, subject, memory, offset, bytes);
        } catch (IllegalStateException closedByAnotherThread) {
            // The queued path meets the same exception, and turns it into the transfer's failure.
            return false;
        }
    }
}
