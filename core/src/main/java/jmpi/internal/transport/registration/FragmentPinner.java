package jmpi.internal.transport.registration;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.RdmaDevice;
import org.jspecify.annotations.Nullable;

/**
 * Cuts messages into {@link Fragment}s. Sends and receives have separate pinners, so that a receive never waits for a
 * bounce buffer that a send holds until its peer reads it.
 */
public final class FragmentPinner {
    /** Fragments are cut at multiples of this, because a peer's buffer that converts elements needs whole ones. */
    private static final int WIDEST_ELEMENT_BYTES = Long.BYTES;

    private final RegistrationCache cache;
    private final Arena arena;
    private final ArrayDeque<Fragment> spares = new ArrayDeque<>();
    private @Nullable BounceBuffers bounceBuffers;

    public FragmentPinner(RegistrationCache cache, Arena arena) {
        this.arena = arena;
        this.cache = cache;
    }

    /** Tells whether a whole message can be registered in place within the budget's share for RTS packets. */
    public boolean fitsRts(Memory memory, long bytes) {
        return cache.lifetimeOf(memory) != null && bytes <= cache.rtsLimitBytes();
    }

    /**
     * Tells whether a transfer should pin its next range now, rather than once its last fragment has been read. Waiting
     * leaves another transfer room for its first fragment, so that neither has to copy.
     */
    public boolean mayPinAfter(Fragment last, Memory memory, long offset, long bytes) {
        return last.isBounced() || cache.leavesRoomForChunk(memory, offset, bytes);
    }

    /**
     * Returns a fragment for all or the start of a range, or null if there can be none now. Nothing is copied.
     *
     * @param bytes the rest of the message, for which one registration may serve
     * @param mostBytes where the fragment has to end
     * @param isRts whether it counts against the share of the budget that unmatched messages may hold
     */
    public @Nullable Fragment pin(Memory memory, long offset, long bytes, long mostBytes, boolean isRts) {
        Fragment fragment = pin(memory, offset, bytes, isRts);
        if (fragment != null) {
            fragment.bytes = Math.min(fragment.bytes, mostBytes);
        }
        return fragment;
    }

    private @Nullable Fragment pin(Memory memory, long offset, long bytes, boolean isRts) {
        // A user may have closed the arena of memory that they registered.
        if (cache.lifetimeOf(memory) == null || (memory.address(offset) == Memory.NO_ADDRESS && !memory.isOpen())) {
            return pinBounceBuffer(bytes, isRts);
        }
        Fragment fragment = pinInPlace(memory, offset, bytes, isRts);
        if (fragment == null) {
            return isRts ? null : pinBounceBuffer(bytes, false);
        }
        if (fragment.bytes > 0) {
            return fragment;
        }
        // One element lies across two registrations.
        unpin(fragment);
        return pinBounceBuffer(Math.min(bytes, WIDEST_ELEMENT_BYTES), isRts);
    }

    public void unpin(Fragment fragment) {
        if (fragment.isRts) {
            cache.releaseForRts(requireNonNull(fragment.entry));
        } else {
            cache.release(requireNonNull(fragment.entry));
        }
        if (fragment.isBounced()) {
            requireNonNull(bounceBuffers).give(fragment.bounceBuffer);
        }
        fragment.entry = null;
        spares.addLast(fragment);
    }

    /** As {@link RdmaDevice#packKey}. */
    public int packKey(Fragment fragment, long keyAddress, int capacityBytes) {
        return cache.device.packKey(requireNonNull(fragment.entry).handle, keyAddress, capacityBytes);
    }

    /** Starts to fill a fragment from a peer's memory. */
    public void read(
            int peer, long keyAddress, int keyBytes, long remoteAddress, Fragment into, RdmaDevice.Completion done) {
        cache.device.read(
                peer,
                keyAddress,
                keyBytes,
                remoteAddress,
                requireNonNull(into.entry).handle,
                into.address,
                into.bytes,
                done);
    }

    private @Nullable Fragment pinInPlace(Memory memory, long offset, long bytes, boolean isRts) {
        Registration entry = isRts ? cache.acquireForRts(memory, offset, bytes) : cache.acquire(memory, offset, bytes);
        if (entry == null) {
            return null;
        }
        Fragment fragment = spares.isEmpty() ? new Fragment() : spares.removeLast();
        fragment.entry = entry;
        fragment.address = memory.position(offset);
        long covered = entry.end - fragment.address;
        fragment.bytes = covered >= bytes ? bytes : covered & -WIDEST_ELEMENT_BYTES;
        fragment.bounceBuffer = BounceBuffers.NONE;
        fragment.isRts = isRts;
        return fragment;
    }

    private @Nullable Fragment pinBounceBuffer(long bytes, boolean isRts) {
        if (bounceBuffers == null) {
            bounceBuffers = new BounceBuffers(cache.limitBytes(), arena);
        }
        BounceBuffers pool = bounceBuffers;
        int buffer = pool.take(isRts);
        if (buffer == BounceBuffers.NONE) {
            return null;
        }
        Fragment fragment = pinInPlace(
                pool.memory, BounceBuffers.offsetOf(buffer), Math.min(bytes, BounceBuffers.BUFFER_BYTES), isRts);
        if (fragment == null) {
            pool.give(buffer);
            return null;
        }
        fragment.bounceBuffer = buffer;
        return fragment;
    }
}
