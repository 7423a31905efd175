package jmpi.shm;

import static java.util.Objects.requireNonNull;

import java.lang.invoke.VarHandle;
import java.lang.ref.Reference;
import java.util.List;
import jmpi.ffi.ProcessMemory;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.transport.spi.CrossMemory;

/**
 * Cross-memory attach among the ranks of this host. A container or a security module may forbid it, so each rank tries
 * it at the start.
 */
record ShmCrossMemory(PeerMap<ShmPeer> peers, RankFile own, ProcessMemory kernel) implements CrossMemory {
    /** Words in a rank's file: where its owner has mapped it, and whether the owner could read all other ranks. */
    private static final int OWNERS_ADDRESS = Inbox.SPARE_WORDS;

    private static final int HAS_ACCESS = OWNERS_ADDRESS + Long.BYTES;
    private static final int PROBED = HAS_ACCESS + Long.BYTES;
    private static final int IS_WITHDRAWN = PROBED + Long.BYTES;

    /** Comes before the barrier after which peers open this rank's file. */
    static void prepare(RankFile own, boolean admitsSiblings) {
        if (admitsSiblings) {
            ProcessMemory.admitSiblings();
        }
        RawMemory.putLong(own.address() + OWNERS_ADDRESS, own.address());
    }

    /** Reads a known word from each peer. A barrier follows. */
    void probe(List<RankFile> all) {
        for (RankFile file : all) {
            long theirs = RawMemory.getLong(file.address() + OWNERS_ADDRESS);
            if (!kernel.read(file.pid(), theirs + OWNERS_ADDRESS, own.address() + PROBED, Long.BYTES, null)
                    || RawMemory.getLong(own.address() + PROBED) != theirs) {
                return;
            }
        }
        RawMemory.putLongRelease(own.address() + HAS_ACCESS, 1);
    }

    static boolean worksFor(List<RankFile> all) {
        for (RankFile file : all) {
            if (RawMemory.getLongAcquire(file.address() + HAS_ACCESS) == 0) {
                return false;
            }
        }
        return true;
    }

    @Override
    public boolean read(int peer, long remoteAddress, Memory local, long offset, long bytes) {
        RankFile theirs = requireNonNull(requireNonNull(peers.get(peer)).file());
        try {
            if (!kernel.read(
                    theirs.pid(), remoteAddress, local.nativeAddress(offset), bytes, local.closableSegment())) {
                return false;
            }
        } finally {
            Reference.reachabilityFence(local);
        }
        VarHandle.loadLoadFence();
        return RawMemory.getLongVolatile(theirs.address() + IS_WITHDRAWN) == 0;
    }

    @Override
    public void withdraw() {
        RawMemory.getAndAddLong(own.address() + IS_WITHDRAWN, 1);
    }
}
