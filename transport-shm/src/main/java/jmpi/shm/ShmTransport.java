package jmpi.shm;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.Doorbell;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.PeerMap;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** Sends by writing into the peer's inbox. */
final class ShmTransport implements HostTransport {
    /** Short enough for the reader to start early, and long enough to outweigh a packet's own cost. */
    private static final int FRAGMENT_BYTES = 16 << 10;

    private final PeerMap<ShmPeer> peers;
    private final InboxReader reader;
    private final SharedHeaps heaps;
    private final @Nullable Doorbell doorbell;

    ShmTransport(PeerMap<ShmPeer> peers, InboxReader reader, SharedHeaps heaps, @Nullable Doorbell doorbell) {
        this.peers = peers;
        this.reader = reader;
        this.heaps = heaps;
        this.doorbell = doorbell;
    }

    @Override
    public int maxPayloadBytes(int peer) {
        return Inbox.MAX_PAYLOAD_BYTES;
    }

    @Override
    public int maxFragmentBytes(int peer) {
        return FRAGMENT_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        return requireNonNull(peers.get(peer)).writer().trySend(control, subject, payload, offset, bytes);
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
        return requireNonNull(peers.get(peer)).file().hasOwnerExited() && reader.isEmpty() ? "has exited" : null;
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

    /** Its files and descriptors are among the rank's resources. */
    @Override
    public void close() {}
}
