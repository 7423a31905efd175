package jmpi.shm;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.function.LongPredicate;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.PeerMap;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.HostTransport;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/** Sends by writing into the peer's inbox. */
final class ShmTransport implements HostTransport {
    /** Short enough for the reader to start early, and long enough to outweigh a packet's own cost. */
    private static final int FRAGMENT_BYTES = 16 << 10;

    /** Looking for a dead writer's cell takes the tail's cache line from the writers, so it is done rarely. */
    private static final int POLLS_PER_RECOVERY = 1 << 14;

    private final PeerMap<ShmPeer> peers;
    private final InboxReader reader;
    private final SharedHeaps heaps;
    private final Wakeup wakeup;
    private final long inbox;

    /** Null if the ranks are threads. */
    private final @Nullable PeerFiles files;

    /** Under a launcher a rank is gone only when its process is, so that its own failure is reported first. */
    private final boolean isLaunched;

    private final LongPredicate isAbandoned;
    private int emptyPolls;

    /** Set when a sleep found a cell that was claimed and unwritten. Another thread may have been the sleeper. */
    private volatile boolean isBlocked;

    ShmTransport(
            ProcessTable processes,
            PeerMap<ShmPeer> peers,
            SharedHeaps heaps,
            Wakeup wakeup,
            @Nullable PeerFiles files,
            boolean isLaunched) {
        this.files = files;
        this.peers = peers;
        this.inbox = requireNonNull(peers.get(processes.self())).inbox();
        this.reader = new InboxReader(inbox);
        this.heaps = heaps;
        this.wakeup = wakeup;
        this.isLaunched = isLaunched;
        this.isAbandoned = new AbandonedCells(peers, processes);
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
        ShmPeer other = requireNonNull(peers.get(peer));
        return other.isReleased() || other.writer().trySend(control, subject, payload, offset, bytes);
    }

    @Override
    public boolean haveLeft(int peer) {
        return true;
    }

    @Override
    public boolean poll(PacketSink sink) {
        if (reader.poll(sink)) {
            return true;
        }
        if (++emptyPolls % POLLS_PER_RECOVERY == 0 || isBlocked) {
            isBlocked = false;
            reader.skipIfAbandoned(isAbandoned);
        }
        return false;
    }

    @Override
    public void arm() {
        reader.arm();
    }

    @Override
    public void sleep(long timeoutNs) {
        sleep(timeoutNs, Wakeup.NO_DESCRIPTOR);
    }

    @Override
    public void sleep(long timeoutNs, int descriptor) {
        if (reader.isEmpty()) {
            wakeup.sleep(timeoutNs, descriptor);
        } else {
            isBlocked = true;
            Thread.yield();
        }
    }

    @Override
    public @Nullable String whyGone(int peer) {
        ShmPeer other = requireNonNull(peers.get(peer));
        reader.skipIfAbandoned(isAbandoned);
        // A last packet may be stuck behind one that another rank is still writing.
        return ((!isLaunched && other.hasClosed()) || other.hasExited()) && reader.isEmpty() ? "has exited" : null;
    }

    @Override
    public boolean hasDied(int peer) {
        ShmPeer other = requireNonNull(peers.get(peer));
        return !other.hasClosed() && other.hasExited() && !other.hasClosed();
    }

    @Override
    public boolean mayHaveDied(int peer) {
        return !requireNonNull(peers.get(peer)).hasClosed();
    }

    @Override
    public boolean hasEndedCleanly(int peer) {
        return !mayHaveDied(peer) && whyGone(peer) != null;
    }

    @Override
    public void release(int peer) {
        requireNonNull(peers.get(peer)).release();

        reader.skipIfAbandoned(isAbandoned);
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

    /** Its files and descriptors are among the rank's resources. */
    @Override
    public void close() {
        RawMemory.putLongRelease(inbox + Inbox.CLOSED, 1);
    }
}
