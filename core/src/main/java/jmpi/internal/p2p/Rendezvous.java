package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.List;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.links.Links;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Moves the data of a message that was offered, once a receive has matched it. It goes the cheapest way that the two
 * buffers allow:
 *
 * <pre>
 * source in a shared heap     OFFER >   (&lt; HELP)   receiver copies   &lt; TAKEN
 * network that can read       OFFER >   receiver reads   (&lt; READ   PIECE > ...)   &lt; TAKEN
 * target open to the sender   OFFER >   &lt; CLEAR    sender writes     WRITTEN >    for each granted piece
 * neither                     OFFER >   &lt; CLEAR    DATA > DATA > ...
 * </pre>
 */
final class Rendezvous {
    private final HostMemory host;
    private final RemoteWrites writes;
    private final Transfers transfers;
    private final Outbox outbox;
    private final @Nullable ReadSender readSender;
    private final @Nullable ReadReceiver readReceiver;
    private final SharedCopy sharedCopy;
    private final int self;
    private final Counters counters;
    private final boolean hasOwnCore;

    Rendezvous(Links links, Transfers transfers, Outbox outbox, @Nullable ReadSender readSender, boolean hasOwnCore) {
        this.readSender = readSender;
        this.readReceiver = links.cache() instanceof RegistrationCache cache ? new ReadReceiver(cache, outbox) : null;
        this.host = links.host();
        this.writes = links.writes();
        this.counters = links.counters();
        this.transfers = transfers;
        this.outbox = outbox;
        this.sharedCopy = new SharedCopy(host.heap());
        this.self = links.placement().self();
        this.hasOwnCore = hasOwnCore;
    }

    boolean isReadableBy(int peer, Memory memory, long offset) {
        return host.isSharedWith(peer) && host.locate(memory, offset) != HostMemory.NOT_SHARED;
    }

    void offer(Transfer send) {
        send.isOffered = true;
        if (send.bytes >= SharedCopy.MIN_BYTES
                && hasOwnCore
                && send.peer != self
                && isReadableBy(send.peer, send.memory, send.offset)) {
            send.claims = sharedCopy.reserve();
        }
        outbox.send(send, Packets.OFFER);
    }

    /** Answers the offer whose payload lies at {@code offer}. */
    void onMatch(Transfer receive, int peer, long control, long offer, int offerBytes) {
        long bytes = RawMemory.getLong(offer + Packets.FIRST);
        long location = RawMemory.getLong(offer + Packets.THIRD);
        receive.peerId = RawMemory.getLong(offer + Packets.SECOND);
        if (!receive.accept(peer, control, bytes) || bytes == 0) {
            outbox.send(receive, Packets.TAKEN);
        } else if (location == Packets.BY_READS) {
            requireNonNull(readReceiver)
                    .onMatch(receive, offer + Packets.OFFER_BYTES, offerBytes - Packets.OFFER_BYTES);
        } else if (location < 0) {
            receive.takesWrites = location != Packets.PACKETS_ONLY;
            outbox.send(receive, Packets.CLEAR);
        } else {
            pull(receive, host.address(peer, location), RawMemory.getLong(offer + Packets.FOURTH));
            outbox.send(receive, Packets.TAKEN);
        }
    }

    void onPacket(int kind, Transfer transfer, long payload, int bytes) {
        switch (kind) {
            case Packets.TAKEN -> onTaken(transfer);
            case Packets.REFUSED -> {
                transfer.fail(new MpiException(
                        MpiException.Reason.UNREACHABLE,
                        List.of(transfer.peer),
                        "world rank " + transfer.peer + " has closed without receiving the message with tag "
                                + transfer.tag()));
                onTaken(transfer);
            }
            case Packets.HELP ->
                SharedCopy.help(
                        transfer.claims,
                        transfer.memory.address(transfer.offset),
                        host.address(transfer.peer, RawMemory.getLong(payload)),
                        transfer.bytes);
            case Packets.CLEAR -> onClear(transfer, payload);
            case Packets.DATA -> onData(transfer, payload, bytes);
            case Packets.WRITTEN -> onWritten(transfer, RawMemory.getLong(payload));
            case Packets.PIECE -> requireNonNull(readReceiver).onPieces(transfer, payload, bytes);
            case Packets.READ, Packets.RESEND -> onRead(kind, transfer, payload);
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

    private void onRead(int kind, Transfer send, long payload) {
        long readBytes = RawMemory.getLong(payload + Packets.FIRST);
        send.peerId = RawMemory.getLong(payload + Packets.SECOND);
        if (kind == Packets.RESEND) {
            requireNonNull(readSender).rewind(send, readBytes);
        } else {
            requireNonNull(readSender).onRead(send, readBytes);
        }
        if (send.movedBytes < send.bytes) {
            outbox.send(send, Packets.PIECE);
        }
    }

    private void onTaken(Transfer send) {
        if (send.isRead) {
            requireNonNull(readSender).onRead(send, send.bytes);
        } else if (isReadableBy(send.peer, send.memory, send.offset)) {
            count(Counter.SINGLE_COPY_MESSAGES, 1, Counter.SINGLE_COPY_BYTES, send.bytes);
        }
        if (send.claims != SharedCopy.NO_CLAIMS) {
            sharedCopy.release(send.claims);
            send.claims = SharedCopy.NO_CLAIMS;
        }
        transfers.complete(send);
    }

    private void onClear(Transfer send, long payload) {
        send.peerId = RawMemory.getLong(payload + Packets.FIRST);
        long granted = RawMemory.getLong(payload + Packets.SECOND);
        if (send.onWritten == null) {
            send.onWritten = bytes -> afterWrite(send, bytes);
        }
        try {
            long start = send.offset + send.movedBytes;
            if (granted == 0
                    || !writes.write(send.peer, payload + Packets.THIRD, send.memory, start, granted, send.onWritten)) {
                count(Counter.STAGED_MESSAGES, 1, Counter.STAGED_BYTES, send.bytes - send.movedBytes);
                outbox.send(send, Packets.DATA);
            }
        } catch (IllegalStateException closed) {
            send.failAsClosed();
            outbox.send(send, Packets.BROKEN);
        }
    }

    private void afterWrite(Transfer send, long bytes) {
        int messages = send.movedBytes == 0 ? 1 : 0;
        if (host.isSharedWith(send.peer)) {
            count(Counter.SINGLE_COPY_MESSAGES, messages, Counter.SINGLE_COPY_BYTES, bytes);
        } else {
            count(Counter.ZERO_COPY_MESSAGES, messages, Counter.ZERO_COPY_BYTES, bytes);
        }
        send.movedBytes += bytes;
        outbox.send(send, Packets.WRITTEN);
    }

    private void onData(Transfer receive, long payload, int bytes) {
        closeGrant(receive);
        receive.fillFromPacket(payload, bytes);
        if (receive.movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        }
    }

    private void onWritten(Transfer receive, long movedBytes) {
        closeGrant(receive);
        receive.movedBytes = movedBytes;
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
                "world rank " + receive.peer + " closed its buffer before the message with tag " + receive.tag()
                        + " was sent");
        transfers.complete(receive);
    }

    private void closeGrant(Transfer receive) {
        RemoteWrites.Grant grant = receive.grant;
        if (grant != null && grant.bytes > 0) {
            writes.close(receive.peer, grant);
            grant.bytes = 0;
        }
    }

    private void count(Counter messages, int howMany, Counter bytes, long howMuch) {
        counters.add(messages, howMany);
        counters.add(bytes, howMuch);
    }
}
