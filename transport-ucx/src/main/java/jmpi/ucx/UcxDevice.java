package jmpi.ucx;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/** Registration and RDMA writes. */
final class UcxDevice implements RdmaDevice {
    /** Before this version a put ignores the registration that it is given, and makes a second one while it runs. */
    private static final int PUT_TAKES_REGISTRATION = 16;

    private static final long POOL_CHECK_NS = 1_000_000;
    private static final long MIN_HEADROOM_BYTES = 1 << 20;
    private static final long QUEUE_PAIR_BYTES = 64 << 10;

    /** A put, then the flush that tells when its data has landed. */
    private static final class Write {
        @Nullable
        Peer peer;

        @Nullable
        Runnable done;

        long key;
        long put;
        long flush;
    }

    private final Fabric fabric;
    private final UcpWorker worker;
    private final Peers peers;
    private final int domains;
    private final List<Write> running = new ArrayList<>();
    private final ArrayDeque<Write> spares = new ArrayDeque<>();
    private long registeredBytes;
    private long poolBytes;
    private long poolCheckedNs = System.nanoTime() - POOL_CHECK_NS;

    UcxDevice(Fabric fabric, UcpWorker worker, Peers peers) {
        this.fabric = fabric;
        this.worker = worker;
        this.peers = peers;
        this.domains = fabric.rdmaDomains();
    }

    @Override
    public int pinsPerPage() {
        return domains > 0 && fabric.ucx().minorVersion() < PUT_TAKES_REGISTRATION ? 2 * domains : domains;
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
        long budget = fabric.budget().safeBytes();
        long wanted = Math.max(budget / 8, MIN_HEADROOM_BYTES)
                + QUEUE_PAIR_BYTES * peers.known().size();
        return domains == 0 ? 0 : Math.min(budget / 2, wanted);
    }

    @Override
    public long register(long address, long bytes) {
        long handle = fabric.context().register(address, bytes);
        registeredBytes += handle == REFUSED ? 0 : bytes;
        return handle;
    }

    @Override
    public void unregister(long handle, long bytes) {
        fabric.context().unregister(handle);
        registeredBytes -= bytes;
    }

    @Override
    public int packKey(long handle, long keyAddress, int capacityBytes) {
        return fabric.context().packKey(handle, keyAddress, capacityBytes);
    }

    @Override
    public void write(
            int rank, long keyAddress, long remoteAddress, long handle, long address, long bytes, Runnable done) {
        Peer peer = peers.connected(rank);
        Write write = spares.isEmpty() ? new Write() : spares.removeLast();
        write.peer = peer;
        write.done = done;
        write.key = peer.failure == null ? worker.unpackKey(peer.endpoint, keyAddress) : 0;
        if (write.key == 0) {
            peer.lose("UCX cannot use the key to its memory");
        } else {
            write.put = worker.put(peer.endpoint, handle, address, bytes, write.key, remoteAddress);
            write.flush = worker.flush(peer.endpoint);
        }
        running.add(write);
    }

    /** Ends the writes that have landed, and tells whether there were any. */
    boolean poll(boolean tellEngine) {
        boolean moved = false;
        for (int i = running.size() - 1; i >= 0; i--) {
            Write write = running.get(i);
            if (hasLanded(write)) {
                running.set(i, running.getLast());
                running.removeLast();
                if (write.key != 0) {
                    worker.destroyKey(write.key);
                }
                Runnable done = requireNonNull(write.done);
                write.done = null;
                spares.addLast(write);
                if (tellEngine) {
                    done.run();
                }
                moved = true;
            }
        }
        return moved;
    }

    private boolean hasLanded(Write write) {
        Peer peer = requireNonNull(write.peer);
        if (!peers.hasEnded(peer, write.put)) {
            return false;
        }
        write.put = UcpWorker.OK;
        if (!peers.hasEnded(peer, write.flush)) {
            return false;
        }
        write.flush = UcpWorker.OK;
        return true;
    }
}
