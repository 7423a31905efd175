package jmpi.internal.engine.p2p;

import java.util.function.Predicate;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.FreedContexts;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.Endpoint;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.Transport;

/** Takes every packet from the transport, and matches messages with receives. */
final class PacketReceiver implements PacketSink {
    final PostedQueue posted = new PostedQueue();
    final UnexpectedQueue unexpected = new UnexpectedQueue();

    private final TransferPool transfers;
    private final FlowControl flowControl;
    private final PacketSender sender;
    private final Rendezvous rendezvous;
    private final UnexpectedMessagePool messagePool;
    private final WaitMonitor monitor;
    private final FaultHandler faults;
    private final CommunicatorFaults communicators;
    private final ProcessTable processes;
    private final FreedContexts freed = new FreedContexts();
    private boolean rejectsRendezvous;
    private final long storedRts;

    PacketReceiver(
            TransferPool transfers,
            FlowControl flowControl,
            PacketSender sender,
            Rendezvous rendezvous,
            WaitMonitor monitor,
            FaultHandler faults,
            Transports transports) {
        this.faults = faults;
        this.communicators = faults.communicators;
        this.processes = transports.processes();
        this.storedRts = RawMemory.allocate(transports.arena(), Packets.MAX_CONTROL_BYTES);
        this.monitor = monitor;
        this.transfers = transfers;
        this.flowControl = flowControl;
        this.sender = sender;
        this.rendezvous = rendezvous;
        this.messagePool = new UnexpectedMessagePool(Transport.MAX_PAYLOAD_BYTES);
    }

    @Override
    public void onPacket(int peer, long control, long subject, long payload, int bytes) {
        if (communicators.any && processes.isReleased(peer)) {
            return;
        }
        int kind = (int) (control >>> Packets.KIND_SHIFT);
        if (kind == Packets.CREDIT) {
            flowControl.regain(peer, (int) subject);
            return;
        }
        if (kind > Packets.RTS) {
            onOtherPacket(peer, kind, subject, payload, bytes);
            return;
        }
        long envelope = control & Packets.ENVELOPE_MASK;
        Transfer receive = posted.take(subject & Packets.CONTEXT_MASK, envelope);
        if (receive == null) {
            keep(peer, control, subject, payload, bytes);
            return;
        }
        receive.messageSignature = (int) (subject >>> Packets.SIGNATURE_SHIFT);
        if (kind == Packets.RTS) {
            answerRts(receive, peer, control, payload, bytes, true);
        } else if (control >>> Packets.ELEMENT_SHIFT != receive.element.number
                || bytes > receive.bytes
                || !(receive.memory.needsNoChecks || receive.memory.isOpenAtAddress())) {
            deliver(receive, peer, control, ContiguousMemory.ADDRESSES, payload, bytes);
        } else {
            receive.peer = peer;
            receive.envelope = envelope;
            receive.messageBytes = bytes;
            try {
                receive.memory.copyFromAddress(payload, receive.offset, bytes);
            } catch (IllegalStateException closedBehindItsWrapper) {
                receive.failAsClosed();
            }
            transfers.complete(receive);
            returnCredit(peer, bytes);
        }
    }

    /** Drops a communicator's messages that no receive has been started for, and those that still come. */
    void onFreed(long context) {
        freed.add(context);
        dropIf(message -> message.context == context);
    }

    void dropIf(Predicate<UnexpectedMessage> unwanted) {
        unexpected.removeIf(unwanted).forEach(message -> drop(message, Packets.FIN));
    }

    /** Rejects the user's unmatched RTS packets, now and later. This rank has closed, so their senders would hang. */
    void rejectRendezvous() {
        rejectsRendezvous = true;
        monitor.close();
        unexpected.removeIf(this::isRefused).forEach(message -> drop(message, Packets.REJECTED));
    }

    private void onOtherPacket(int peer, int kind, long subject, long payload, int bytes) {
        switch (kind) {
            case Packets.CANCEL ->
                dropIf(message -> message.peer == peer && message.isRts() && sendIdOf(message) == subject);
            case Packets.COLLECTIVE_WAITING -> monitor.onWaiting(peer, subject, RawMemory.getLong(payload));
            case Packets.WAITING -> monitor.onWaiting(peer);
            case Packets.CLOSED -> monitor.onClosed(peer);
            case Packets.COLLECTIVE_FAILED -> monitor.onFailed(peer, subject);
            case Packets.DEATH, Packets.REVOKE, Packets.AGREEMENT, Packets.ABORT ->
                faults.onPacket(peer, kind, subject, payload, bytes);
            case Packets.EARLY_DATA -> rendezvous.onEarlyData(peer, subject, payload, bytes);
            default -> rendezvous.onPacket(kind, transfers.withId(subject), payload, bytes);
        }
    }

    private boolean isRefused(UnexpectedMessage message) {
        return rejectsRendezvous && message.isRts() && Context.isForUser(message.context);
    }

    /** Releases a message's sender: an eager one gets its credit back, and an RTS gets this answer. */
    private void drop(UnexpectedMessage message, int answer) {
        if (message.isRts()) {
            sender.sendControl(message.peer, answer, sendIdOf(message), 0);
        } else {
            returnCredit(message.peer, message.payloadBytes);
        }
        messagePool.give(message);
    }

    private long sendIdOf(UnexpectedMessage rts) {
        Memory.copy(rts.payload, 0, ContiguousMemory.ADDRESSES, storedRts, Packets.RTS_BYTES);
        return RawMemory.getLong(storedRts + Packets.SECOND);
    }

    /** Gives a receive the message that was kept for it. */
    void match(Transfer receive, UnexpectedMessage message) {
        receive.messageSignature = message.signature;
        if (!message.isRts()) {
            deliver(receive, message.peer, message.control, message.payload, 0, (int) message.bytes);
        } else {
            Memory.copy(message.payload, 0, ContiguousMemory.ADDRESSES, storedRts, message.payloadBytes);
            answerRts(receive, message.peer, message.control, storedRts, message.payloadBytes, false);
        }
        messagePool.give(message);
    }

    private void answerRts(Transfer receive, int peer, long control, long rts, int rtsBytes, boolean wasPosted) {
        int credit = !processes.isReleased(peer) && sender.fitsOnePacket(peer, RawMemory.getLong(rts + Packets.FIRST))
                ? flowControl.widen(peer)
                : 0;
        if (credit > 0) {
            sender.sendControl(peer, Packets.CREDIT, credit, 0);
        }
        rendezvous.onMatch(receive, peer, control, rts, rtsBytes, wasPosted);
    }

    private void deliver(Transfer receive, int peer, long control, ContiguousMemory payload, long offset, int bytes) {
        if (receive.accept(peer, control, bytes)) {
            receive.fill(0, payload, offset, bytes);
        }
        transfers.complete(receive);
        returnCredit(peer, bytes);
    }

    private void returnCredit(int peer, int bytes) {
        FlowControl.Account account = flowControl.accountOf(peer);
        account.owed += account.chargesStorage ? account.cost(bytes) : bytes + FlowControl.OVERHEAD_BYTES;
        if (account.owed >= account.returnThreshold) {
            int credit = account.owed;
            account.owed = 0;
            if (communicators.any
                    || !(account.endpoint instanceof Endpoint endpoint
                            && endpoint.trySend(
                                    Packets.control(Packets.CREDIT), credit, ContiguousMemory.ADDRESSES, 0, 0))) {
                sender.sendControl(peer, Packets.CREDIT, credit, 0);
            }
        }
    }

    private void keep(int peer, long control, long subject, long payload, int bytes) {
        UnexpectedMessage message = messagePool.take(bytes);
        message.peer = peer;
        message.context = Packets.context(subject);
        message.signature = Packets.signature(subject);
        message.envelope = Packets.envelope(control);
        message.control = control;
        message.payloadBytes = bytes;
        message.bytes = Packets.kind(control) == Packets.EAGER ? bytes : RawMemory.getLong(payload + Packets.FIRST);
        message.payload.copyFromAddress(payload, 0, bytes);
        if (freed.contains(message.context) || faults.isUnwanted(message)) {
            drop(message, Packets.FIN);
        } else if (isRefused(message)) {
            drop(message, Packets.REJECTED);
        } else {
            unexpected.add(message);
        }
    }
}
