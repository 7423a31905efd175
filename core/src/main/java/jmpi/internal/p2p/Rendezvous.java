package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.spi.Transport;

/**
 * Moves the data of a message that was offered, once a receive has matched it. It goes the cheapest way that the two
 * buffers allow:
 *
 * <pre>
 * source in a shared heap     OFFER >   (&lt; HELP)   receiver copies   &lt; TAKEN
 * target open to the sender   OFFER >   &lt; CLEAR    sender writes     WRITTEN >    for each granted piece
 * neither                     OFFER >   &lt; CLEAR    DATA > DATA > ...
 * </pre>
 */
final class Rendezvous {
    private final HostMemory host;
    private final RemoteWrites writes;
    private final Transfers transfers;
    private final Outbox outbox;
    private final SharedCopy sharedCopy;
    private final int self;
    private final boolean coresToSpare;

    Rendezvous(Transport transport, Transfers transfers, Outbox outbox, int self, boolean coresToSpare) {
        this.host = transport.hostMemory();
        this.writes = transport.remoteWrites();
        this.transfers = transfers;
        this.outbox = outbox;
        this.sharedCopy = new SharedCopy(host.heap());
        this.self = self;
        this.coresToSpare = coresToSpare;
    }

    boolean isReadableBy(int peer, Memory memory, long offset) {
        return host.isSharedWith(peer) && host.locate(memory, offset) != HostMemory.NOT_SHARED;
    }

    void offer(Transfer send) {
        if (send.bytes >= SharedCopy.MIN_BYTES
                && coresToSpare
                && send.peer != self
                && isReadableBy(send.peer, send.memory, send.offset)) {
            send.claims = sharedCopy.reserve();
        }
        outbox.send(send, Packets.OFFER);
    }

    /** Answers the offer whose payload lies at {@code offer}. */
    void onMatch(Transfer receive, int peer, long control, long offer) {
        long bytes = RawMemory.getLong(offer + Packets.FIRST);
        long location = RawMemory.getLong(offer + Packets.THIRD);
        receive.peerId = RawMemory.getLong(offer + Packets.SECOND);
        if (!receive.accept(peer, control, bytes) || bytes == 0) {
            outbox.send(receive, Packets.TAKEN);
        } else if (location == HostMemory.NOT_SHARED) {
            outbox.send(receive, Packets.CLEAR);
        } else {
            pull(receive, host.address(peer, location), RawMemory.getLong(offer + Packets.FOURTH));
            outbox.send(receive, Packets.TAKEN);
        }
    }

    void onPacket(int kind, Transfer transfer, long payload, int bytes) {
        switch (kind) {
            case Packets.TAKEN -> onTaken(transfer);
            case Packets.HELP ->
                SharedCopy.help(
                        transfer.claims,
                        transfer.memory.address(transfer.offset),
                        host.address(transfer.peer, RawMemory.getLong(payload)),
                        transfer.bytes);
            case Packets.CLEAR -> onClear(transfer, payload);
            case Packets.DATA -> onData(transfer, payload, bytes);
            case Packets.WRITTEN -> onWritten(transfer);
            case Packets.BROKEN -> onBroken(transfer);
            default -> throw new AssertionError("packet kind " + kind);
        }
    }

    private void pull(Transfer receive, long source, long claims) {
        long target =
                claims == HostMemory.NOT_SHARED ? HostMemory.NOT_SHARED : host.locate(receive.memory, receive.offset);
        if (target == HostMemory.NOT_SHARED) {
            receive.fill(FlatMemory.ADDRESSES, source, receive.messageBytes);
        } else {
            outbox.hint(receive.peer, Packets.HELP, receive.peerId, target);
            SharedCopy.lead(
                    host.address(receive.peer, claims),
                    source,
                    receive.memory.address(receive.offset),
                    receive.messageBytes);
        }
    }

    private void onTaken(Transfer send) {
        if (send.claims != SharedCopy.NO_CLAIMS) {
            sharedCopy.release(send.claims);
            send.claims = SharedCopy.NO_CLAIMS;
        }
        transfers.complete(send);
    }

    private void onClear(Transfer send, long payload) {
        send.peerId = RawMemory.getLong(payload + Packets.FIRST);
        long granted = RawMemory.getLong(payload + Packets.SECOND);
        if (granted == 0) {
            outbox.send(send, Packets.DATA);
            return;
        }
        if (send.onWritten == null) {
            send.onWritten = () -> outbox.send(send, Packets.WRITTEN);
        }
        long start = send.offset + send.movedBytes;
        send.movedBytes += granted;
        try {
            writes.write(send.peer, payload + Packets.THIRD, send.memory, start, granted, send.onWritten);
        } catch (IllegalStateException closed) {
            send.failAsClosed();
            outbox.send(send, Packets.BROKEN);
        }
    }

    private void onData(Transfer receive, long payload, int bytes) {
        receive.fill(FlatMemory.ADDRESSES, payload, bytes);
        if (receive.movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        }
    }

    private void onWritten(Transfer receive) {
        receive.movedBytes += closeGrant(receive);
        if (receive.movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        } else {
            outbox.send(receive, Packets.CLEAR);
        }
    }

    private void onBroken(Transfer receive) {
        closeGrant(receive);
        receive.fail(
                MpiException.Reason.BUFFER,
                "rank " + receive.source() + " closed its buffer before the message with tag " + receive.tag()
                        + " was sent");
        transfers.complete(receive);
    }

    /** Returns how many bytes were open. */
    private long closeGrant(Transfer receive) {
        RemoteWrites.Grant grant = requireNonNull(receive.grant);
        long bytes = grant.bytes;
        if (bytes > 0) {
            writes.close(grant);
        }
        return bytes;
    }
}
