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
    private final CollectiveWatch watch;
    private final FreedContexts freed = new FreedContexts();
    private boolean refusesOffers;
    private final long keptOffer = RawMemory.allocateForever(Packets.MAX_CONTROL_BYTES);

    Receiver(
            Transfers transfers,
            Credits credits,
            Outbox outbox,
            Rendezvous rendezvous,
            CollectiveWatch watch,
            int maxPayloadBytes) {
        this.watch = watch;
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
            Transfer receive = posted.take(Packets.context(subject), Packets.envelope(control));
            if (receive == null) {
                keep(peer, control, subject, payload, bytes);
                return;
            }
            receive.messageSignature = Packets.signature(subject);
            if (kind == Packets.EAGER) {
                deliver(receive, peer, control, FlatMemory.ADDRESSES, payload, bytes);
            } else {
                answerOffer(receive, peer, control, payload, bytes);
            }
        } else if (kind == Packets.CREDIT) {
            credits.regain(peer, (int) subject);
        } else {
            onRarePacket(peer, kind, subject, payload, bytes);
        }
    }

    /** Drops a communicator's messages that no receive has been started for, and those that still come. */
    void onFreed(long context) {
        freed.add(context);
        unexpected.removeIf(message -> message.context == context).forEach(message -> drop(message, Packets.TAKEN));
    }

    /** From here, no receive will be started, so that a sender would wait for ever. */
    void refuseOffers() {
        refusesOffers = true;
        unexpected.removeIf(this::isRefused).forEach(message -> drop(message, Packets.REFUSED));
    }

    private void onRarePacket(int peer, int kind, long subject, long payload, int bytes) {
        switch (kind) {
            case Packets.RETRACT ->
                unexpected
                        .removeIf(message -> message.peer == peer && message.isOffer() && sendIdOf(message) == subject)
                        .forEach(message -> drop(message, Packets.TAKEN));
            case Packets.WAITING -> watch.onWaiting(peer, subject, RawMemory.getLong(payload));
            case Packets.FAILED -> watch.onFailed(peer, subject);
            default -> rendezvous.onPacket(kind, transfers.withId(subject), payload, bytes);
        }
    }

    private boolean isRefused(Arrival message) {
        return refusesOffers && message.isOffer() && Context.isForUser(message.context);
    }

    /** Gives its sender back the credit, or this answer to the offer. */
    private void drop(Arrival message, int answer) {
        if (message.isOffer()) {
            outbox.sendNotice(message.peer, answer, sendIdOf(message), 0);
        } else {
            returnCredit(message.peer, message.payloadBytes);
        }
        arrivals.give(message);
    }

    private long sendIdOf(Arrival offer) {
        Memory.copy(offer.payload, 0, FlatMemory.ADDRESSES, keptOffer, Packets.OFFER_BYTES);
        return RawMemory.getLong(keptOffer + Packets.SECOND);
    }

    /** Gives a receive the message that was kept for it. */
    void match(Transfer receive, Arrival message) {
        receive.messageSignature = message.signature;
        if (!message.isOffer()) {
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
            outbox.sendNotice(peer, Packets.CREDIT, credit, 0);
        }
        rendezvous.onMatch(receive, peer, control, offer, offerBytes);
    }

    private void deliver(Transfer receive, int peer, long control, FlatMemory payload, long offset, int bytes) {
        if (receive.accept(peer, control, bytes)) {
            receive.fill(payload, offset, bytes);
        }
        transfers.complete(receive);
        returnCredit(peer, bytes);
    }

    private void returnCredit(int peer, int bytes) {
        int credit = credits.consume(peer, bytes);
        if (credit > 0) {
            outbox.sendNotice(peer, Packets.CREDIT, credit, 0);
        }
    }

    private void keep(int peer, long control, long subject, long payload, int bytes) {
        Arrival message = arrivals.take(bytes);
        message.peer = peer;
        message.context = Packets.context(subject);
        message.signature = Packets.signature(subject);
        message.envelope = Packets.envelope(control);
        message.control = control;
        message.payloadBytes = bytes;
        message.bytes = Packets.kind(control) == Packets.EAGER ? bytes : RawMemory.getLong(payload + Packets.FIRST);
        Memory.copy(FlatMemory.ADDRESSES, payload, message.payload, 0, bytes);
        if (freed.contains(message.context)) {
            drop(message, Packets.TAKEN);
        } else if (isRefused(message)) {
            drop(message, Packets.REFUSED);
        } else {
            unexpected.add(message);
        }
    }
}
