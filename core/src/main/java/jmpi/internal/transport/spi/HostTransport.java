package jmpi.internal.transport.spi;

import java.io.IOException;
import java.util.List;
import jmpi.internal.base.process.ProcessTable;

/** The transport between the ranks of one host, which also carries what a rank sends to itself. */
public interface HostTransport extends Transport {
    /** Found by {@link java.util.ServiceLoader}. */
    interface Provider {
        /** Every rank of the job calls it, so it may use {@link Bootstrap#barrier}. */
        HostTransport open(Bootstrap job, ProcessTable processes, TransportOptions options, RankResources resources)
                throws IOException;

        /** Connects ranks that are threads of this JVM, given what each has. It makes no Linux call. */
        List<HostTransport> openForThreads(
                List<ProcessTable> processes, List<RankResources> resources, long maxSharedBytes);
    }

    /** Returns what {@link #poll} polls, for a caller that has no other transport. */
    default PacketSource source() {
        return this;
    }

    HostMemory hostMemory();

    RemoteWrites remoteWrites();

    /** Returns what a process of another job passes to {@link #addPeer}. */
    String address();

    /**
     * Opens the way to a process of another job, which must be alive.
     *
     * @param ownNumber this rank's number in that process's table
     */
    void addPeer(int peer, String address, int ownNumber) throws IOException;

    /** Makes {@link #sleep(long, int)} watch its descriptor, in a job that began on one host. */
    void prepareForNetwork() throws IOException;

    /** Names the transport. */
    String describe();

    /** As {@link #sleep(long)}, but also ends when a descriptor is readable. Jobs on several hosts use only this. */
    void sleep(long timeoutNs, int descriptor);
}
