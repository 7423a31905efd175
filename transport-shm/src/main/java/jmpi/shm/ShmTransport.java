package jmpi.shm;

import jmpi.internal.memory.Memory;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.RemoteWrites;
import jmpi.internal.spi.Transport;

/** Sends by writing into the peer's inbox. */
final class ShmTransport implements Transport {
    private final RankFile[] files;
    private final InboxWriter[] writers;
    private final InboxReader reader;
    private final SharedHeaps heaps;

    ShmTransport(RankFile[] files, int self, long heapLimitBytes) {
        this.files = files;
        this.writers = new InboxWriter[files.length];
        for (int peer = 0; peer < files.length; peer++) {
            writers[peer] = new InboxWriter(files[peer].address(), self);
        }
        this.reader = new InboxReader(files[self].address());
        this.heaps = new SharedHeaps(files, writers, self, heapLimitBytes);
    }

    @Override
    public int maxPayloadBytes() {
        return Inbox.MAX_PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return writers[peer].trySend(control, subject, payload, offset, bytes);
    }

    @Override
    public boolean poll(PacketSink sink) {
        return reader.poll(sink);
    }

    @Override
    public void arm() {
        reader.arm();
    }

    @Override
    public void sleep(long timeoutNs) {
        reader.sleep(timeoutNs);
    }

    @Override
    public boolean hasExited(int peer) {
        // A last packet may be stuck behind one that another rank is still writing.
        return files[peer].hasOwnerExited() && reader.isEmpty();
    }

    @Override
    public HostMemory hostMemory() {
        return heaps;
    }

    @Override
    public RemoteWrites remoteWrites() {
        return heaps;
    }

    /** The mappings stay, since users' buffers lie in them; the kernel frees a file when its last mapper exits. */
    @Override
    public void close() {}
}
