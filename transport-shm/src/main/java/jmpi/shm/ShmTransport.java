package jmpi.shm;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.Doorbell;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** Sends by writing into the peer's inbox. Ranks on other hosts have no entry in its arrays. */
final class ShmTransport implements HostTransport {
    private final @Nullable RankFile[] files;
    private final @Nullable InboxWriter[] writers;
    private final InboxReader reader;
    private final SharedHeaps heaps;
    private final @Nullable Doorbell doorbell;

    ShmTransport(
            @Nullable RankFile[] files,
            @Nullable InboxWriter[] writers,
            InboxReader reader,
            SharedHeaps heaps,
            @Nullable Doorbell doorbell) {
        this.files = files;
        this.writers = writers;
        this.reader = reader;
        this.heaps = heaps;
        this.doorbell = doorbell;
    }

    @Override
    public int maxPayloadBytes(int peer) {
        return Inbox.MAX_PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return requireNonNull(writers[peer]).trySend(control, subject, payload, offset, bytes);
    }

    @Override
    public boolean haveLeft(int peer) {
        return true;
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
    public void sleep(long timeoutNs, int descriptor) {
        reader.sleep(timeoutNs, requireNonNull(doorbell), descriptor);
    }

    @Override
    public @Nullable String whyGone(int peer) {
        // A last packet may be stuck behind one that another rank is still writing.
        return requireNonNull(files[peer]).hasOwnerExited() && reader.isEmpty() ? "has exited" : null;
    }

    @Override
    public HostMemory hostMemory() {
        return heaps;
    }

    @Override
    public RemoteWrites remoteWrites() {
        return heaps;
    }

    @Override
    public String describe() {
        return "shm";
    }

    /** The mappings stay, since users' buffers lie in them; the kernel frees a file when its last mapper exits. */
    @Override
    public void close() {}
}
