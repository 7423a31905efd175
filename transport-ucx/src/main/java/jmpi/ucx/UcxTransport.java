package jmpi.ucx;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.util.HashMap;
import java.util.Optional;
import jmpi.ffi.RawMemory;
import jmpi.ffi.ucx.UcpWorker;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.Bootstrap;
import jmpi.internal.spi.NetworkTransport;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.Placement;
import jmpi.internal.spi.RdmaDevice;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/** Carries packets as active messages, which need no tag matching in UCX and hold no buffer of its pool. */
final class UcxTransport implements NetworkTransport, UcpWorker.Listener {
    private final Placement placement;
    private final Fabric fabric;
    private final UcpWorker worker;
    private final int descriptor;
    private final int maxPayloadBytes;
    private final Peers peers;
    private final FrameSender sender;
    private final UcxDevice device;

    /** It outlives {@link #close}, and so keeps alive the buffers that peers may still be writing. */
    private @Nullable PacketSink sink;

    /**
     * What the sink threw. An exception that reached UCX would end the JVM, so it waits here until UCX has returned.
     */
    private @Nullable Throwable thrown;

    private boolean closed;

    /** Set from a sleep until a frame comes or goes. What UCX does meanwhile, such as keepalives, is no progress. */
    private boolean dozing;

    UcxTransport(Bootstrap job, Placement placement, Fabric fabric) throws IOException {
        this.placement = placement;
        this.fabric = fabric;
        this.worker = new UcpWorker(fabric.context(), this);
        this.descriptor = worker.descriptor();
        this.maxPayloadBytes = fabric.rdma().isEmpty() ? Transport.MAX_PAYLOAD_BYTES : Tuning.RDMA_PAYLOAD_BYTES;
        this.peers = new Peers(job, fabric.ucx(), worker);
        this.sender = new FrameSender(worker, peers, job.rank(), maxPayloadBytes);
        this.device = new UcxDevice(fabric, worker, peers);
    }

    @Override
    public int maxPayloadBytes() {
        return maxPayloadBytes;
    }

    @Override
    public boolean trySend(int rank, long control, long subject, Memory payload, long offset, int bytes) {
        Peer peer = peers.connected(rank);
        if (peer.saidGoodbye || peer.failure != null) {
            return true;
        }
        if (peer.pendingFrame != Peer.NONE) {
            return false;
        }
        peer.isPartner = true;
        dozing = false;
        sender.send(peer, Frame.PACKET, control, subject, payload, offset, bytes);
        return true;
    }

    /** Nothing leaves for a lost peer, so its transfers stay unfinished, and waiting for them reports the loss. */
    @Override
    public boolean haveLeft(int rank) {
        Peer peer = peers.get(rank);
        return peer.saidGoodbye || (peer.pendingFrame == Peer.NONE && peer.failure == null);
    }

    @Override
    public boolean poll(PacketSink packets) {
        sink = packets;
        return progress();
    }

    @Override
    public int prepareToSleep() {
        dozing = true;
        return worker.arm() ? descriptor : STAY_AWAKE;
    }

    @Override
    public @Nullable String whyGone(int rank) {
        Peer peer = peers.connected(rank);
        if (peer.saidGoodbye) {
            return "has exited";
        }
        if (peer.takesFrames() && peer.framesSent == 0) {
            sender.send(peer, Frame.HELLO, 0, 0, FlatMemory.ADDRESSES, 0, 0);
        }
        return peer.failure == null
                ? null
                : "has exited or cannot be reached on host " + placement.hostName(rank) + " (" + peer.failure + ")"
                        + (peer.framesReceived == 0
                                ? "; if it is running, set JMPI_INTERFACE to a network that joins the hosts"
                                : "");
    }

    @Override
    public String describe() {
        return "ucx " + fabric.ucx().version() + " " + String.join(" ", fabric.transports());
    }

    @Override
    public Optional<String> fallbackReason() {
        return fabric.fallbackReason();
    }

    @Override
    public RdmaDevice device() {
        return device;
    }

    @Override
    public void close() {
        closed = true;
        dozing = false;
        new Farewell(fabric.context(), worker, descriptor, peers, this::progress).start(sender);
    }

    @Override
    public void onMessage(long frame, int bytes) {
        try {
            Peer peer = peers.get(Frame.source(frame));
            if (Frame.number(frame) != peer.framesReceived) {
                keepForLater(peer, frame, bytes);
                return;
            }
            deliver(peer, frame, bytes);
            while (peer.early != null && peer.early.remove(peer.framesReceived) instanceof MemorySegment next) {
                try {
                    deliver(peer, next.address(), (int) next.byteSize());
                } finally {
                    Reference.reachabilityFence(next);
                }
            }
        } catch (RuntimeException | Error e) {
            thrown = e;
        }
    }

    @Override
    public void onError(int rank, int status) {
        peers.get(rank).lose(fabric.ucx().describe(status));
    }

    private boolean progress() {
        boolean moved = worker.progress() && !dozing;
        if (thrown instanceof Throwable failure) {
            thrown = null;
            if (failure instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) failure;
        }
        moved |= sender.poll();
        return device.poll(!closed) || moved;
    }

    private void deliver(Peer peer, long frame, int bytes) {
        peer.framesReceived++;
        dozing = false;
        long payload = frame + Frame.HEADER_BYTES;
        int payloadBytes = bytes - Frame.HEADER_BYTES;
        if (Frame.kind(frame) == Frame.PACKET && !closed) {
            peer.isPartner = true;
            requireNonNull(sink).onPacket(peer.rank, Frame.control(frame), Frame.subject(frame), payload, payloadBytes);
        } else if (Frame.kind(frame) == Frame.GOODBYE) {
            peer.saidGoodbye = true;
            if (peer.endpoint == Peer.NONE) {
                peers.connect(peer, RawMemory.ALL.asSlice(payload, payloadBytes).toArray(JAVA_BYTE));
            }
            sender.sayGoodbye(peer);
        }
    }

    private static void keepForLater(Peer peer, long frame, int bytes) {
        if (peer.early == null) {
            peer.early = new HashMap<>();
        }
        peer.early.put(
                Frame.number(frame), Arena.ofAuto().allocate(bytes).copyFrom(RawMemory.ALL.asSlice(frame, bytes)));
    }
}
