package jmpi.shm;

import java.util.function.LongPredicate;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessTable;

/**
 * Tells whether the writer of a position in this rank's inbox has died. Several ranks may have tried to claim it, and
 * the winner is among those whose claim word still names it.
 */
record AbandonedCells(PeerMap<ShmPeer> peers, ProcessTable processes) implements LongPredicate {
    @Override
    public boolean test(long position) {

        boolean isClaimed = false;
        for (int peer = 0; peer < processes.size(); peer++) {
            if (peers.get(peer) instanceof ShmPeer writer && writer.claims(position)) {
                if (!writer.hasExited()) {
                    return false;
                }
                isClaimed = true;
            }
        }
        return isClaimed;
    }
}
