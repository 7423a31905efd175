package jmpi.ucx;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.transport.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/** Registration and RDMA. */
final class UcxDevice implements RdmaDevice {
    /** Before this version a put ignores the registration that it is given, and makes a second one while it runs. */
    private static final int PUT_TAKES_REGISTRATION = 14;

    private static final long POOL_CHECK_NS = 1_000_000;
    private static final long MIN_HEADROOM_BYTES = 512 << 10;

    /** A get; or a put, then the flush that tells when its data has landed. */
    private static final class RmaTransfer {
        @Nullable
        UcxPeer peer;

        @Nullable
        Completion done;

        long key;
        long data;
        long flush;
    }

    private final Fabric fabric;
    private final UcpWorker worker;
    private final UcxPeers peers;
    private final BackgroundSender background;
    private final int domains;
    private final long plannedBytes;
    private final Set<Long> registrations = new HashSet<>();
    private final List<RmaTransfer> running = new ArrayList<>();
    private final ArrayDeque<RmaTransfer> spares = new ArrayDeque<>();
    private long registeredBytes;
    private long poolBytes;
    private long poolCheckedNs = System.nanoTime() - POOL_CHECK_NS;

    UcxDevice(Fabric fabric, UcpWorker worker, UcxPeers peers, BackgroundSender background) {
        this.background = background;
        this.fabric = fabric;
        this.worker = worker;
        this.peers = peers;
        this.plannedBytes = fabric.plan().map(RdmaPlan::pinnedBytes).orElse(0L);
        this.domains = fabric.rdmaDomains();
    }

    @Override
    public boolean offloadsReads() {
        return fabric.offloadsReads();
    }

    @Override
    public int pinsPerPage() {
        return pinsPerPage(fabric.ucx().minorVersion(), domains);
    }

    static int pinsPerPage(int minorVersion, int devices) {
        return minorVersion < PUT_TAKES_REGISTRATION ? 2 * devices : devices;
    }

    /** UCX does not report its pools, but the kernel knows all that is pinned. */
    @Override
    public long poolBytes() {
        if (domains > 0 && System.nanoTime() - poolCheckedNs >= POOL_CHECK_NS) {
            try {
                poolBytes = Math.max(0, ThisProcess.pinnedBytes() - registeredBytes * domains);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            poolCheckedNs = System.nanoTime();
        }
        return poolBytes;
    }

    @Override
    public long headroomBytes() {
        long toCome = Math.min(plannedBytes - poolBytes, fabric.budget().safeBytes() / 2);
        return domains == 0 ? 0 : Math.max(0, toCome) + MIN_HEADROOM_BYTES;
    }

    @Override
    public long register(long address, long bytes) {
        background.enter();
        try {
            long handle = fabric.context().register(address, bytes);
            if (handle != REFUSED) {
                registeredBytes += bytes;
                registrations.add(handle);
            }
            return handle;
        } finally {
            background.leave();
        }
    }

    @Override
    public void unregister(long handle, long bytes) {
        background.enter();
        try {
            fabric.context().unregister(handle);
            registeredBytes -= bytes;
            registrations.remove(handle);
        } finally {
            background.leave();
        }
    }

    @Override
    public int packKey(long handle, long keyAddress, int capacityBytes) {
        background.enter();
        try {
            return fabric.context().packKey(handle, keyAddress, capacityBytes);
        } finally {
            background.leave();
        }
    }

    @Override
    public void write(
            int rank, long keyAddress, long remoteAddress, long handle, long address, long bytes, Completion done) {
        start(true, rank, keyAddress, remoteAddress, handle, address, bytes, done);
    }

    @Override
    public void read(
            int rank, long keyAddress, long remoteAddress, long handle, long address, long bytes, Completion done) {
        start(false, rank, keyAddress, remoteAddress, handle, address, bytes, done);
    }

    private void start(
            boolean writes,
            int rank,
            long keyAddress,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        background.enter();
        try {
            UcxPeer peer = peers.connected(rank);
            RmaTransfer transfer = spares.isEmpty() ? new RmaTransfer() : spares.removeLast();
            transfer.peer = peer;
            transfer.done = done;
            transfer.key = peer.failure == null ? worker.unpackKey(peer.endpoint, keyAddress) : 0;
            if (transfer.key == 0) {
                peer.markFailed("UCX cannot use the key to its memory");
            } else if (writes) {
                transfer.data = worker.put(peer.endpoint, handle, address, bytes, transfer.key, remoteAddress);
                transfer.flush = worker.flush(peer.endpoint);
            } else {
                transfer.data = worker.get(peer.endpoint, handle, address, bytes, transfer.key, remoteAddress);
            }
            running.add(transfer);
        } finally {
            background.leave();
        }
    }

    /** Unregisters what was still in use when the rank closed, once no peer can reach it, and closes the devices. */
    void close() {
        registrations.forEach(fabric.context()::unregister);
        fabric.context().close();
    }

    /** Ends the moves that have landed, and tells whether there were any. */
    boolean poll(boolean tellEngine) {
        boolean moved = false;
        for (int i = running.size() - 1; i >= 0; i--) {
            RmaTransfer transfer = running.get(i);
            if (hasLanded(transfer)) {
                running.set(i, running.getLast());
                running.removeLast();
                if (transfer.key != 0) {
                    worker.destroyKey(transfer.key);
                }
                Completion done = requireNonNull(transfer.done);
                transfer.done = null;
                spares.addLast(transfer);
                if (tellEngine) {
                    done.onDone(requireNonNull(transfer.peer).failure == null);
                }
                moved = true;
            }
        }
        return moved;
    }

    private boolean hasLanded(RmaTransfer transfer) {
        UcxPeer peer = requireNonNull(transfer.peer);
        if (!peers.hasEnded(peer, transfer.data)) {
            return false;
        }
        transfer.data = UcpWorker.OK;
        if (!peers.hasEnded(peer, transfer.flush)) {
            return false;
        }
        transfer.flush = UcpWorker.OK;
        return true;
    }
}
