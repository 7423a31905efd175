package jmpi.shm;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** The heaps in the ranks' files. A receive buffer in a heap is open to any sender, and its location is the key. */
final class SharedHeaps implements HostMemory, RemoteWrites {
    private final long[] heaps;
    private final @Nullable InboxWriter[] inboxes;
    private final long ownStart;
    private final long ownBytes;
    private final SharedHeap heap;

    SharedHeaps(@Nullable RankFile[] files, @Nullable InboxWriter[] inboxes, int self, long limitBytes) {
        this.heaps = new long[files.length];
        for (int peer = 0; peer < files.length; peer++) {
            heaps[peer] = files[peer] instanceof RankFile file ? file.heap() : 0;
        }
        this.inboxes = inboxes;
        this.ownStart = heaps[self];
        this.ownBytes = requireNonNull(files[self]).heapBytes();
        this.heap = new SharedHeap(ownStart, ownBytes, limitBytes);
    }

    @Override
    public SharedHeap heap() {
        return heap;
    }

    @Override
    public boolean isSharedWith(int peer) {
        return heaps[peer] != 0;
    }

    @Override
    public long locate(Memory memory, long offset) {
        long location = memory.address(offset) - ownStart;
        return location >= 0 && location < ownBytes ? location : NOT_SHARED;
    }

    @Override
    public long address(int peer, long location) {
        return heaps[peer] + location;
    }

    @Override
    public void wake(int peer) {
        requireNonNull(inboxes[peer]).wake();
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
        Memory.copy(source, offset, FlatMemory.ADDRESSES, address(peer, RawMemory.getLong(keyAddress)), bytes);
        completion.onWritten(bytes);
        return true;
    }
}
