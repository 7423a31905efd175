package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.internal.fault.FaultPackets;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.operation.PendingOperation;
import jmpi.internal.process.PeerMap;
import jmpi.internal.process.ProcessId;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.spi.Transport;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * Sends each transfer's next packet, and queues the transfer, in order for each peer, while the transport has no room.
 *
 * <p>A transfer is done only once its last packet has left, so a rank with no unfinished request has nothing to flush.
 */
final class PacketSender implements FaultPackets {
    /** How much goes as packets when a send can expose no fragment, before it tries again. */
    private static final int PACKET_RUN_BYTES = 64 << 10;

    /** Enough to cover the trips of an RTS and a CTS. */
    private static final int MAX_EARLY_BYTES = 64 << 10;

    private final Transport transport;
    private final HostMemory host;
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
        this.host = transports.host();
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

    /** Sends a packet of one word that may as well be lost. */
    void hint(int peer, int kind, long subject, long word) {
        RawMemory.putLong(words, word);
        trySend(peer, Packets.control(kind), subject, ContiguousMemory.ADDRESSES, words, Long.BYTES);
    }

    /** Sends a packet that belongs to no transfer of this rank's. */
    void sendControl(int peer, int kind, long subject, long word) {
        if (processes.isReleased(peer)) {
            return;
        }
        Transfer packet = transfers.start(true, peer, 0, 0, Element.BYTE, ContiguousMemory.ADDRESSES, 0, 0);
        packet.remoteId = subject;
        packet.movedBytes = word;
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

    /** A transfer that is still waiting to send another packet sends this one in its place. */
    void send(Transfer transfer, int packet) {
        transfer.nextPacket = packet;
        if (transfer.isQueued) {
            return;
        }
        // Behind a long message, an answer would hold up the other direction.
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
        keepersOfEarlyData.set(send.peer, isKept);
        send.movedBytes = isKept ? send.movedBytes : 0;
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
            long before = first.movedBytes;
            if (!emit(first)) {
                return moved || first.movedBytes != before;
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
                case Packets.CTS -> emitCts(transfer);
                case Packets.DATA -> emitData(transfer, transfer.bytes);
                case Packets.FRAGMENT -> emitFragments(transfer, requireNonNull(readSender));
                default -> emitControl(transfer);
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
        long location = locate(send);
        int length = Packets.RTS_BYTES;
        send.isReadByRdma = location == Packets.BY_READS;
        if (send.isReadByRdma) {
            length += requireNonNull(readSender).describeRts(send, words + length, Packets.MAX_CONTROL_BYTES - length);
            send.movedBytes = send.exposed().end();
        }
        RawMemory.putLong(words + Packets.FIRST, send.bytes);
        RawMemory.putLong(words + Packets.SECOND, transfers.identify(send));
        RawMemory.putLong(words + Packets.THIRD, location);
        RawMemory.putLong(words + Packets.FIFTH, send.memory.nativeAddress(send.offset));
        RawMemory.putLong(
                words + Packets.FOURTH,
                send.claims == CooperativeCopy.NO_CLAIMS
                        ? HostMemory.NOT_SHARED
                        : host.locate(ContiguousMemory.ADDRESSES, send.claims));
        long control = Packets.control(Packets.RTS, send.element, send.envelope);
        if (!transport.trySend(send.peer, control, send.subject(), ContiguousMemory.ADDRESSES, words, length)) {
            return false;
        }
        if (location == HostMemory.NOT_SHARED && keepersOfEarlyData.get(send.peer)) {
            emitEarlyData(send);
        }
        return true;
    }

    /**
     * Sends what there is room for. The last fragment waits for the CTS, so the receive cannot end before that has
     * left.
     */
    private void emitEarlyData(Transfer send) {
        int fragment = transport.maxFragmentBytes(send.peer);
        try {
            while (send.movedBytes < MAX_EARLY_BYTES
                    && send.movedBytes + fragment < send.bytes
                    && transport.trySend(
                            send.peer,
                            Packets.control(Packets.EARLY_DATA),
                            send.id,
                            send.memory,
                            send.offset + send.movedBytes,
                            fragment)) {
                send.movedBytes += fragment;
            }
        } catch (IllegalStateException closed) {
            // The fragment that follows the CTS meets the same exception, and tells the receiver.
        }
    }

    private long locate(Transfer send) {
        if (host.isSharedWith(send.peer)) {
            return send.location;
        }
        if (readSender != null) {
            return fitsOnePacket(send.peer, send.bytes) ? Packets.PACKETS_ONLY : Packets.BY_READS;
        }
        return writes.canWriteFrom(send.peer, send.memory) ? HostMemory.NOT_SHARED : Packets.PACKETS_ONLY;
    }

    /** It waits only for its own receiver, never for a fragment that another transfer holds. */
    private boolean emitFragments(Transfer send, RdmaReadSender fragments) {
        RdmaReadSender.Exposed exposed = send.exposed();
        while (send.movedBytes < send.bytes) {
            if (send.movedBytes < exposed.packetsEnd) {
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
                        send.remoteId,
                        ContiguousMemory.ADDRESSES,
                        words,
                        length)) {
                    return false;
                }
                send.movedBytes = exposed.end();
            } else if (exposed.isEmpty()) {
                fragments.sendAsPackets(send, Math.min(PACKET_RUN_BYTES, send.bytes - send.movedBytes));
            } else {
                break;
            }
        }
        return true;
    }

    private boolean emitCts(Transfer receive) {
        RemoteWrites.Grant grant = receive.grant;
        if (grant == null) {
            grant = new RemoteWrites.Grant();
            receive.grant = grant;
        }

        long rest = receive.messageBytes - receive.movedBytes;
        boolean granted = receive.takesWrites
                && writes.open(
                        receive.peer,
                        receive.memory,
                        receive.offset + receive.movedBytes,
                        rest,
                        words + Packets.THIRD,
                        grant);
        if (!granted) {
            grant.bytes = 0;
            grant.keyBytes = 0;
        }
        RawMemory.putLong(words + Packets.FIRST, transfers.identify(receive));
        RawMemory.putLong(words + Packets.SECOND, receive.keepsEarlyData ? Packets.EARLY_DATA_KEPT : grant.bytes);
        boolean sent = transport.trySend(
                receive.peer,
                Packets.control(Packets.CTS),
                receive.remoteId,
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
        while (send.movedBytes < end) {
            int fragment = (int) Math.min(transport.maxFragmentBytes(send.peer), end - send.movedBytes);
            if (!transport.trySend(
                    send.peer,
                    Packets.control(Packets.DATA),
                    send.remoteId,
                    send.memory,
                    send.offset + send.movedBytes,
                    fragment)) {
                return false;
            }
            send.movedBytes += fragment;
        }
        if (end == send.bytes) {
            completeOnceLeft(send);
        }
        return true;
    }

    private boolean emitControl(Transfer transfer) {
        int kind = transfer.nextPacket;
        boolean expectsData = kind == Packets.GET_DONE || kind == Packets.GET_FAILED || kind == Packets.VERIFY;
        RawMemory.putLong(words + Packets.FIRST, transfer.movedBytes);
        RawMemory.putLong(words + Packets.SECOND, expectsData ? transfers.identify(transfer) : Transfer.NO_ID);
        if (!transport.trySend(
                transfer.peer,
                Packets.control(kind),
                transfer.remoteId,
                ContiguousMemory.ADDRESSES,
                words,
                Packets.THIRD)) {
            return false;
        }
        if (Packets.standsAlone(kind)) {
            transfers.complete(transfer);
            transfers.recycle(transfer);
        } else if (!expectsData && (kind != Packets.PUT_DONE || transfer.movedBytes == transfer.bytes)) {
            completeOnceLeft(transfer);
        }
        return true;
    }
}
