package jmpi.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.ProcessMemory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;

/** Opens the shared-memory transport: each rank makes its file, and maps those of the others on its host. */
public final class ShmProvider implements HostTransport.Provider {
    private static final String FILE_KEY = "shm";

    @Override
    public HostTransport open(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
            throws IOException {
        RankFile own = RankFile.create(options.maxSharedBytes(), resources);
        ShmCrossMemory.prepare(own, job.isLaunched() && processes.ranksOnMachine() > 1);
        job.publish(FILE_KEY, own.describe());
        Wakeup.ByFutexOrDoorbell wakeup = new Wakeup.ByFutexOrDoorbell(own, resources.arena());
        resources.closeWithRank(wakeup);
        if (processes.spansHosts()) {
            wakeup.useDoorbell();
        }
        job.barrier();
        PeerMap<ShmPeer> peers = new PeerMap<>();
        List<RankFile> files = new ArrayList<>();
        PeerFiles peerFiles = new PeerFiles(own, resources);
        for (int peer = 0; peer < processes.size(); peer++) {
            if (processes.isLocal(peer)) {
                ShmPeer local = peer == job.rank()
                        ? peerFiles.peerOf(peer, own, peer)
                        : peerFiles.open(peer, job.lookUp(peer, FILE_KEY), job.rank());
                files.add(requireNonNull(local.file()));
                peers.put(peer, local);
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
                wakeup,
                peerFiles,
                job.exitsAlone());
    }

    @Override
    public List<HostTransport> openForThreads(
            List<ProcessTable> processes, List<RankResources> resources, long maxSharedBytes) {
        return ThreadTransports.open(processes, resources, maxSharedBytes);
    }
}
