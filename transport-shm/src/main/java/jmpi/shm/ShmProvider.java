package jmpi.shm;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.Doorbell;
import jmpi.ffi.ProcessMemory;
import jmpi.internal.memory.OutboundCopier;
import jmpi.internal.memory.SharedHeap;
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
        ShmCrossMemory.prepare(own, job.isLaunched() && processes.ranksOnMachine() > 1);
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
                Wakeup theirs = doorbell == null
                        ? new Wakeup.ByFutex(file.address())
                        : new Wakeup.ByDoorbell(openDoorbell(job.lookUp(peer, DOORBELL_KEY), resources));
                files.add(file);
                InboxWriter writer = new InboxWriter(
                        file.address(), peer, theirs, own.address(), job.rank(), new OutboundCopier(true));
                peers.put(peer, new ShmPeer(file.address(), writer, file));
            }
        }
        ShmCrossMemory crossMemory = new ShmCrossMemory(peers, own, new ProcessMemory(resources.arena()));
        crossMemory.probe(files);
        // A file can be opened only while its owner lives.
        job.barrier();
        SharedHeap heap = new SharedHeap(own.heap(), own.heapBytes(), options.maxSharedBytes());
        return new ShmTransport(
                processes,
                peers,
                new SharedHeaps(peers, job.rank(), heap, ShmCrossMemory.worksFor(files) ? crossMemory : null),
                doorbell == null ? new Wakeup.ByFutex(own.address()) : new Wakeup.ByDoorbell(doorbell),
                job.isLaunched());
    }

    @Override
    public List<HostTransport> openForThreads(
            List<ProcessTable> processes, List<RankResources> resources, long maxSharedBytes) {
        return ThreadTransports.open(processes, resources, maxSharedBytes);
    }

    private static Doorbell openDoorbell(String path, RankResources resources) throws IOException {
        Doorbell doorbell = Doorbell.open(path, resources.arena());
        resources.closeWithRank(doorbell);
        return doorbell;
    }
}
