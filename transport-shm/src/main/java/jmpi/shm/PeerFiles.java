package jmpi.shm;

import java.io.IOException;
import jmpi.internal.transport.spi.RankResources;

/** Maps the files of the other processes on this host. */
record PeerFiles(RankFile own, RankResources resources) {
    /** @param ownNumber this rank's number in the peer's process table */
    ShmPeer open(int peer, String description, int ownNumber) throws IOException {
        RankFile file = RankFile.open(description);
        resources.closeWithLastView(file);
        return peerOf(peer, file, ownNumber);
    }

    ShmPeer peerOf(int peer, RankFile file, int ownNumber) throws IOException {
        Wakeup.ByFutexOrDoorbell wakeup = new Wakeup.ByFutexOrDoorbell(file, resources.arena());
        resources.closeWithRank(wakeup);
        // Open the peer's doorbell now, so that a lack of descriptors is an error and not a cause of slow wake-ups.
        var _ = wakeup.open();
        return new ShmPeer(
                file.address(),
                new InboxWriter(file.address(), peer, wakeup, own.address(), ownNumber),
                file,
                resources);
    }
}
