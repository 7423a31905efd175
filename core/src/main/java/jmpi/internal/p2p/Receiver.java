package jmpi.internal.p2p;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.PacketSink;

/** Takes every packet from the transport, and matches messages with receives. */
final class Receiver implements PacketSink {
    final PostedReceives posted = new PostedReceives();
    final UnexpectedMessages unexpected = new UnexpectedMessages();

    private final Transfers transfers;
    private final Credits credits;
    private final Outbox outbox;
    private final Rendezvous rendezvous;
    private final ArrivalPool arrivals;
    private final long keptOffer = RawMemory.allocateForever(Packets.MAX_CONTROL_BYTES);

    Receiver(Transfers transfers, Credits credits, Outbox outbox, Rendezvous rendezvous, int maxPayloadBytes) {
        this.transfers = transfers;
        this.credits = credits;
        this.outbox = outbox;
        this.rendezvous = rendezvous;
        this.arrivals = new ArrivalPool(maxPayloadBytes);
    }

    @Override
    public void onPacket(int peer, long control, long subject, long payload, int bytes) {
        int kind = Packets.kind(control);
        if (kind == Packets.EAGER || kind == Packets.OFFER) {
            Transfer receive = posted.take(subject, Packets.envelope(control));
            if (receive == null) {
                keep(peer, control, subject, payload, bytes);
            } else if (kind == Packets.EAGER) {
                deliver(receive, peer, control, FlatMemory.ADDRESSES, payload, bytes);
            } else {
                answerOffer(receive, peer, control, payload, bytes);
            }
        } else if (kind == Packets.CREDIT) {
            credits.regain(peer, (int) subject);
        } else {
            rendezvous.onPacket(kind, transfers.withId(subject), payload, bytes);
        }
    }

    /** Gives a receive the message that was kept for it. */
    void match(Transfer receive, Arrival message) {
        if (Packets.kind(message.control) == Packets.EAGER) {
            deliver(receive, message.peer, message.control, message.payload, 0, (int) message.bytes);
        } else {
            Memory.copy(message.payload, 0, FlatMemory.ADDRESSES, keptOffer, message.payloadBytes);
            answerOffer(receive, message.peer, message.control, keptOffer, message.payloadBytes);
        }
        arrivals.give(message);
    }

    private void answerOffer(Transfer receive, int peer, long control, long offer, int offerBytes) {
        int credit = outbox.fitsOnePacket(peer, RawMemory.getLong(offer + Packets.FIRST)) ? credits.widen(peer) : 0;
        if (credit > 0) {
            outbox.sendCredit(peer, credit);
        }
        rendezvous.onMatch(receive, peer, control, offer, offerBytes);
    }

    private void deliver(Transfer receive, int peer, long control, FlatMemory payload, long offset, int bytes) {
        if (receive.accept(peer, control, bytes)) {
            receive.fill(payload, offset, bytes);
        }
        transfers.complete(receive);
        int credit = credits.consume(peer, bytes);
        if (credit > 0) {
            outbox.sendCredit(peer, credit);
        }
    }

    private void keep(int peer, long control, long context, long payload, int bytes) {
        Arrival message = arrivals.take(bytes);
        message.peer = peer;
        message.context = context;
        message.envelope = Packets.envelope(control);
        message.control = control;
        message.payloadBytes = bytes;
        message.bytes = Packets.kind(control) == Packets.EAGER ? bytes : RawMemory.getLong(payload + Packets.FIRST);
        Memory.copy(FlatMemory.ADDRESSES, payload, message.payload, 0, bytes);
        unexpected.add(message);
    }
}
