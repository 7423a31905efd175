package jmpi.shm;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.transport.spi.CrossMemory;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** The ranks' heaps. A receive buffer in a heap is open to any sender, and its location is the key. */
final class SharedHeaps implements HostMemory, RemoteWrites {
    private final PeerMap<ShmPeer> peers;
    private final long ownStart;
    private final SharedHeap heap;
    private final @Nullable CrossMemory crossMemory;

    SharedHeaps(PeerMap<ShmPeer> peers, int self, SharedHeap heap, @Nullable CrossMemory crossMemory) {
        this.crossMemory = crossMemory;
        this.peers = peers;
        this.ownStart = requireNonNull(peers.get(self)).heap();
        this.heap = heap;
    }

    @Override
    public SharedHeap heap() {
        return heap;
    }

    @Override
    public boolean isSharedWith(int peer) {
        return peers.get(peer) != null;
    }

    @Override
    public long locate(Memory memory, long offset) {
        long address = memory.address(offset);
        return heap.contains(address) ? address - ownStart : NOT_SHARED;
    }

    @Override
    public long address(int peer, long location) {
        return peers.require(peer).heap() + location;
    }

    @Override
    public @Nullable CrossMemory crossMemory() {
        return crossMemory;
    }

    @Override
    public void wake(int peer) {
        ShmPeer other = peers.require(peer);
        if (!other.isReleased) {
            other.writer.wake();
        }
    }

    @Override
    public long asleepWord(int peer) {
        return peers.require(peer).inbox() + Inbox.ASLEEP;
    }

    @Override
    public void retainHeap(int peer) {
        peers.require(peer).retainHeap();
    }

    @Override
    public void releaseHeap(int peer) {
        peers.require(peer).releaseHeap();
    }

    @Override
    public boolean canWriteFrom(int peer, Memory source) {
        return true;
    }

    @Override
    public boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant) {
        long location = locate(target, offset);
        RawMemory.putLong(keyAddress, location);
        grant.bytes = bytes;
        grant.keyBytes = Long.BYTES;
        return location != NOT_SHARED;
    }

    @Override
    public void close(int peer, Grant grant) {}

    @Override
    public boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion) {
        source.copyToAddress(offset, address(peer, RawMemory.getLong(keyAddress)), bytes);
        completion.onPutDone(bytes);
        return true;
    }
}
