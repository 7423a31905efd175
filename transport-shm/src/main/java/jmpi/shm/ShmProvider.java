package jmpi.shm;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.OptionalLong;
import jmpi.internal.spi.Bootstrap;
import jmpi.internal.spi.Transport;
import jmpi.internal.spi.TransportLimits;
import jmpi.internal.spi.TransportProvider;

/** Opens the shared-memory transport: each rank makes its file, and maps all the others. */
public final class ShmProvider implements TransportProvider {
    private static final String KEY = "shm";

    @Override
    public String name() {
        return "shm";
    }

    @Override
    public Transport open(Bootstrap job, TransportLimits limits) throws IOException {
        OptionalLong given = limits.maxSharedBytes();
        long limitBytes = given.isPresent() ? given.getAsLong() : memoryBytes() / 2 / job.size();
        RankFile own = RankFile.create(limitBytes);
        job.publish(KEY, own.describe());
        job.barrier();
        RankFile[] files = new RankFile[job.size()];
        for (int peer = 0; peer < files.length; peer++) {
            files[peer] = peer == job.rank() ? own : RankFile.open(job.lookUp(peer, KEY));
        }
        // A file can be opened only while its owner lives.
        job.barrier();
        return new ShmTransport(files, job.rank(), limitBytes);
    }

    /** The host's memory, or the cgroup's limit if it has one. */
    private static long memoryBytes() {
        return ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }
}
