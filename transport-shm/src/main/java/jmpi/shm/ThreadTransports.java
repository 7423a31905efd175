package jmpi.shm;

import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.RankResources;

/** The same inboxes and heaps for ranks that are threads, in memory from the JDK instead of files. */
final class ThreadTransports {
    private ThreadTransports() {}

    /** An arena that each rank closes once, and that the last of them frees. */
    private record CommonArena(Arena arena, AtomicInteger holders) implements AutoCloseable {
        CommonArena(int ranks) {
            this(Arena.ofShared(), new AtomicInteger(ranks));
        }

        @Override
        public void close() {
            if (holders.decrementAndGet() == 0) {
                arena.close();
            }
        }
    }

    static List<HostTransport> open(List<ProcessTable> processes, List<RankResources> resources, long maxSharedBytes) {
        int size = processes.size();
        CommonArena inboxMemory = new CommonArena(size);
        CommonArena heapMemory = new CommonArena(size);
        for (RankResources rank : resources) {
            rank.closeWithRank(inboxMemory);
            rank.closeWithLastView(heapMemory);
        }
        int lanes = Math.min(size, Inbox.MAX_LANES);
        long inboxBytes = RawMemory.alignUp(Inbox.bytesWithLanes(lanes), RawMemory.PADDING_BYTES);
        long first = RawMemory.allocate(inboxMemory.arena, size * inboxBytes);
        long[] inboxes = new long[size];
        Wakeup[] wakeups = new Wakeup[size];
        for (int rank = 0; rank < size; rank++) {
            inboxes[rank] = first + rank * inboxBytes;
            RawMemory.putInt(inboxes[rank] + Inbox.LANES_LEFT, lanes);
            wakeups[rank] = new Wakeup.ByParking(inboxes[rank]);
        }
        List<HostTransport> transports = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            PeerMap<ShmPeer> peers = new PeerMap<>();
            for (int peer = 0; peer < size; peer++) {
                InboxWriter writer = new InboxWriter(inboxes[peer], peer, wakeups[peer], inboxes[rank], rank);
                peers.put(peer, new ShmPeer(inboxes[peer], writer, null, null));
            }
            SharedHeaps heaps = new SharedHeaps(peers, rank, new SharedHeap(heapMemory.arena, maxSharedBytes), null);
            transports.add(new ShmTransport(processes.get(rank), peers, heaps, wakeups[rank], null, false));
        }
        return transports;
    }
}
