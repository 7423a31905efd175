package jmpi.shm;

import java.io.IOException;
import jmpi.ffi.Doorbell;
import jmpi.internal.spi.Bootstrap;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.TransportOptions;
import org.jspecify.annotations.Nullable;

/** Opens the shared-memory transport: each rank makes its file, and maps those of the others on its host. */
public final class ShmProvider implements HostTransport.Provider {
    private static final String FILE_KEY = "shm";
    private static final String DOORBELL_KEY = "bell";

    @Override
    public HostTransport open(Bootstrap job, Placement placement, TransportOptions options) throws IOException {
        RankFile own = RankFile.create(options.maxSharedBytes());
        job.publish(FILE_KEY, own.describe());
        Doorbell doorbell = placement.spansHosts() ? Doorbell.create() : null;
        if (doorbell != null) {
            job.publish(DOORBELL_KEY, doorbell.publicPath());
        }
        job.barrier();
        @Nullable RankFile[] files = new RankFile[job.size()];
        @Nullable InboxWriter[] writers = new InboxWriter[job.size()];
        for (int peer = 0; peer < files.length; peer++) {
            if (placement.isLocal(peer)) {
                RankFile file = peer == job.rank() ? own : RankFile.open(job.lookUp(peer, FILE_KEY));
                Doorbell theirs = doorbell == null ? null : Doorbell.open(job.lookUp(peer, DOORBELL_KEY));
                files[peer] = file;
                writers[peer] = new InboxWriter(file.address(), job.rank(), theirs);
            }
        }
        // A file can be opened only while its owner lives.
        job.barrier();
        SharedHeaps heaps = new SharedHeaps(files, writers, job.rank(), options.maxSharedBytes());
        return new ShmTransport(files, writers, new InboxReader(own.address()), heaps, doorbell);
    }
}
