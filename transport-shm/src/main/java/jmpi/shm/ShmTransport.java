package jmpi.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.PeerMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.Endpoint;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.PacketSource;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** Sends by writing into the peer's inbox. */
final class ShmTransport implements HostTransport {
    /** Short enough for the reader to start early, and long enough to outweigh a packet's own cost. */
    private static final int FRAGMENT_BYTES = 16 << 10;

    /**
     * Limits the first sleep after arming. Writers of lanes and collective segments check for a sleeper without a
     * fence, for speed, so they can miss a reader that arms at that very moment.
     */
    private static final long MAX_FIRST_SLEEP_NS = 1_000_000;

    private final PeerMap<ShmPeer> peers;
    private final InboxReader reader;
    private final SharedHeaps heaps;
    private final Wakeup wakeup;
    private final long inbox;

    /** Null if the ranks are threads. */
    private final @Nullable PeerFiles files;

    /** Whether a peer counts as gone only once its process exits, so that the launcher reports its failure first. */
    private final boolean exitsAlone;

    private volatile boolean isNewlyArmed;

    ShmTransport(
            ProcessTable processes,
            PeerMap<ShmPeer> peers,
            SharedHeaps heaps,
            Wakeup wakeup,
            @Nullable PeerFiles files,
            boolean exitsAlone) {
        this.files = files;
        this.peers = peers;
        this.inbox = requireNonNull(peers.get(processes.self())).inbox();
        this.reader = new InboxReader(inbox, new AbandonedCells(peers, processes));
        this.heaps = heaps;
        this.wakeup = wakeup;
        this.exitsAlone = exitsAlone;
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
        ShmPeer other = peers.require(peer);
        return other.isReleased || other.endpoint().trySend(control, subject, payload, offset, bytes);
    }

    @Override
    public Endpoint endpoint(int peer) {
        return peers.require(peer).endpoint();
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
    public PacketSource source() {
        return reader;
    }

    @Override
    public void arm() {
        if (reader.arm()) {
            isNewlyArmed = true;
        }
    }

    @Override
    public void sleep(long timeoutNs) {
        sleep(timeoutNs, Wakeup.NO_DESCRIPTOR);
    }

    @Override
    public void sleep(long timeoutNs, int descriptor) {
        if (reader.isEmpty()) {
            long limitNs = isNewlyArmed ? Math.min(timeoutNs, MAX_FIRST_SLEEP_NS) : timeoutNs;
            isNewlyArmed = false;
            wakeup.sleep(limitNs, descriptor);
        } else {
            reader.isBlocked = true;
            Thread.yield();
        }
    }

    @Override
    public @Nullable String whyGone(int peer) {
        ShmPeer other = peers.require(peer);
        reader.skipIfAbandoned();
        // A last packet may be stuck behind one that another rank is still writing.
        return ((!exitsAlone && other.hasClosed()) || other.hasExited()) && reader.hasNothingFrom(peer)
                ? "has exited"
                : null;
    }

    @Override
    public boolean mayHoldOwnPackets() {
        return !reader.isEmpty();
    }

    @Override
    public boolean hasDied(int peer) {
        ShmPeer other = peers.require(peer);
        return !other.hasClosed() && other.hasExited() && !other.hasClosed();
    }

    @Override
    public boolean mayHaveDied(int peer) {
        return !peers.require(peer).hasClosed();
    }

    @Override
    public boolean hasEndedCleanly(int peer) {
        return !mayHaveDied(peer) && whyGone(peer) != null;
    }

    @Override
    public void release(int peer) {
        peers.require(peer).release();
        reader.release(peer);

        reader.skipIfAbandoned();
    }

    @Override
    public String address() {
        return requireNonNull(files).own().describe();
    }

    @Override
    public void addPeer(int peer, String address, int ownNumber) throws IOException {
        peers.put(peer, requireNonNull(files).open(peer, address, ownNumber));
    }

    @Override
    public void prepareForNetwork() throws IOException {
        ((Wakeup.ByFutexOrDoorbell) wakeup).useDoorbell();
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

    /** Only marks the inbox as closed. {@code RankResources} releases the files and descriptors. */
    @Override
    public void close() {
        RawMemory.putLongRelease(inbox + Inbox.CLOSED, 1);
    }
}
