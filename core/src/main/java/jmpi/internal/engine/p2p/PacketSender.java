package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessId;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.fault.FaultPackets;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.RemoteWrites;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Sends each transfer's next packet, and queues the transfer, in order for each peer, while the transport has no room.
 *
 * <p>A transfer is done only once its last packet has left, so a rank with no unfinished request has nothing to flush.
 */
final class PacketSender implements FaultPackets {
    /** How much goes as packets when a send can expose no fragment, before it tries again. */
    private static final int PACKET_RUN_BYTES = 64 << 10;

    /** The most data sent before the CTS arrives: enough to keep both ranks copying during that round trip. */
    private static final int MAX_EARLY_BYTES = 64 << 10;

    private final Transport transport;

    private final ProcessTable processes;
    private final TransferPool transfers;
    private final RemoteWrites writes;

    /** Null unless the network can read. */
    @Nullable
    RdmaReadSender readSender;

    /** Whether packets wait for room in a transport. Every send and every poll reads it. */
    boolean hasBacklog;

    private final long words;
    private final BitSet keepersOfEarlyData = new BitSet();
    private final PeerMap<SendQueue> sendQueues = new PeerMap<>();
    private final ArrayList<SendQueue> blocked = new ArrayList<>();

    PacketSender(Transports transports, TransferPool transfers) {
        this.transport = transports.transport();

        this.writes = transports.writes();
        this.transfers = transfers;
        this.processes = transports.processes();
        this.words = RawMemory.allocate(transports.arena(), Packets.MAX_CONTROL_BYTES);
    }

    boolean fitsOnePacket(int peer, long bytes) {
        return bytes <= transport.maxPayloadBytes(peer);
    }

    /** Sends a packet if that can be done now without overtaking another. */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return !isQueueing(peer) && transport.trySend(peer, control, subject, payload, offset, bytes);
    }

    /** Sends a packet of one word if there is room. Nothing depends on its arrival. */
    void hint(int peer, int kind, long subject, long word) {
        RawMemory.putLong(words, word);
        trySend(peer, Packets.control(kind), subject, ContiguousMemory.ADDRESSES, words, Long.BYTES);
    }

    /** Sends a packet that belongs to no transfer of this rank's. */
    void sendControl(int peer, int kind, long subject, long word) {
        if (processes.isReleased(peer)) {
            return;
        }
        // The queued transfer stores the subject in its context field, and the word in its envelope field.
        Transfer packet = transfers.start(true, peer, subject, word, Element.BYTE, ContiguousMemory.ADDRESSES, 0, 0);
        packet.standsAlone = true;
        send(packet, kind);
    }

    @Override
    public void sendDeath(int peer, ProcessId dead) {
        sendControl(peer, Packets.DEATH, dead.job(), dead.rank());
    }

    @Override
    public void sendRevoke(int peer, long communicator) {
        sendControl(peer, Packets.REVOKE, communicator, 0);
    }

    @Override
    public PendingOperation sendAgreement(int peer, long communicator, byte[] message) {
        Transfer packet =
                transfers.start(true, peer, communicator, 0, Element.BYTE, memoryOf(message), 0, message.length);
        packet.signature = 0;
        if (processes.isReleased(peer)) {
            transfers.complete(packet);
        } else {
            send(packet, Packets.AGREEMENT);
        }
        return packet;
    }

    @Override
    public boolean trySendAbort(int peer, byte[] message) {
        return transport.trySend(peer, Packets.control(Packets.ABORT), 0, memoryOf(message), 0, message.length);
    }

    /** Takes out the transfers that wait to send to a peer, or for their last packet to leave. */
    List<Transfer> removeQueued(int peer) {
        if (!(sendQueues.get(peer) instanceof SendQueue queue)) {
            return List.of();
        }
        List<Transfer> removed = new ArrayList<>(queue.leaving);
        while (queue.first() instanceof Transfer first) {
            removed.add(first);
            queue.removeFirst();
        }
        blocked.remove(queue);
        hasBacklog = !blocked.isEmpty();
        sendQueues.put(peer, null);
        return removed;
    }

    /** Sends a transfer's next packet, or queues it. If the transfer is already queued, this replaces its packet. */
    void send(Transfer transfer, int packet) {
        transfer.nextPacket = packet;
        if (transfer.isQueued) {
            return;
        }
        // Replies jump the queue. Behind a long outgoing message, they would stall the peer's own transfer.
        if (Packets.mayOvertake(packet)) {
            if (!emit(transfer)) {
                backlogOf(transfer.peer).addFirst(transfer);
            }
        } else if (isQueueing(transfer.peer) || !emit(transfer)) {
            backlogOf(transfer.peer).addLast(transfer);
        }
    }

    /** Takes a CTS from this host. Early data goes only to a peer whose last receive would have kept it. */
    void onEarlyDataAnswer(Transfer send, boolean isKept) {
        RendezvousState state = send.rendezvous();
        keepersOfEarlyData.set(send.peer, isKept);
        state.movedBytes = isKept ? state.movedBytes : 0;
    }

    /** Ends a transfer whose last packet the transport has taken. */
    void completeOnceLeft(Transfer transfer) {
        if (transport.haveLeft(transfer.peer)) {
            transfers.complete(transfer);
        } else {
            backlogOf(transfer.peer).leaving.addLast(transfer);
        }
    }

    /** Sends what now has room, and tells whether there was any. */
    boolean flush() {
        boolean moved = false;
        for (int i = blocked.size() - 1; i >= 0; i--) {
            SendQueue queue = blocked.get(i);
            moved |= flush(queue);
            if (queue.first() == null && queue.leaving.isEmpty()) {
                queue.isListed = false;
                blocked.set(i, blocked.getLast());
                blocked.removeLast();
            }
        }
        hasBacklog = !blocked.isEmpty();
        return moved;
    }

    private boolean flush(SendQueue queue) {
        boolean moved = !queue.leaving.isEmpty() && transport.haveLeft(queue.peer);
        while (moved && !queue.leaving.isEmpty()) {
            transfers.complete(queue.leaving.removeFirst());
        }
        for (Transfer first = queue.first(); first != null; first = queue.first()) {
            long before = first.movedBytes();
            if (!emit(first)) {
                return moved || first.movedBytes() != before;
            }
            queue.removeFirst();
            moved = true;
        }
        return moved;
    }

    private static Memory memoryOf(byte[] bytes) {
        return ContiguousMemory.of(bytes);
    }

    private boolean isQueueing(int peer) {
        return sendQueues.get(peer) instanceof SendQueue queue && queue.first() != null;
    }

    private SendQueue backlogOf(int peer) {
        SendQueue queue = sendQueues.get(peer);
        if (queue == null) {
            queue = new SendQueue(peer);
            sendQueues.put(peer, queue);
        }
        if (!queue.isListed) {
            queue.isListed = true;
            blocked.add(queue);
            hasBacklog = true;
        }
        return queue;
    }

    /** Tells whether the transport took all that the transfer had to send. */
    private boolean emit(Transfer transfer) {
        try {
            return switch (transfer.nextPacket) {
                case Packets.EAGER, Packets.AGREEMENT -> emitWhole(transfer);
                case Packets.RTS -> emitRts(transfer);
                case Packets.CTS, Packets.READ_FAILED -> emitCts(transfer);
                case Packets.DATA -> emitData(transfer, transfer.bytes);
                case Packets.FRAGMENT -> emitFragments(transfer, requireNonNull(readSender));
                default -> transfer.standsAlone ? emitAlone(transfer) : emitControl(transfer);
            };
        } catch (IllegalStateException closed) {
            transfer.failAsClosed();
            if (transfer.nextPacket == Packets.DATA || transfer.nextPacket == Packets.FRAGMENT) {
                transfer.nextPacket = Packets.SEND_ABORTED;
                return emitControl(transfer);
            }
            transfers.complete(transfer);
            return true;
        }
    }

    private boolean emitWhole(Transfer send) {
        long control = Packets.control(send.nextPacket, send.element, send.envelope);
        if (!transport.trySend(send.peer, control, send.subject(), send.memory, send.offset, (int) send.bytes)) {
            return false;
        }
        completeOnceLeft(send);
        return true;
    }

    private boolean emitRts(Transfer send) {
        RendezvousState state = send.rendezvous();
        int length = Packets.RTS_BYTES;
        if (state.location == Packets.BY_READS) {
            length += requireNonNull(readSender).describeRts(send, words + length, Packets.MAX_CONTROL_BYTES - length);
            state.movedBytes = RdmaReadSender.exposedOf(send).end();
        }
        RawMemory.putLong(words + Packets.FIRST, send.bytes);
        RawMemory.putLong(words + Packets.SECOND, transfers.identify(send));
        RawMemory.putLong(words + Packets.THIRD, state.location);
        state.offer.writeTo(words);
        long control = Packets.control(Packets.RTS, send.element, send.envelope);
        if (!transport.trySend(send.peer, control, send.subject(), ContiguousMemory.ADDRESSES, words, length)) {
            return false;
        }
        if ((state.location == HostMemory.NOT_SHARED || state.offer.hasToken()) && keepersOfEarlyData.get(send.peer)) {
            emitEarlyData(send, state);
        }
        return true;
    }

    /**
     * Sends the first fragments before the CTS arrives, as far as there is room. The last fragment is held back, so
     * that the receive cannot complete before its CTS has been sent.
     */
    private void emitEarlyData(Transfer send, RendezvousState state) {
        int fragment = transport.maxFragmentBytes(send.peer);
        try {
            while (state.movedBytes < MAX_EARLY_BYTES
                    && state.movedBytes + fragment < send.bytes
                    && transport.trySend(
                            send.peer,
                            Packets.control(Packets.EARLY_DATA),
                            state.id,
                            send.memory,
                            send.offset + state.movedBytes,
                            fragment)) {
                state.movedBytes += fragment;
            }
        } catch (IllegalStateException closed) {
            // The fragment that follows the CTS meets the same exception, and tells the receiver.
        }
    }

    /**
     * Announces fragments for the receiver to read. A send that holds no fragment and cannot pin one uses packets, so
     * it never waits for another transfer to free memory.
     */
    private boolean emitFragments(Transfer send, RdmaReadSender fragments) {
        RendezvousState state = send.rendezvous();
        RdmaReadSender.Exposed exposed = RdmaReadSender.exposedOf(send);
        while (state.movedBytes < send.bytes) {
            if (state.movedBytes < exposed.packetsEnd) {
                if (!emitData(send, exposed.packetsEnd)) {
                    return false;
                }
                continue;
            }
            int length = fragments.describeNext(send, words);
            if (length > 0) {
                if (!transport.trySend(
                        send.peer,
                        Packets.control(Packets.FRAGMENT),
                        state.remoteId,
                        ContiguousMemory.ADDRESSES,
                        words,
                        length)) {
                    return false;
                }
                state.movedBytes = exposed.end();
            } else if (exposed.isEmpty()) {
                fragments.sendAsPackets(send, Math.min(PACKET_RUN_BYTES, send.bytes - state.movedBytes));
            } else {
                break;
            }
        }
        return true;
    }

    private boolean emitCts(Transfer receive) {
        RendezvousState state = receive.rendezvous();
        RemoteWrites.Grant grant = state.grant;

        long rest = receive.messageBytes - state.movedBytes;
        boolean granted = state.location != Packets.PACKETS_ONLY
                && writes.open(
                        receive.peer,
                        receive.memory,
                        receive.offset + state.movedBytes,
                        rest,
                        words + Packets.THIRD,
                        grant);
        if (!granted) {
            grant.bytes = 0;
            grant.keyBytes = 0;
        }
        RawMemory.putLong(words + Packets.FIRST, transfers.identify(receive));
        RawMemory.putLong(words + Packets.SECOND, state.keepsEarlyData ? Packets.EARLY_DATA_KEPT : grant.bytes);
        boolean sent = transport.trySend(
                receive.peer,
                Packets.control(receive.nextPacket),
                state.remoteId,
                ContiguousMemory.ADDRESSES,
                words,
                Packets.THIRD + grant.keyBytes);
        if (granted && !sent) {
            writes.close(receive.peer, grant);
            grant.bytes = 0;
        }
        return sent;
    }

    private boolean emitData(Transfer send, long end) {
        RendezvousState state = send.rendezvous();
        while (state.movedBytes < end) {
            int fragment = (int) Math.min(transport.maxFragmentBytes(send.peer), end - state.movedBytes);
            if (!transport.trySend(
                    send.peer,
                    Packets.control(Packets.DATA),
                    state.remoteId,
                    send.memory,
                    send.offset + state.movedBytes,
                    fragment)) {
                return false;
            }
            state.movedBytes += fragment;
        }
        if (end == send.bytes) {
            completeOnceLeft(send);
        }
        return true;
    }

    private boolean emitAlone(Transfer packet) {
        RawMemory.putLong(words, packet.envelope);
        long control = Packets.control(packet.nextPacket);
        if (!transport.trySend(packet.peer, control, packet.context, ContiguousMemory.ADDRESSES, words, Long.BYTES)) {
            return false;
        }
        packet.standsAlone = false;
        transfers.complete(packet);
        transfers.recycle(packet);
        return true;
    }

    private boolean emitControl(Transfer transfer) {
        RendezvousState state = transfer.rendezvous();
        int kind = transfer.nextPacket;
        boolean expectsData = kind == Packets.GET_DONE || kind == Packets.GET_FAILED || kind == Packets.VERIFY;
        RawMemory.putLong(words + Packets.FIRST, state.movedBytes);
        RawMemory.putLong(words + Packets.SECOND, expectsData ? transfers.identify(transfer) : RendezvousState.NO_ID);
        if (!transport.trySend(
                transfer.peer,
                Packets.control(kind),
                state.remoteId,
                ContiguousMemory.ADDRESSES,
                words,
                Packets.THIRD)) {
            return false;
        }
        if (!expectsData && (kind != Packets.PUT_DONE || state.movedBytes == transfer.bytes)) {
            completeOnceLeft(transfer);
        }
        return true;
    }
}
