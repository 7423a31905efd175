package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.RewriteDetector;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * Moves the data of a message whose RTS was sent, once a receive has matched it. It goes the cheapest way that the two
 * buffers allow:
 *
 * <pre>
 * source that can be read     RTS >   (&lt; COPY_REQUEST)   receiver copies   &lt; FIN
 * network that can read       RTS >   receiver reads   (&lt; GET_DONE   FRAGMENT > ...)   &lt; FIN
 * target open to the sender   RTS >   &lt; CTS    sender writes     PUT_DONE >    for each granted fragment
 * neither                     RTS >   &lt; CTS    DATA > DATA > ...
 * </pre>
 *
 * <p>Within a host, the first fragments of an array follow its RTS at once. A receive that was posted keeps them, and
 * the CTS then arrives while they move. Otherwise they are dropped and sent again, so they need no credit.
 */
final class Rendezvous {
    private final HostMemory host;
    private final RemoteWrites writes;
    private final TransferPool transfers;
    private final PacketSender sender;
    private @Nullable RdmaReadSender readSender;
    private @Nullable RdmaReadReceiver readReceiver;
    private final SingleCopy singleCopy;

    /** For each peer, the receive that matched its last RTS on arrival. */
    private final PeerMap<Transfer> earlyReceives = new PeerMap<>();

    private final ProcessTable processes;
    private final Counters counters;

    private final ArrayPins pins;

    Rendezvous(Transports transports, TransferPool transfers, PacketSender sender, RewriteDetector rewrites) {
        this.host = transports.host();
        this.writes = transports.writes();
        this.counters = transports.counters();
        this.transfers = transfers;
        this.pins = transports.pins();
        this.sender = sender;
        this.singleCopy = new SingleCopy(transports, sender, transfers, rewrites);
        this.processes = transports.processes();
    }

    /** Call it once the network is open. */
    void useRdma(RegistrationCache cache, Arena arena) {
        readSender = cache.offloadsReads() ? new RdmaReadSender(cache, counters, arena) : null;
        readReceiver = new RdmaReadReceiver(cache, sender, transfers, arena);
        sender.readSender = readSender;
    }

    /**
     * Gives back what a transfer holds for a peer that has ended, and completes it once no device writes its buffer.
     */
    void abort(Transfer transfer) {
        singleCopy.release(transfer);
        if (!transfer.isSend) {
            closeGrant(transfer);
        } else if (readSender != null) {
            readSender.unpinAll(transfer);
        }
        if (transfer.isSend || readReceiver == null || readReceiver.abort(transfer)) {
            transfers.complete(transfer);
        }
    }

    boolean isReadableBy(int peer, Memory memory, long offset) {
        return host.isSharedWith(peer) && host.locate(memory, offset) != HostMemory.NOT_SHARED;
    }

    void start(Transfer send, SendMode mode, boolean isRewritten) {
        RendezvousState state = send.rendezvous();
        transfers.identify(send);
        singleCopy.release(send);
        state.isSending = true;
        state.movedBytes = 0;
        if (host.isSharedWith(send.peer)) {
            state.location = singleCopy.prepare(send, mode, isRewritten);
        } else if (readSender != null) {
            state.location = sender.fitsOnePacket(send.peer, send.bytes) ? Packets.PACKETS_ONLY : Packets.BY_READS;
            if (state.location == Packets.BY_READS) {
                send.pin(pins);
            }
        } else {
            if (writes.needsPins(send.peer)) {
                send.pin(pins);
            }
            state.location = writes.canWriteFrom(send.peer, send.memory) ? HostMemory.NOT_SHARED : Packets.PACKETS_ONLY;
        }
        sender.send(send, Packets.RTS);
    }

    /** Answers the RTS whose payload lies at {@code rts}. */
    void onMatch(Transfer receive, int peer, long control, long rts, int rtsBytes, boolean wasPosted) {
        RendezvousState state = receive.rendezvous();
        long bytes = RawMemory.getLong(rts + Packets.FIRST);
        long location = RawMemory.getLong(rts + Packets.THIRD);
        state.remoteId = RawMemory.getLong(rts + Packets.SECOND);
        state.location = location;
        state.movedBytes = 0;
        boolean isAccepted = receive.accept(peer, control, bytes);
        if (processes.isReleased(peer)) {
            // The RTS was kept so that the peer's later messages cannot take its place.
            receive.fail(processes.unreachable(peer, "has exited"));
            transfers.complete(receive);
        } else if (!isAccepted || bytes == 0) {
            sender.send(receive, Packets.FIN);
        } else if (location == Packets.BY_READS) {
            receive.pin(pins);
            requireNonNull(readReceiver).onMatch(receive, rts + Packets.RTS_BYTES, rtsBytes - Packets.RTS_BYTES);
        } else if (!SingleCopy.canRead(location) || !singleCopy.onMatch(receive, rts)) {
            // Give the receive an id, because FaultHandler finds a dead peer's matched transfers by their ids.
            transfers.identify(receive);
            if (location != Packets.PACKETS_ONLY && writes.needsPins(peer)) {
                receive.pin(pins);
            }
            state.keepsEarlyData = wasPosted
                    && host.isSharedWith(peer)
                    && host.locate(receive.memory, receive.offset) == HostMemory.NOT_SHARED;
            if (state.keepsEarlyData) {
                earlyReceives.put(peer, receive);
            }
            sender.send(receive, Packets.CTS);
        }
    }

    /** Takes a fragment that followed an RTS unasked, or drops it if no receive was ready for it. */
    void onEarlyData(int peer, long sendId, long payload, int bytes) {
        if (earlyReceives.get(peer) instanceof Transfer receive
                && receive.rendezvous().keepsEarlyData
                && receive.peer == peer
                && receive.rendezvous().remoteId == sendId) {
            receive.fillNext(payload, bytes);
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
            case Packets.COPY_REQUEST -> singleCopy.onCopyRequest(transfer, RawMemory.getLong(payload));
            case Packets.VERIFY -> onVerify(transfer, payload);
            case Packets.CTS -> {
                if (singleCopy.claim(transfer)) {
                    onCts(transfer, payload);
                }
            }
            case Packets.READ_FAILED -> onCts(transfer, payload);
            case Packets.DATA -> onData(transfer, payload, bytes);
            case Packets.PUT_DONE -> onPutDone(transfer, RawMemory.getLong(payload));
            case Packets.FRAGMENT -> requireNonNull(readReceiver).onFragments(transfer, payload, bytes);
            case Packets.GET_DONE, Packets.GET_FAILED -> onRead(kind, transfer, payload);
            case Packets.SEND_ABORTED -> onSendAborted(transfer);
            default -> throw new AssertionError("packet kind " + kind);
        }
    }

    private void onVerify(Transfer send, long payload) {
        RendezvousState state = send.rendezvous();
        state.remoteId = RawMemory.getLong(payload + Packets.SECOND);
        singleCopy.release(send);
        if (send.memory.isOpen()) {
            state.movedBytes = 0;
            afterWrite(send, send.bytes);
        } else {
            send.failAsClosed();
            sender.send(send, Packets.SEND_ABORTED);
        }
    }

    private void onRead(int kind, Transfer send, long payload) {
        RendezvousState state = send.rendezvous();
        long readBytes = RawMemory.getLong(payload + Packets.FIRST);
        state.remoteId = RawMemory.getLong(payload + Packets.SECOND);
        if (kind == Packets.GET_FAILED) {
            requireNonNull(readSender).rewind(send, readBytes);
        } else {
            requireNonNull(readSender).onRead(send, readBytes);
        }
        if (state.movedBytes < send.bytes) {
            sender.send(send, Packets.FRAGMENT);
        }
    }

    private void onFin(Transfer send) {
        RendezvousState state = send.rendezvous();
        if (state.location == Packets.BY_READS) {
            requireNonNull(readSender).onRead(send, send.bytes);
        } else if (SingleCopy.canRead(state.location)) {
            count(Counter.SINGLE_COPY_MESSAGES, 1, Counter.SINGLE_COPY_BYTES, send.bytes);
        }
        singleCopy.release(send);
        transfers.complete(send);
    }

    private void onCts(Transfer send, long payload) {
        RendezvousState state = send.rendezvous();
        singleCopy.release(send);
        state.remoteId = RawMemory.getLong(payload + Packets.FIRST);
        long granted = RawMemory.getLong(payload + Packets.SECOND);
        if (host.isSharedWith(send.peer)) {
            sender.onEarlyDataAnswer(send, granted == Packets.EARLY_DATA_KEPT);
        }
        if (state.onPutDone == null) {
            state.onPutDone = bytes -> afterWrite(send, bytes);
        }
        try {
            long start = send.offset + state.movedBytes;
            if (granted <= 0
                    || !writes.write(
                            send.peer, payload + Packets.THIRD, send.memory, start, granted, state.onPutDone)) {
                count(
                        Counter.STAGED_MESSAGES,
                        1,
                        Counter.STAGED_BYTES,
                        granted < 0 ? send.bytes : send.bytes - state.movedBytes);
                sender.send(send, Packets.DATA);
            }
        } catch (IllegalStateException closed) {
            send.failAsClosed();
            sender.send(send, Packets.SEND_ABORTED);
        }
    }

    private void afterWrite(Transfer send, long bytes) {
        RendezvousState state = send.rendezvous();
        int messages = state.movedBytes == 0 ? 1 : 0;
        if (host.isSharedWith(send.peer)) {
            count(Counter.SINGLE_COPY_MESSAGES, messages, Counter.SINGLE_COPY_BYTES, bytes);
        } else {
            count(Counter.ZERO_COPY_MESSAGES, messages, Counter.ZERO_COPY_BYTES, bytes);
        }
        state.movedBytes += bytes;
        sender.send(send, Packets.PUT_DONE);
    }

    private void onData(Transfer receive, long payload, int bytes) {
        RendezvousState state = receive.rendezvous();
        onAnswer(receive);
        if (state.incoming instanceof RdmaReadReceiver.Incoming incoming) {
            incoming.onData();
        }
        receive.fillNext(payload, bytes);
        if (state.movedBytes == receive.messageBytes) {

            transfers.complete(receive);
        }
    }

    private void onPutDone(Transfer receive, long movedBytes) {
        onAnswer(receive);
        receive.rendezvous().movedBytes = movedBytes;
        if (movedBytes == receive.messageBytes) {
            transfers.complete(receive);
        } else {
            sender.send(receive, Packets.CTS);
        }
    }

    private void onSendAborted(Transfer receive) {
        onAnswer(receive);
        receive.fail(
                MpiException.Reason.BUFFER,
                processes.nameOf(receive.peer) + " closed its buffer before the message with tag " + receive.tag()
                        + " was sent");
        transfers.complete(receive);
    }

    private void onAnswer(Transfer receive) {
        singleCopy.onAnswer(receive);
        closeGrant(receive);
    }

    private void closeGrant(Transfer receive) {
        RemoteWrites.Grant grant = receive.rendezvous().grant;
        if (grant.bytes > 0) {
            writes.close(receive.peer, grant);
            grant.bytes = 0;
        }
    }

    private void count(Counter messages, int howMany, Counter bytes, long howMuch) {
        counters.add(messages, howMany);
        counters.add(bytes, howMuch);
    }
}
