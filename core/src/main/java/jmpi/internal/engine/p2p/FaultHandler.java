package jmpi.internal.engine.p2p;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.fault.AbortNotices;
import jmpi.internal.engine.fault.Agreements;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.ExternalEvents;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.JobMember;
import org.jspecify.annotations.Nullable;

/** Fails the transfers that cannot complete after a death or a revocation, and handles the packets about faults. */
public final class FaultHandler implements FailureNotices.Listener {
    public final FailureNotices notices;
    public final CommunicatorFaults communicators;
    public final Agreements agreements;
    public final AbortNotices aborts;
    public final ExternalEvents events;
    /** Runs after a fault, to wake sleeping threads whose waits must throw although their operations are not done. */
    public @Nullable Runnable onFault;

    private final ProcessTable processes;
    private final TransferPool transfers;
    private final FlowControl flowControl;
    private final PacketSender sender;
    private final Rendezvous rendezvous;
    private @Nullable PacketReceiver receiver;

    /** The communicator of the recovery loop whose step each thread is running. */
    private final Map<Thread, Long> steps = new HashMap<>();

    FaultHandler(
            JobMember job,
            Transports transports,
            ContextIds ids,
            TransferPool transfers,
            FlowControl flowControl,
            PacketSender sender,
            Rendezvous rendezvous) {
        this.processes = transports.processes();
        this.transfers = transfers;
        this.flowControl = flowControl;
        this.sender = sender;
        this.rendezvous = rendezvous;
        this.events = new ExternalEvents(transports.host(), processes.self());
        this.notices = new FailureNotices(job, transports.transport(), processes, sender, events);
        this.communicators = new CommunicatorFaults(processes, ids, sender);
        this.agreements = new Agreements(processes, sender, notices, transfers.completions);
        this.aborts = new AbortNotices(transports.transport(), processes, sender);
    }

    /** Sets the packet receiver, which is constructed after this handler, and starts to listen for deaths. */
    void connect(PacketReceiver packets) {
        receiver = packets;
        notices.addListener(this);
    }

    public void revoke(long communicator) {
        onRevoke(communicator, processes.self());
    }

    /** Has one communicator revoked whenever another is. */
    public void revokeTogether(long follower, long leader) {
        communicators.follow(follower, leader);
        if (communicators.isRevoked(leader)) {
            revoke(follower);
        }
    }

    /** Until {@link #endStep}, a revocation of the communicator also ends this thread's waits on any other. */
    public void beginStep(long communicator) {
        steps.put(Thread.currentThread(), communicator);
    }

    public void endStep() {
        steps.remove(Thread.currentThread());
    }

    public boolean isInStep() {
        return steps.containsKey(Thread.currentThread());
    }

    /** Returns a transfer of a failed communicator that may still touch its buffer, or null. */
    public @Nullable Transfer findUnfinished() {
        return transfers.identified().stream()
                .filter(this::isInFailedContext)
                .findAny()
                .orElse(null);
    }

    /** Returns what a wait must throw for a known death or revocation that does not end it by itself, or null. */
    public @Nullable MpiException faultOf(WaitTarget awaited) {
        if (!communicators.any) {
            return null;
        }
        revokeIfStepHasFailed(awaited);
        if (awaited.involvesAllMembers()) {
            return communicators.ofCommunicator(awaited.context());
        }
        return awaited.candidates() instanceof int[] candidates
                ? communicators.ofWildcard(awaited.context(), candidates)
                : null;
    }

    /** Returns the death or revocation after which no message of a context will be received, or null. */
    public @Nullable MpiException faultOfContext(long context) {
        return communicators.any && communicators.hasFailed(context) ? communicators.ofCommunicator(context) : null;
    }

    /**
     * Revokes the awaited communicator if this thread's recovery step has failed. Ranks that have left the step send
     * nothing more for it on any communicator, so the wait would hang.
     */
    private void revokeIfStepHasFailed(WaitTarget awaited) {
        if (!steps.isEmpty()
                && !awaited.outlivesPeers()
                && steps.get(Thread.currentThread()) instanceof Long loop
                && communicators.isRevoked(loop)) {
            revoke(Context.communicatorOf(awaited.context()));
        }
    }

    @Override
    public void onPeerFailed(int peer) {
        communicators.onPeerFailed(peer);
        if (processes.isReleased(peer)) {
            abortTransfersWith(peer);
            failTransfersByContext();
        } else {
            abortPinnedTransfersWith(peer);
        }
        agreements.onPeerFailed();
    }

    void onPacket(int peer, int kind, long subject, long payload, int bytes) {
        switch (kind) {
            case Packets.DEATH -> notices.onDeath(new ProcessId(subject, (int) RawMemory.getLong(payload)));
            case Packets.REVOKE -> onRevoke(subject, peer);
            case Packets.AGREEMENT -> agreements.onPacket(peer, subject, copyOf(payload, bytes));
            default -> aborts.onAbort(peer, copyOf(payload, bytes));
        }
    }

    /** Tells whether no receive will ever take a message. A living sender cancels its RTS itself. */
    boolean isUnwanted(UnexpectedMessage message) {
        return communicators.any
                && communicators.hasFailed(message.context)
                && (!message.isRts() || processes.isReleased(message.peer));
    }

    private void onRevoke(long communicator, int informant) {
        if (communicators.revoke(communicator, informant)) {
            for (long follower : communicators.followersOf(communicator)) {
                onRevoke(follower, informant);
            }
            failTransfersByContext();
        }
    }

    private void abortTransfersWith(int peer) {
        Set<Transfer> hopeless = new LinkedHashSet<>(sender.removeQueued(peer));
        transfers.identified().stream()
                .filter(transfer -> transfer.peer == peer)
                .forEach(hopeless::add);
        hopeless.addAll(requireNonNull(receiver)
                .posted
                .removeIf(receive -> receive.peer == peer && receive.candidates() == null));
        MpiException cause = processes.unreachable(peer, "has exited");
        for (Transfer transfer : hopeless) {
            transfer.fail(cause);
            rendezvous.abort(transfer);
        }
        flowControl.forget(peer);
    }

    /** Fails the transfers with an exited peer that hold a pinned array, to unpin it. Others stay unfinished. */
    private void abortPinnedTransfersWith(int peer) {
        for (Transfer transfer : transfers.identified()) {
            if (transfer.peer == peer && transfer.rendezvous().lease != null && !transfer.isQueued) {
                transfer.fail(processes.unreachable(peer, String.valueOf(processes.whyFailed(peer))));
                rendezvous.abort(transfer);
            }
        }
    }

    /**
     * Fails the posted receives and cancels the rendezvous sends of failed contexts. Matched receives go on, and a
     * cancelled send completes only when its receiver has answered.
     */
    private void failTransfersByContext() {
        for (Transfer receive : requireNonNull(receiver).posted.removeIf(this::isInFailedContext)) {
            receive.fail(requireNonNull(communicators.ofCommunicator(receive.context)));
            transfers.complete(receive);
        }
        for (Transfer send : transfers.identified()) {
            if (send.isRendezvousSend() && send.failure == null && isInFailedContext(send)) {
                send.fail(requireNonNull(communicators.ofCommunicator(send.context)));
                sender.sendControl(send.peer, Packets.CANCEL, transfers.identify(send), 0);
            }
        }
        receiver.dropIf(this::isUnwanted);
        if (onFault != null) {
            onFault.run();
        }
    }

    private boolean isInFailedContext(Transfer transfer) {
        return communicators.hasFailed(transfer.context);
    }

    private static byte[] copyOf(long payload, int bytes) {
        return RawMemory.ALL.asSlice(payload, bytes).toArray(JAVA_BYTE);
    }
}
