package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import jmpi.ffi.RawMemory;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.PeerMap;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.CrossMemory;
import jmpi.internal.spi.HostMemory;
import jmpi.internal.spi.Transport;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * The rendezvous between two ranks of one host that copies the data once: through the mapping of a shared heap, or by
 * the kernel between other native buffers.
 *
 * <p>A peer never writes to a buffer that the user can close. It may read one, but then has the sender confirm that the
 * buffer was still open afterwards.
 */
final class SingleCopy implements CooperativeCopy.Chunks {
    private static final long MIN_MAPPED_CHUNK_BYTES = 16 << 10;
    private static final long MIN_KERNEL_CHUNK_BYTES = 32 << 10;

    private final Transport transport;
    private final HostMemory host;
    private final @Nullable CrossMemory crossMemory;
    private final PacketSender sender;
    private final CooperativeCopy cooperation;
    private final PeerMap<AttachOrPipeline> choices = new PeerMap<>();
    private final ProcessTable processes;
    private final int self;
    private final boolean hasOwnCore;

    // The copy in progress.
    private @Nullable Transfer transfer;
    private long peersAddress;
    private boolean isMapped;

    SingleCopy(Transports transports, PacketSender sender) {
        this.transport = transports.transport();
        this.host = transports.host();
        this.crossMemory = host.crossMemory();
        this.sender = sender;
        this.cooperation = new CooperativeCopy(host.heap());
        this.processes = transports.processes();
        this.self = transports.processes().self();
        this.hasOwnCore = transports.processes().hasOwnCore();
    }

    static boolean canRead(long location) {
        return location >= 0 || location <= Packets.BY_ATTACH;
    }

    /** Notes how a peer on this host can reach a send's data. */
    void prepare(Transfer send, SendMode mode, boolean isRewritten) {
        Memory memory = send.memory;
        send.location = host.locate(memory, send.offset);
        if (send.location == HostMemory.NOT_SHARED
                && crossMemory != null
                && send.peer != self
                && processes.isInWorld(send.peer)
                && send.bytes > Transport.SAFE_PAYLOAD_BYTES
                && memory.nativeAddress(0) != Memory.NO_ADDRESS) {
            send.location = memory.closableSegment() == null ? Packets.BY_ATTACH : Packets.BY_ATTACH_CLOSABLE;
        }
        // A send from the shared heap must arrive while its caller computes.
        if (isRewritten
                && (mode == SendMode.BLOCKING || send.location < 0)
                && host.prefersWrites(send.peer, send.bytes)) {
            send.location = HostMemory.NOT_SHARED;
        }
        if (send.bytes >= CooperativeCopy.MIN_BYTES
                && hasOwnCore
                && send.peer != self
                && (send.location >= 0 || send.location == Packets.BY_ATTACH)) {
            send.claims = cooperation.reserve();
        }
    }

    void release(Transfer send) {
        if (send.claims != CooperativeCopy.NO_CLAIMS) {
            cooperation.release(send.claims);
            send.claims = CooperativeCopy.NO_CLAIMS;
        }
    }

    /** Copies the message of the RTS at {@code rts} and answers it, or returns false to leave that to a CTS. */
    boolean read(Transfer receive, long rts) {
        long location = RawMemory.getLong(rts + Packets.THIRD);
        long target = host.locate(receive.memory, receive.offset);
        // A rank that has long sends under way is in an exchange, and its peer has a copy of its own to make.
        long claims = cooperation.isInUse() ? HostMemory.NOT_SHARED : RawMemory.getLong(rts + Packets.FOURTH);
        if (location >= 0) {
            long source = host.address(receive.peer, location);
            if (claims == HostMemory.NOT_SHARED || target == HostMemory.NOT_SHARED) {
                receive.fill(ContiguousMemory.ADDRESSES, source, receive.messageBytes);
            } else if (!copyTogether(receive, source, true, claims, target)) {
                return false;
            }
        } else if (target != HostMemory.NOT_SHARED
                || receive.memory.nativeAddress(0) == Memory.NO_ADDRESS
                || !readByKernelIfFaster(receive, RawMemory.getLong(rts + Packets.FIFTH), claims)) {
            return false;
        }
        sender.send(receive, location == Packets.BY_ATTACH_CLOSABLE ? Packets.VERIFY : Packets.FIN);
        return true;
    }

    /** Hears of the last packet of a message that came by a pipeline. */
    void onPipelineEnd(Transfer receive) {
        if (receive.pipelineStartNs != 0) {
            requireNonNull(choices.get(receive.peer))
                    .record(false, receive.messageBytes, System.nanoTime() - receive.pipelineStartNs);
        }
    }

    /** Takes the sender's share of a copy. */
    void onCopyRequest(Transfer send, long target) {
        transfer = send;
        isMapped = target >= 0;
        peersAddress = isMapped ? host.address(send.peer, target) : ~target;
        CooperativeCopy.copyAsSender(send.claims, this, send.bytes);
        transfer = null;
    }

    @Override
    public boolean copy(long start, long bytes) {
        Transfer own = requireNonNull(transfer);
        if (!isMapped) {
            return requireNonNull(crossMemory)
                    .copy(own.isSend, own.peer, peersAddress + start, own.memory, own.offset + start, bytes);
        }
        long local = own.memory.address(own.offset + start);
        RawMemory.copy(own.isSend ? local : peersAddress + start, own.isSend ? peersAddress + start : local, bytes);
        return true;
    }

    @Override
    public long minBytes() {
        return isMapped ? MIN_MAPPED_CHUNK_BYTES : MIN_KERNEL_CHUNK_BYTES;
    }

    @Override
    public boolean hasPeerDied() {
        return transport.hasDied(requireNonNull(transfer).peer);
    }

    private boolean readByKernelIfFaster(Transfer receive, long source, long claims) {
        AttachOrPipeline choice = choices.get(receive.peer);
        if (choice == null) {
            choice = new AttachOrPipeline();
            choices.put(receive.peer, choice);
        }
        long startNs = System.nanoTime();
        if (!choice.usesKernel(receive.messageBytes)) {
            receive.pipelineStartNs = startNs;
            return false;
        }
        boolean isWhole = readByKernel(receive, source, claims);
        choice.record(true, receive.messageBytes, System.nanoTime() - startNs);
        return isWhole;
    }

    private boolean readByKernel(Transfer receive, long source, long claims) {
        if (claims != HostMemory.NOT_SHARED && receive.memory.closableSegment() == null) {
            return copyTogether(receive, source, false, claims, ~receive.memory.nativeAddress(receive.offset));
        }
        try {
            return requireNonNull(crossMemory)
                    .copy(false, receive.peer, source, receive.memory, receive.offset, receive.messageBytes);
        } catch (IllegalStateException closed) {
            receive.failAsClosed();
            return true;
        }
    }

    private boolean copyTogether(Transfer receive, long source, boolean isSourceMapped, long claims, long target) {
        sender.hint(receive.peer, Packets.COPY_REQUEST, receive.remoteId, target);
        transfer = receive;
        isMapped = isSourceMapped;
        peersAddress = source;
        boolean isWhole =
                CooperativeCopy.copyAsReceiver(host.address(receive.peer, claims), this, receive.messageBytes);
        transfer = null;
        return isWhole;
    }
}
