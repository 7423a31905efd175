package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.RewriteDetector;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.operation.CompletionQueue;
import jmpi.internal.transport.registration.ArrayPins;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.CrossMemory;
import jmpi.internal.transport.spi.HostMemory;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * How the receiver of a long message from its own host copies it out of the sender's buffer: through the mapping of a
 * shared heap, or by the kernel from other memory.
 *
 * <p>A copy by the receiver is fastest only for unchanged data, and through the kernel only for long messages.
 * Otherwise a copy by the sender is faster, but the sender may be computing. So the RTS has a <em>token</em>, which is
 * also stored in a word of the sender's heap. The receiver sends a CTS, and whoever first clears that word moves the
 * data: the sender when it finds the CTS, or the receiver once it has waited for a while.
 *
 * <p>A peer never writes to a buffer that the user can close. It may read one, but then has the sender confirm that the
 * buffer was still open afterwards.
 */
final class SingleCopy implements CooperativeCopy.Chunks {
    /** How long a receiver waits before it copies the data itself. A sender that is inside a call answers sooner. */
    private static final long PATIENCE_NS = 100_000;

    /** From this length, the receiver reads even rewritten data, which has left the caches between two sends. */
    private static final long MIN_UNCACHED_BYTES = 1 << 20;

    /** From this length, the kernel's single copy of unchanged data is worth its system call. */
    private static final long MIN_KERNEL_BYTES = 128 << 10;

    /** A message this long fits no processor cache, so it does not matter whether it was rewritten. */
    private static final long ALWAYS_KERNEL_BYTES = 8 << 20;

    private static final int STAGE_BYTES = 64 << 10;

    private static final long NO_TOKEN = 0;

    /** What an RTS says about reading its message, beside the location. */
    static final class Offer {
        /** The address of the {@link CooperativeCopy} counters, and their location in the sender's heap. */
        private long claims = CooperativeCopy.NO_CLAIMS;

        private long claimsLocation = HostMemory.NOT_SHARED;

        /** Where the data lies in the sender's process. */
        private long address;

        private long token = NO_TOKEN;

        boolean hasToken() {
            return token != NO_TOKEN;
        }

        void writeTo(long rts) {
            RawMemory.putLong(rts + Packets.FOURTH, claimsLocation);
            RawMemory.putLong(rts + Packets.FIFTH, address);
            RawMemory.putLong(rts + Packets.SIXTH, token);
        }

        void readFrom(long rts) {
            claimsLocation = RawMemory.getLong(rts + Packets.FOURTH);
            address = RawMemory.getLong(rts + Packets.FIFTH);
            token = RawMemory.getLong(rts + Packets.SIXTH);
        }
    }

    private final Transport transport;

    private final HostMemory host;

    private final @Nullable CrossMemory crossMemory;

    private final ProcessTable processes;

    private final PacketSender sender;

    private final TransferPool transfers;
    private final CompletionQueue completions;

    private final CooperativeCopy cooperation;

    private final ArrayPins pins;

    private final RewriteDetector rewrites;

    private final Arena arena;

    private long lastToken = NO_TOKEN;

    /** The receives that have sent a CTS for an RTS with a token and have no answer yet, oldest first. */
    private final ArrayDeque<Transfer> unanswered = new ArrayDeque<>();

    private final Runnable watcher = new Watcher();

    private boolean isWatching;

    private boolean hasHeard;

    private long quietSinceNs;

    private long stage;

    // The cooperative copy in progress.
    private long source;

    private long target;

    private int partner;

    SingleCopy(Transports transports, PacketSender sender, TransferPool transfers, RewriteDetector rewrites) {
        this.rewrites = rewrites;
        this.transport = transports.transport();
        this.host = transports.host();
        this.crossMemory = host.crossMemory();
        this.processes = transports.processes();
        this.sender = sender;
        this.transfers = transfers;
        this.completions = transfers.completions;
        this.cooperation = new CooperativeCopy(host.heap());
        this.arena = transports.arena();
        this.pins = transports.pins();
    }

    static boolean canRead(long location) {
        return location >= 0 || location <= Packets.BY_ATTACH;
    }

    /** Fills in the offer of a send to a peer on this host, and returns the location for its RTS. */
    long prepare(Transfer send, SendMode mode, boolean isRewritten) {
        Offer offer = send.rendezvous().offer;
        long location = host.locate(send.memory, send.offset);
        if (send.peer == processes.self()) {
            return location == HostMemory.NOT_SHARED && send.memory.needsNoChecks ? Packets.IN_OWN_SEND : location;
        }
        if (location != HostMemory.NOT_SHARED && !(isRewritten && send.bytes < MIN_UNCACHED_BYTES)) {
            if (send.bytes >= CooperativeCopy.MIN_BYTES && processes.hasOwnCore()) {
                reserveClaims(offer);
            }
            return location;
        }

        if (mode == SendMode.BLOCKING) {
            return HostMemory.NOT_SHARED;
        }
        if (location == HostMemory.NOT_SHARED) {
            boolean isFaster = isFasterByKernel(send);
            location = locateForKernel(send, offer);
            if (isFaster) {
                return location;
            }
        }
        // A sender that shares its core is probably not running, so its receiver reads at once.
        if (location != HostMemory.NOT_SHARED && processes.hasOwnCore() && reserveClaims(offer)) {
            offer.token = ++lastToken;
            RawMemory.putLongRelease(offer.claims + CooperativeCopy.TOKEN, offer.token);
        }
        return location;
    }

    /** Tells whether a send that has got a CTS is to move its data, because the receiver has not begun to. */
    boolean claim(Transfer send) {
        Offer offer = send.rendezvous().offer;
        return !offer.hasToken() || takeToken(offer.claims, offer);
    }

    /** Frees a send's shared counters, or stops a receive's wait for an answer, and clears the offer. */
    void release(Transfer transfer) {
        Offer offer = transfer.rendezvous().offer;
        if (offer.claims != CooperativeCopy.NO_CLAIMS) {
            cooperation.release(offer.claims);
            offer.claims = CooperativeCopy.NO_CLAIMS;
        } else if (offer.hasToken()) {
            unanswered.remove(transfer);
        }
        offer.claimsLocation = HostMemory.NOT_SHARED;
        offer.token = NO_TOKEN;
    }

    /** Hears that a sender is moving a receive's data. */
    void onAnswer(Transfer receive) {
        hasHeard |= unanswered.peekFirst() instanceof Transfer oldest && oldest.peer == receive.peer;
        release(receive);
    }

    /** Copies a receive's message and answers its RTS, or returns false to leave that to a CTS. */
    boolean onMatch(Transfer receive, long rts) {
        Offer offer = receive.rendezvous().offer;
        offer.readFrom(rts);
        if (!offer.hasToken()) {
            return read(receive, cooperation.isInUse() ? HostMemory.NOT_SHARED : offer.claimsLocation);
        }
        hasHeard |= unanswered.isEmpty();
        unanswered.addLast(receive);
        if (!isWatching) {
            isWatching = true;
            completions.add(watcher);
        }
        return false;
    }

    /** Takes the sender's share of a copy. */
    void onCopyRequest(Transfer send, long targetLocation) {
        source = send.memory.address(send.offset);
        target = host.address(send.peer, targetLocation);
        CooperativeCopy.copyAsSender(send.rendezvous().offer.claims, this, send.bytes);
    }

    @Override
    public void copy(long start, long bytes) {
        RawMemory.copy(source + start, target + start, bytes);
    }

    @Override
    public boolean hasPeerDied() {
        return transport.hasDied(partner);
    }

    /** Only for a nonblocking send. In a blocking one both ranks are free to copy, so the pipeline is faster. */
    private boolean isFasterByKernel(Transfer send) {
        return send.bytes >= MIN_KERNEL_BYTES
                && (send.bytes >= ALWAYS_KERNEL_BYTES || rewrites.isUnchanged(send.memory, send.offset, send.bytes));
    }

    private long locateForKernel(Transfer send, Offer offer) {
        if (crossMemory == null || !processes.isInWorld(send.peer) || send.bytes <= Transport.SAFE_PAYLOAD_BYTES) {
            return HostMemory.NOT_SHARED;
        }
        // A collective often receives into shared scratch memory, which its sender fills faster than the kernel does.
        if (send.bytes > (Context.isForUser(send.context) ? Transport.MAX_PAYLOAD_BYTES : MIN_UNCACHED_BYTES)) {
            send.pin(pins);
        }
        offer.address = send.memory.nativeAddress(send.offset);
        if (offer.address == Memory.NO_ADDRESS) {
            return HostMemory.NOT_SHARED;
        }
        return send.memory.closableSegment() == null ? Packets.BY_ATTACH : Packets.BY_ATTACH_CLOSABLE;
    }

    private boolean reserveClaims(Offer offer) {
        offer.claims = cooperation.reserve();
        if (offer.claims == CooperativeCopy.NO_CLAIMS) {
            return false;
        }
        offer.claimsLocation = host.locate(ContiguousMemory.ADDRESSES, offer.claims);
        return true;
    }

    private static boolean takeToken(long claims, Offer offer) {
        return RawMemory.compareAndSetLong(claims + CooperativeCopy.TOKEN, offer.token, NO_TOKEN);
    }

    /** Runs in each turn of progress for as long as a sender has not answered. */
    private final class Watcher implements Runnable {
        @Override
        public void run() {
            long now = System.nanoTime();
            quietSinceNs = hasHeard ? now : quietSinceNs;
            hasHeard = false;
            if (now - quietSinceNs >= PATIENCE_NS && unanswered.peekFirst() instanceof Transfer receive) {
                readUnlessAnswered(receive);
            }
            isWatching = !unanswered.isEmpty();
            if (isWatching) {
                completions.add(this);
            }
        }
    }

    private void readUnlessAnswered(Transfer receive) {
        RendezvousState state = receive.rendezvous();
        boolean isClaimed = takeToken(host.address(receive.peer, state.offer.claimsLocation), state.offer);
        release(receive);
        if (isClaimed) {
            state.keepsEarlyData = false;
            // The sender will not use the CTS's grant. Within a host a grant pins nothing, so it needs no closing.
            state.grant.bytes = 0;
            if (!read(receive, HostMemory.NOT_SHARED)) {
                sender.send(receive, Packets.READ_FAILED);
            }
        }
    }

    /**
     * Copies the message out of the sender's buffer, or returns false. With a {@code claimsLocation}, the sender is
     * asked to help. Callers pass none during an exchange, because the peer then has its own copy to make.
     */
    private boolean read(Transfer receive, long claimsLocation) {
        RendezvousState state = receive.rendezvous();
        state.movedBytes = 0;
        long targetLocation = host.locate(receive.memory, receive.offset);
        if (state.location == Packets.IN_OWN_SEND) {
            Transfer send = transfers.withId(state.remoteId);
            receive.fill(0, send.memory, send.offset, receive.messageBytes);
        } else if (state.location < 0) {
            if (!readByKernel(receive, state.offer.address)) {
                return false;
            }
        } else if (claimsLocation == HostMemory.NOT_SHARED || targetLocation == HostMemory.NOT_SHARED) {
            receive.fillNext(host.address(receive.peer, state.location), receive.messageBytes);
        } else {
            sender.hint(receive.peer, Packets.COPY_REQUEST, state.remoteId, targetLocation);
            source = host.address(receive.peer, state.location);
            target = receive.memory.address(receive.offset);
            partner = receive.peer;
            if (!CooperativeCopy.copyAsReceiver(host.address(partner, claimsLocation), this, receive.messageBytes)) {
                return false;
            }
        }
        sender.send(receive, state.location == Packets.BY_ATTACH_CLOSABLE ? Packets.VERIFY : Packets.FIN);
        return true;
    }

    private boolean readByKernel(Transfer receive, long address) {
        CrossMemory kernel = requireNonNull(crossMemory);
        receive.pin(pins);
        if (receive.memory.nativeAddress(0) != Memory.NO_ADDRESS) {
            try {
                return kernel.read(receive.peer, address, receive.memory, receive.offset, receive.messageBytes);
            } catch (IllegalStateException closed) {
                receive.failAsClosed();
                return true;
            }
        }
        stage = stage == 0 ? RawMemory.allocate(arena, STAGE_BYTES) : stage;
        for (long done = 0; done < receive.messageBytes; done += STAGE_BYTES) {
            long bytes = Math.min(STAGE_BYTES, receive.messageBytes - done);
            if (!kernel.read(receive.peer, address + done, ContiguousMemory.ADDRESSES, stage, bytes)) {
                return false;
            }
            receive.fill(done, ContiguousMemory.ADDRESSES, stage, bytes);
        }
        return true;
    }
}
