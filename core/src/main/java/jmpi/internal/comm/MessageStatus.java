package jmpi.internal.comm;

import jmpi.internal.p2p.Transfer;
import jmpi.internal.process.Ranks;

/** The fields of an {@code MPI_Status}. They start as the empty status. */
public class MessageStatus {
    public int source = Ranks.ANY;
    public int tag = Ranks.ANY;
    public long bytes;
    public boolean isCancelled;

    /** Takes the outcome of a transfer that is done, or throws its failure. */
    final void setFrom(Transfer transfer) {
        transfer.throwIfFailed();
        if (transfer.isSend() || transfer.isCancelled()) {
            setEmpty(Ranks.ANY);
            isCancelled = transfer.isCancelled();
        } else {
            source = transfer.source();
            tag = transfer.tag();
            bytes = transfer.messageBytes();
            isCancelled = false;
        }
    }

    /** @param from {@link Ranks#NULL_RANK} for a receive from that, else {@link Ranks#ANY} */
    final void setEmpty(int from) {
        source = from;
        tag = Ranks.ANY;
        bytes = 0;
        isCancelled = false;
    }

    public final MessageStatus copy() {
        MessageStatus copy = new MessageStatus();
        copy.source = source;
        copy.tag = tag;
        copy.bytes = bytes;
        copy.isCancelled = isCancelled;
        return copy;
    }
}
