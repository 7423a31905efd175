package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import jmpi.Counter;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.registration.RegistrationCache;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.stats.Counters;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * Moves the data of a message whose RTS was sent, once a receive has matched it. It goes the cheapest way that the two
 * buffers allow:
 *
 * <pre>
 * source in a shared heap     RTS >   (&lt; COPY_REQUEST)   receiver copies   &lt; FIN
 * network that can read       RTS >   receiver reads   (&lt; GET_DONE   FRAGMENT > ...)   &lt; FIN
 * target open to the sender   RTS >   &lt; CTS    sender writes     PUT_DONE >    for each granted fragment
 * neither                     RTS >   &lt; CTS    DATA > DATA > ...
 * </pre>
 */
final class Rendezvous {
    private final HostMemory host;
    private final RemoteWrites writes;
    private final TransferPool transfers;
    private final PacketSender sender;
    private final @Nullable RdmaReadSender readSender;
    private final @Nullable RdmaReadReceiver readReceiver;
    private final CooperativeCopy cooperativeCopy;
    private final ProcessTable processes;
    private final Counters counters;
    private final boolean hasOwnCore;

    Rendezvous(
            Transports transports,
            TransferPool transfers,
            PacketSender sender,
            @Nullable RdmaReadSender readSender,
            boolean hasOwnCore) {
        this.readSender = readSender;
        this.readReceiver = transports.cache() instanceof RegistrationCache cache
                ? new RdmaReadReceiver(cache, sender, transports.arena())
                : null;
        this.host = transports.host();
        this.writes = transports.writes();
        this.counters = transports.counters();
        this.transfers = transfers;
        this.sender = sender;
        this.cooperativeCopy = new CooperativeCopy(host.heap());
        this.processes = transports.processes();
        this.hasOwnCore = hasOwnCore;
    }

    boolean isReadableBy(int peer, Memory memory, long offset) {
        return host.isSharedWith(peer) && host.locate(memory, offset) != HostMemory.NOT_SHARED;
    }

    void rts(Transfer send) {
        send.isRendezvous = true;
        if (send.bytes >= CooperativeCopy.MIN_BYTES
                && hasOwnCore
                && send.peer != processes.self()
                && isReadableBy(send.peer, send.memory, send.offset)) {
            send.claims = cooperativeCopy.reserve();
        }
        sender.send(send, Packets.RTS);
    }

    /** Answers the RTS whose payload lies at {@code offer}. */
    void onMatch(Transfer receive, int peer, long control, long rts, int rtsBytes) {
        long bytes = RawMemory.getLong(rts + Packets.FIRST);
        long location = RawMemory.getLong(rts + Packets.THIRD);
        receive.peerId = RawMemory.getLong(rts + Packets.SECOND);
        if (!receive.accept(peer, control, bytes) || bytes == 0) {
            sender.send(receive, Packets.FIN);
        } else if (location == Packets.BY_READS) {
            requireNonNull(readReceiver).onMatch(receive, rts + Packets.RTS_BYTES, rtsBytes - Packets.RTS_BYTES);
        } else if (location < 0) {
            receive.takesWrites = location != Packets.PACKETS_ONLY;
            sender.send(receive, Packets.CTS);
        } else {
            pull(receive, host.address(peer, location), RawMemory.getLong(rts + Packets.FOURTH));
            sender.send(receive, Packets.FIN);
        }
    }

    void onPacket(int kind, Transfer transfer, long payload, int bytes) {
        switch (kind) {
            case Packets.FIN -> onFin(transfer);
            case Packets.REJECTED -> {
                transfer.fail(new MpiException(
                        MpiException.Reason.UNREACHABLE,
                        processes.worldRanksOf(transfer.peer),
                        processes.nameOf(transfer.peer) + " has closed without receiving the message with tag "
                                + transfer.tag()));
                onFin(transfer);
            }
            case Packets.COPY_REQUEST ->
                CooperativeCopy.copyAsSender(
                        transfer.claims,
                        transfer.memory.address(transfer.offset),
                        host.address(transfer.peer, RawMemory.getLong(payload)),
                        transfer.bytes);
            case Packets.CTS -> onCts(transfer, payload);
            case Packets.DATA -> onData(transfer, payload, bytes);
            case Packets.PUT_DONE -> onPutDone(transfer, RawMemory.getLong(payload));
            case Packets.FRAGMENT -> requireNonNull(readReceiver).onFragments(transfer, payload, bytes);
            case Packets.GET_DONE, Packets.GET_FAILED -> onRead(kind, transfer, payload);
            case Packets.SEND_ABORTED -> onSendAborted(transfer);
            default -> throw new AssertionError("packet kind " + kind);
        }
    }

    private void pull(Transfer receive, long source, long claims) {
        long target =
                claims == HostMemory.NOT_SHARED ? HostMemory.NOT_SHARED : host.locate(receive.memory, receive.offset);
        if (target == HostMemory.NOT_SHARED) {
            receive.fill(ContiguousMemory.ADDRESSES, source, receive.messageBytes);
        } else {
            sender.hint(receive.peer, Packets.COPY_REQUEST, receive.peerId, target);
            CooperativeCopy.copyAsReceiver(
                    host.address(receive.peer, claims),
                    source,
                    receive.memory.address(receive.offset),
                    receive.messageBytes);
        }
    }

    private void onRead(int kind, Transfer send, long payload) {
        long readBytes = RawMemory.getLong(payload + Packets.FIRST);
        send.peerId = RawMemory.getLong(payload + Packets.SECOND);
        if (kind == Packets.GET_FAILED) {
            requireNonNull(readSender).rewind(send, readBytes);
        } else {
            requireNonNull(readSender).onRead(send, readBytes);
        }
        if (send.movedBytes < send.bytes) {
            sender.send(send, Packets.FRAGMENT);
        }
    }

    private void onFin(Transfer send) {
        if (send.isRead) {
            requireNonNull(readSender).onRead(send, send.bytes);
        } else if (isReadableBy(send.peer, send.memory, send.offset)) {
            count(Counter.SINGLE_COPY_MESSAGES, 1, Counter.SINGLE_COPY_BYTES, send.bytes);
        }
        if (send.claims != CooperativeCopy.NO_CLAIMS) {
            cooperativeCopy.release(send.claims);
            send.claims = CooperativeCopy.NO_CLAIMS;
        }
        transfers.complete(send);
    }

    private void onCts(Transfer send, long payload) {
        send.peerId = RawMemory.getLong(payload + Packets.FIRST);
        long granted = RawMemory.getLong(payload + Packets.SECOND);
        if (send.onPutDone == null) {
            send.onPutDone = bytes -> afterWrite(send, bytes);
        }
        try {
            long start = send.offset + send.movedBytes;
            if (granted == 0
                    || !writes.write(send.peer, payload + Packets.THIRD, send.memory, start, granted, send.onPutDone)) {
                count(Counter.STAGED_MESSAGES, 1, Counter.STAGED_BYTES, send.bytes - send.movedBytes);
                sender.send(send, Packets.DATA);
            }
        } catch (IllegalStateException closed) {
            send.failAsClosed();
            sender.send(send, Packets.SEND_ABORTED);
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
        sender.send(send, Packets.PUT_DONE);
    }

    private void onData(Transfer receive, long payload, int bytes) {
        closeGrant(receive);
        receive.fillFromPacket(payload, bytes);
        if (receive.movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        }
    }

    private void onPutDone(Transfer receive, long movedBytes) {
        closeGrant(receive);
        receive.movedBytes = movedBytes;
        if (receive.movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        } else {
            sender.send(receive, Packets.CTS);
        }
    }

    private void onSendAborted(Transfer receive) {
        closeGrant(receive);
        receive.fail(
                MpiException.Reason.BUFFER,
                processes.nameOf(receive.peer) + " closed its buffer before the message with tag " + receive.tag()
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
