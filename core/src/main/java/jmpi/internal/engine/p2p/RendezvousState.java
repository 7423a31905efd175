package jmpi.internal.engine.p2p;

import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** What a {@link Transfer} holds only if its message goes by a {@link Rendezvous}. It is reused with the transfer. */
final class RendezvousState {
    static final int NO_ID = -1;

    /** What the two sides call the transfer in their packets. */
    int id = NO_ID;

    long remoteId;

    long movedBytes;

    /** Whether it is a send, from its RTS until it is done. */
    boolean isSending;

    /** What the RTS says about where the data lies. */
    long location;

    /** Whether a receive is taking the fragments that followed its message's RTS. */
    boolean keepsEarlyData;

    /** The fragment of a receive buffer that is open to the sender. */
    final RemoteWrites.Grant grant = new RemoteWrites.Grant();

    RemoteWrites.@Nullable Completion onPutDone;

    /** Holds an array in place until the transfer is done. */
    ArrayPins.@Nullable Lease lease;

    final SingleCopy.Offer offer = new SingleCopy.Offer();

    RdmaReadSender.@Nullable Exposed exposed;

    RdmaReadReceiver.@Nullable Incoming incoming;
}
