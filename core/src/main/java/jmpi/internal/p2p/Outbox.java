package jmpi.internal.p2p;

import jmpi.ffi.RawMemory;
import jmpi.internal.links.Links;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * Sends each transfer's next packet, and queues the transfer, in order for each peer, while the transport has no room.
 *
 * <p>A transfer is done only once its last packet has left, so a rank with no unfinished request has nothing to flush.
 */
final class Outbox {
    private final Transport transport;
    private final HostMemory host;
    private final Transfers transfers;
    private final RemoteWrites writes;
    private final long words = RawMemory.allocateForever(Packets.THIRD + RemoteWrites.MAX_KEY_BYTES);

    private final @Nullable Transfer[] oldest;
    private final @Nullable Transfer[] newest;
    private final int[] blockedPeers;
    private int blockedCount;

    Outbox(Links links, Transfers transfers) {
        int peers = links.placement().size();
        this.transport = links.transport();
        this.host = links.host();
        this.writes = links.writes();
        this.transfers = transfers;
        this.oldest = new Transfer[peers];
        this.newest = new Transfer[peers];
        this.blockedPeers = new int[peers];
    }

    boolean hasBacklog() {
        return blockedCount != 0;
    }

    /** Sends a packet if that can be done now without overtaking another. */
    boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return oldest[peer] == null && transport.trySend(peer, control, subject, payload, offset, bytes);
    }

    /** Sends a packet of one word that may as well be lost. */
    void hint(int peer, int kind, long subject, long word) {
        RawMemory.putLong(words, word);
        trySend(peer, Packets.control(kind), subject, FlatMemory.ADDRESSES, words, Long.BYTES);
    }

    void sendCredit(int peer, int credit) {
        Transfer carrier = transfers.start(true, peer, 0, 0, Element.BYTE, FlatMemory.ADDRESSES, 0, 0);
        carrier.peerId = credit;
        send(carrier, Packets.CREDIT);
    }

    void send(Transfer transfer, int packet) {
        transfer.nextPacket = packet;
        int peer = transfer.peer;
        Transfer last = newest[peer];
        if (last != null) {
            last.nextInBacklog = transfer;
            newest[peer] = transfer;
        } else if (!emit(transfer)) {
            oldest[peer] = transfer;
            newest[peer] = transfer;
            blockedPeers[blockedCount++] = peer;
        }
    }

    /** Sends what now has room, and tells whether there was any. */
    boolean flush() {
        boolean moved = false;
        for (int i = blockedCount - 1; i >= 0; i--) {
            int peer = blockedPeers[i];
            moved |= flush(peer);
            if (oldest[peer] == null) {
                newest[peer] = null;
                blockedPeers[i] = blockedPeers[--blockedCount];
            }
        }
        return moved;
    }

    private boolean flush(int peer) {
        boolean moved = false;
        for (Transfer first = oldest[peer]; first != null; first = oldest[peer]) {
            long before = first.movedBytes;
            if (!emit(first)) {
                return moved || first.movedBytes != before;
            }
            oldest[peer] = first.nextInBacklog;
            first.nextInBacklog = null;
            moved = true;
        }
        return moved;
    }

    /** Tells whether the transport took all that the transfer had to send. */
    private boolean emit(Transfer transfer) {
        try {
            return switch (transfer.nextPacket) {
                case Packets.EAGER -> emitEager(transfer);
                case Packets.OFFER -> emitOffer(transfer);
                case Packets.CLEAR -> emitClear(transfer);
                case Packets.DATA -> emitData(transfer);
                case Packets.NONE -> completeOnceLeft(transfer);
                default -> emitSignal(transfer);
            };
        } catch (IllegalStateException closed) {
            transfer.failAsClosed();
            if (transfer.nextPacket == Packets.DATA) {
                transfer.nextPacket = Packets.BROKEN;
                return emitSignal(transfer);
            }
            transfers.complete(transfer);
            return true;
        }
    }

    private boolean emitEager(Transfer send) {
        long control = Packets.control(Packets.EAGER, send.element, send.envelope);
        if (!transport.trySend(send.peer, control, send.context, send.memory, send.offset, (int) send.bytes)) {
            return false;
        }
        return completeOnceLeft(send);
    }

    private boolean emitOffer(Transfer send) {
        long location = host.isSharedWith(send.peer) ? host.locate(send.memory, send.offset) : HostMemory.NOT_SHARED;
        if (location == HostMemory.NOT_SHARED && !writes.canWriteFrom(send.peer, send.memory)) {
            location = Packets.PACKETS_ONLY;
        }
        RawMemory.putLong(words + Packets.FIRST, send.bytes);
        RawMemory.putLong(words + Packets.SECOND, transfers.identify(send));
        RawMemory.putLong(words + Packets.THIRD, location);
        RawMemory.putLong(
                words + Packets.FOURTH,
                send.claims == SharedCopy.NO_CLAIMS
                        ? HostMemory.NOT_SHARED
                        : host.locate(FlatMemory.ADDRESSES, send.claims));
        long control = Packets.control(Packets.OFFER, send.element, send.envelope);
        return transport.trySend(send.peer, control, send.context, FlatMemory.ADDRESSES, words, Packets.OFFER_BYTES);
    }

    private boolean emitClear(Transfer receive) {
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
        RawMemory.putLong(words + Packets.SECOND, grant.bytes);
        boolean sent = transport.trySend(
                receive.peer,
                Packets.control(Packets.CLEAR),
                receive.peerId,
                FlatMemory.ADDRESSES,
                words,
                Packets.THIRD + grant.keyBytes);
        if (granted && !sent) {
            writes.close(receive.peer, grant);
        }
        return sent;
    }

    private boolean emitData(Transfer send) {
        while (send.movedBytes < send.bytes) {
            int piece = (int) Math.min(transport.maxPayloadBytes(send.peer), send.bytes - send.movedBytes);
            if (!transport.trySend(
                    send.peer,
                    Packets.control(Packets.DATA),
                    send.peerId,
                    send.memory,
                    send.offset + send.movedBytes,
                    piece)) {
                return false;
            }
            send.movedBytes += piece;
        }
        return completeOnceLeft(send);
    }

    private boolean emitSignal(Transfer transfer) {
        int kind = transfer.nextPacket;
        RawMemory.putLong(words, transfer.movedBytes);
        if (!transport.trySend(
                transfer.peer, Packets.control(kind), transfer.peerId, FlatMemory.ADDRESSES, words, Long.BYTES)) {
            return false;
        }
        if (kind == Packets.CREDIT) {
            transfers.complete(transfer);
            transfers.recycle(transfer);
            return true;
        }
        return (kind == Packets.WRITTEN && transfer.movedBytes < transfer.bytes) || completeOnceLeft(transfer);
    }

    private boolean completeOnceLeft(Transfer transfer) {
        transfer.nextPacket = Packets.NONE;
        if (!transport.haveLeft(transfer.peer)) {
            return false;
        }
        transfers.complete(transfer);
        return true;
    }
}
