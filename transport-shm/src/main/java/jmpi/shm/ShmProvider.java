package jmpi.shm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.Doorbell;
import jmpi.ffi.ProcessMemory;
import jmpi.internal.process.PeerMap;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.Bootstrap;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.RankResources;
import jmpi.internal.spi.TransportOptions;

/** Opens the shared-memory transport: each rank makes its file, and maps those of the others on its host. */
public final class ShmProvider implements HostTransport.Provider {
    private static final String FILE_KEY = "shm";
    private static final String DOORBELL_KEY = "bell";

    @Override
    public HostTransport open(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        RankFile own = RankFile.create(options.maxSharedBytes(), resources);
        ShmCrossMemory.prepare(own, processes.ranksOnMachine() > 1);
        job.publish(FILE_KEY, own.describe());
        Doorbell doorbell = processes.spansHosts() ? Doorbell.create(resources.arena()) : null;
        if (doorbell != null) {
            resources.closeWithRank(doorbell);
            job.publish(DOORBELL_KEY, doorbell.publicPath());
        }
        job.barrier();
        PeerMap<ShmPeer> peers = new PeerMap<>();
        List<RankFile> files = new ArrayList<>();
        for (int peer = 0; peer < processes.size(); peer++) {
            if (processes.isLocal(peer)) {
                RankFile file = peer == job.rank() ? own : RankFile.open(job.lookUp(peer, FILE_KEY), resources);
                Doorbell theirs = doorbell == null ? null : openDoorbell(job.lookUp(peer, DOORBELL_KEY), resources);
                files.add(file);
                peers.put(peer, new ShmPeer(file, new InboxWriter(file.address(), job.rank(), theirs)));
            }
        }
        ShmCrossMemory crossMemory = new ShmCrossMemory(peers, own, new ProcessMemory(resources.arena()));
        crossMemory.probe(files);
        // A file can be opened only while its owner lives.
        job.barrier();
        SharedHeaps heaps = new SharedHeaps(
                peers, own, ShmCrossMemory.worksFor(files) ? crossMemory : null, options.maxSharedBytes());
        return new ShmTransport(peers, new InboxReader(own.address()), heaps, doorbell);
    }

    private static Doorbell openDoorbell(String path, RankResources resources) throws IOException {
        Doorbell doorbell = Doorbell.open(path, resources.arena());
        resources.closeWithRank(doorbell);
        return doorbell;
    }
}
