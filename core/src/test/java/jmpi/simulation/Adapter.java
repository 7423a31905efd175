package jmpi.simulation;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.registration.PretendDevice;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.RdmaDevice;

/**
 * One rank's network device, with the finite queues of a real one. A packet holds a send buffer until its completion
 * comes, and waits on the wire while its receiver has no receive buffer posted.
 */
final class Adapter extends PretendDevice implements NetworkTransport {
    private static final int PAYLOAD_BYTES = 8192;

    /** A packet this short passes between the frames of a long transfer. */
    private static final int SHORT_BYTES = 256;

    /** What has been sent to one peer. */
    private static final class Connection {
        long lastArrivalNs;
        int unsignaled;
        int unpolled;
        int sendsInUse;
        boolean isReleased;
    }

    private final Cluster cluster;
    private final Scheduler scheduler;
    private final int rank;
    private final Map<Integer, Connection> connections = new HashMap<>();
    private final ArrayDeque<Runnable> awaitingReceiveBuffer = new ArrayDeque<>();
    private int sendsInUse;
    private int receivesInUse;
    private long outboundFreeNs;
    private long inboundFreeNs;

    long packetBytes;

    Adapter(Cluster cluster, int rank) {
        this.cluster = cluster;
        this.scheduler = cluster.scheduler;
        this.rank = rank;
    }

    int connections() {
        return connections.size();
    }

    @Override
    public int maxPayloadBytes() {
        return PAYLOAD_BYTES;
    }

    @Override
    public int maxFragmentBytes() {
        return PAYLOAD_BYTES;
    }

    @Override
    public boolean trySend(int peer, long control, long subject, Memory payload, long offset, int bytes) {
        Connection connection = connections.computeIfAbsent(peer, _ -> new Connection());
        if (connection.isReleased) {
            return true;
        }
        if (sendsInUse == cluster.queues.sends()
                || connection.unpolled == cluster.queues.sendsPerPeer()
                || node(rank).isFullByChance()) {
            return false;
        }
        Packet packet = Packet.copyOf(rank, control, subject, payload, offset, bytes);
        // UCX copies the frame once more, into its own buffer.
        node(rank).work(Costs.OPERATION_NS + (long) (bytes / Costs.COPY_BYTES_PER_NS));
        packetBytes += bytes;
        sendsInUse++;
        connection.sendsInUse++;
        connection.unpolled++;
        int completed = ++connection.unsignaled > cluster.queues.unsignaledSends() ? connection.unsignaled : 0;
        connection.unsignaled -= completed;
        Adapter target = node(peer).adapter;
        connection.lastArrivalNs = Math.max(connection.lastArrivalNs, arrivalNs(this, target, bytes));
        scheduler.at(
                connection.lastArrivalNs,
                () -> target.receive(() -> {
                    node(peer).post(sink -> {
                        node(peer).work(Costs.OPERATION_NS);
                        packet.deliverTo(sink);
                        target.repostReceive();
                        if (connection.unpolled-- == cluster.queues.sendsPerPeer()) {
                            scheduler.at(scheduler.nowNs + Costs.TRIP_NS, node(rank)::wakeUp);
                        }
                    });
                    scheduler.at(scheduler.nowNs + Costs.TRIP_NS, () -> completeSends(connection, completed));
                }));
        return true;
    }

    @Override
    public long register(long address, long bytes) {
        node(rank).work(cluster.costs.registrationNs() + cluster.costs.pageNs() * bytes / SharedFiles.PAGE_BYTES);
        return super.register(address, bytes);
    }

    @Override
    public void unregister(long handle, long bytes) {
        node(rank).work(cluster.costs.pageNs() * bytes / SharedFiles.PAGE_BYTES / 2);
        super.unregister(handle, bytes);
    }

    @Override
    public boolean offloadsReads() {
        return cluster.offloadsReads;
    }

    /** The data, then the acknowledgement. */
    @Override
    public void write(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        long key = RawMemory.getLong(keyAddress);
        node(rank).work(Costs.OPERATION_NS);
        scheduler.at(arrivalNs(this, node(peer).adapter, bytes), () -> {
            if (isCutOff(peer, done)) {
                return;
            }
            checkRegistered(peer, key, remoteAddress, handle, address, bytes);
            cluster.copy(address, remoteAddress, bytes);
            scheduler.at(scheduler.nowNs + Costs.TRIP_NS, () -> complete(peer, done));
        });
    }

    /** The request, then the data. */
    @Override
    public void read(
            int peer,
            long keyAddress,
            int keyBytes,
            long remoteAddress,
            long handle,
            long address,
            long bytes,
            Completion done) {
        long key = RawMemory.getLong(keyAddress);
        node(rank).work(Costs.OPERATION_NS);
        scheduler.at(
                scheduler.nowNs + Costs.TRIP_NS,
                () -> scheduler.at(arrivalNs(node(peer).adapter, this, bytes), () -> {
                    if (isCutOff(peer, done)) {
                        return;
                    }
                    checkRegistered(peer, key, remoteAddress, handle, address, bytes);
                    cluster.copy(remoteAddress, address, bytes);
                    complete(peer, done);
                }));
    }

    @Override
    public boolean haveLeft(int peer) {
        return true;
    }

    /** The node's one queue holds what comes from here too. */
    @Override
    public boolean poll(PacketSink sink) {
        return false;
    }

    @Override
    public int prepareToSleep() {
        return 0;
    }

    @Override
    public void afterSleep() {}

    @Override
    public String whyGone(int peer) {
        return node(rank).whyGone(peer);
    }

    @Override
    public boolean isKnownGone(int peer) {
        return whyGone(peer) != null;
    }

    @Override
    public void release(int peer) {
        Connection connection = connections.computeIfAbsent(peer, _ -> new Connection());
        completeSends(connection, connection.sendsInUse);
        connection.isReleased = true;
    }

    @Override
    public String name() {
        return "simulated";
    }

    @Override
    public String describe() {
        return "simulated";
    }

    @Override
    public Optional<String> fallbackReason() {
        return Optional.empty();
    }

    @Override
    public Optional<String> overriddenSetting() {
        return Optional.empty();
    }

    @Override
    public RdmaDevice device() {
        return this;
    }

    @Override
    public void close() {}

    private void receive(Runnable delivery) {
        if (receivesInUse < cluster.queues.receives()) {
            receivesInUse++;
            delivery.run();
        } else {
            awaitingReceiveBuffer.addLast(delivery);
        }
    }

    private void repostReceive() {
        receivesInUse--;
        if (!awaitingReceiveBuffer.isEmpty()) {
            receive(awaitingReceiveBuffer.removeFirst());
        }
    }

    private void completeSends(Connection connection, int count) {
        if (connection.isReleased) {
            return;
        }
        connection.sendsInUse -= count;
        if (count > 0 && sendsInUse == cluster.queues.sends()) {
            node(rank).wakeUp();
        }
        sendsInUse -= count;
    }

    /** A dead process's queues are gone, so that RDMA in either direction fails. */
    private boolean isCutOff(int peer, Completion done) {
        boolean isCut = cluster.dead.get(peer) || cluster.dead.get(rank);
        if (isCut) {
            node(rank).post(_ -> done.onDone(false));
        }
        return isCut;
    }

    private void complete(int peer, Completion done) {
        node(rank).post(_ -> {
            node(rank).work(Costs.OPERATION_NS);
            done.onDone(!(connections.get(peer) instanceof Connection connection && connection.isReleased));
        });
    }

    /** Takes both ends' links for as long as the bytes need. */
    private long arrivalNs(Adapter from, Adapter to, long bytes) {
        long endNs = scheduler.nowNs;
        if (bytes > SHORT_BYTES) {
            endNs = Math.max(endNs, Math.max(from.outboundFreeNs, to.inboundFreeNs))
                    + (long) Math.ceil(bytes / cluster.costs.linkBytesPerNs());
            from.outboundFreeNs = endNs;
            to.inboundFreeNs = endNs;
        }
        return endNs + Costs.TRIP_NS + cluster.jitterNs();
    }

    private void checkRegistered(int peer, long key, long remoteAddress, long handle, long address, long bytes) {
        if (!covers(handle, address, bytes) || !node(peer).adapter.covers(key, remoteAddress, bytes)) {
            throw new AssertionError("rank " + rank + " reaches rank " + peer + " outside a registration");
        }
    }

    private Node node(int number) {
        return cluster.nodes[number];
    }

    @Override
    public String address() {
        throw new UnsupportedOperationException();
    }

    @Override
    public void addPeer(int peer, String address, int ownNumber) {
        throw new UnsupportedOperationException();
    }
}
