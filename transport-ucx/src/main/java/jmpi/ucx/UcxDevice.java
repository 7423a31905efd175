package jmpi.ucx;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.HashSet;
import java.util.Set;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.transport.spi.RdmaDevice;

/** Registration and RDMA. Registering is a matter of the context, which has its own lock, and not of the worker. */
final class UcxDevice implements RdmaDevice {
    /** Before this version a put ignores the registration that it is given, and makes a second one while it runs. */
    private static final int PUT_TAKES_REGISTRATION = 14;

    private static final long POOL_CHECK_NS = 1_000_000;
    private static final long MIN_HEADROOM_BYTES = 512 << 10;

    private final Fabric fabric;

    private final UcxPeers peers;
    private final BackgroundSender background;
    private final int domains;
    private final long plannedBytes;
    private final Set<Long> registrations = new HashSet<>();
    private final RmaQueue accesses;

    private long registeredBytes;
    private long poolBytes;
    private long poolCheckedNs = System.nanoTime() - POOL_CHECK_NS;

    UcxDevice(Fabric fabric, UcpWorker worker, UcxPeers peers, BackgroundSender background) {
        this.background = background;
        this.fabric = fabric;
        this.accesses = new RmaQueue(worker, peers::hasEnded);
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
        long handle = fabric.context().register(address, bytes);
        if (handle != REFUSED) {
            registeredBytes += bytes;
            registrations.add(handle);
        }
        return handle;
    }

    @Override
    public void unregister(long handle, long bytes) {
        fabric.context().unregister(handle);
        registeredBytes -= bytes;
        registrations.remove(handle);
    }

    @Override
    public int packKey(long handle, long keyAddress, int capacityBytes) {
        return fabric.context().packKey(handle, keyAddress, capacityBytes);
    }

    @Override
    public void write(
            int rank,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        start(true, rank, keyAddress, keyBytes, remoteAddress, handle, address, bytes, done);
    }

    @Override
    public void read(
            int rank,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        start(false, rank, keyAddress, keyBytes, remoteAddress, handle, address, bytes, done);
    }

    private void start(
            boolean writes,
            int rank,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        background.enter();
        try {
            accesses.start(
                    writes, peers.connected(rank), keyAddress, keyBytes, remoteAddress, handle, address, bytes, done);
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
        return accesses.poll(tellEngine);
    }

    /** Comes before the worker is destroyed. */
    void releaseKeys() {
        accesses.close();
    }

    /** Comes before an endpoint is destroyed, as UCX asks. */
    void dropIdleKeys() {
        accesses.dropIdleKeys();
    }
}
