package jmpi.internal.spi;

import java.io.IOException;
import jmpi.internal.process.ProcessTable;

/** The transport between the ranks of one host, which also carries what a rank sends to itself. */
public interface HostTransport extends Transport {
    /** Found by {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Every rank of the job calls it, so it may use {@link Bootstrap#barrier}. */
        HostTransport open(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
                throws IOException;
    }

    HostMemory hostMemory();

    RemoteWrites remoteWrites();

    /** Names the transport. */
    String describe();

    /** As {@link #sleep(long)}, but also ends when a descriptor is readable. Jobs on several hosts use only this. */
    void sleep(long timeoutNs, int descriptor);
}
