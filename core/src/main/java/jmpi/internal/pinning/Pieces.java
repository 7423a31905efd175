package jmpi.internal.pinning;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/**
 * Cuts messages into {@link Piece}s. Sends and receives each have their own, since a receive must never wait for a
 * bounce buffer that only a peer can free.
 */
public final class Pieces {
    /** The peer's memory may convert elements, and so must get whole ones. */
    private static final int WIDEST_ELEMENT_BYTES = Long.BYTES;

    private final RegistrationCache cache;
    private final ArrayDeque<Piece> spares = new ArrayDeque<>();
    private @Nullable BounceBuffers bounceBuffers;

    public Pieces(RegistrationCache cache) {
        this.cache = cache;
    }

    /** Tells whether an offer could hold all of a message in place. */
    public boolean fitsAnOffer(Memory memory, long bytes) {
        return memory.lifetime() != null && bytes <= cache.offerLimitBytes();
    }

    /**
     * Returns a piece for all or the start of a range, or null if there can be none now. Nothing is copied.
     *
     * @param bytes the rest of the message, for which one registration may serve
     * @param mostBytes where the piece has to end
     * @param isOffer whether it counts against the share of the budget that unmatched messages may hold
     */
    public @Nullable Piece pin(Memory memory, long offset, long bytes, long mostBytes, boolean isOffer) {
        Piece piece = pin(memory, offset, bytes, isOffer);
        if (piece != null) {
            piece.bytes = Math.min(piece.bytes, mostBytes);
        }
        return piece;
    }

    private @Nullable Piece pin(Memory memory, long offset, long bytes, boolean isOffer) {
        // A user may have closed the arena of memory that they registered.
        if (memory.lifetime() == null || (memory.address(offset) == Memory.NO_ADDRESS && !memory.isOpen())) {
            return pinBounceBuffer(bytes, isOffer);
        }
        Piece piece = pinInPlace(memory, offset, bytes, isOffer);
        if (piece == null) {
            return isOffer ? null : pinBounceBuffer(bytes, false);
        }
        if (piece.bytes > 0) {
            return piece;
        }
        // One element lies across two registrations.
        unpin(piece);
        return pinBounceBuffer(Math.min(bytes, WIDEST_ELEMENT_BYTES), isOffer);
    }

    public void unpin(Piece piece) {
        if (piece.isOffer) {
            cache.releaseOffered(requireNonNull(piece.entry));
        } else {
            cache.release(requireNonNull(piece.entry));
        }
        if (piece.isBounced()) {
            requireNonNull(bounceBuffers).give(piece.bounceBuffer);
        }
        piece.entry = null;
        spares.addLast(piece);
    }

    /** As {@link RdmaDevice#packKey}. */
    public int packKey(Piece piece, long keyAddress, int capacityBytes) {
        return cache.device.packKey(requireNonNull(piece.entry).handle, keyAddress, capacityBytes);
    }

    /** Starts to fill a piece from a peer's memory. */
    public void read(int peer, long keyAddress, long remoteAddress, Piece into, RdmaDevice.Completion done) {
        cache.device.read(
                peer, keyAddress, remoteAddress, requireNonNull(into.entry).handle, into.address, into.bytes, done);
    }

    private @Nullable Piece pinInPlace(Memory memory, long offset, long bytes, boolean isOffer) {
        Registration entry =
                isOffer ? cache.acquireOffered(memory, offset, bytes) : cache.acquire(memory, offset, bytes);
        if (entry == null) {
            return null;
        }
        Piece piece = spares.isEmpty() ? new Piece() : spares.removeLast();
        piece.entry = entry;
        piece.address = memory.position(offset);
        long covered = entry.end - piece.address;
        piece.bytes = covered >= bytes ? bytes : covered & -WIDEST_ELEMENT_BYTES;
        piece.bounceBuffer = BounceBuffers.NONE;
        piece.isOffer = isOffer;
        return piece;
    }

    private @Nullable Piece pinBounceBuffer(long bytes, boolean isOffer) {
        if (bounceBuffers == null) {
            bounceBuffers = new BounceBuffers(cache.limitBytes());
        }
        BounceBuffers pool = bounceBuffers;
        int buffer = pool.take(isOffer);
        if (buffer == BounceBuffers.NONE) {
            return null;
        }
        Piece piece = pinInPlace(
                pool.memory, BounceBuffers.offsetOf(buffer), Math.min(bytes, BounceBuffers.BUFFER_BYTES), isOffer);
        if (piece == null) {
            pool.give(buffer);
            return null;
        }
        piece.bounceBuffer = buffer;
        return piece;
    }
}
