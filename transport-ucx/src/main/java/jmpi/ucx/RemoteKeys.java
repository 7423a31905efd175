package jmpi.ucx;

import java.util.Arrays;
import jmpi.ffi.ucx.RmaCalls;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * Keeps peers' keys unpacked, since a program reaches the same memory again and again. A new key displaces one other.
 */
final class RemoteKeys {
    private static final int SLOT_BITS = 8;

    /** An unpacked key, which lasts until it has been displaced and its last access has ended. */
    static final class Key {
        final long handle;

        private final UcxPeer peer;

        private final byte[] packed;

        private int holders = 1;

        private Key(UcxPeer peer, byte[] packed, long handle) {
            this.peer = peer;
            this.packed = packed;
            this.handle = handle;
        }
    }

    private final RmaCalls calls;

    private final @Nullable Key[] slots = new Key[1 << SLOT_BITS];

    private final byte[] wanted = new byte[RemoteWrites.MAX_KEY_BYTES];

    private final Memory wantedMemory = ContiguousMemory.of(wanted);

    RemoteKeys(RmaCalls calls) {
        this.calls = calls;
    }

    /** Returns a key that the caller must {@link #release}, or null if UCX cannot use it. */
    @Nullable
    Key acquire(UcxPeer peer, long packedAddress, int bytes) {
        wantedMemory.copyFromAddress(packedAddress, 0, bytes);
        int hash = peer.rank;
        for (int i = 0; i < bytes; i++) {
            hash = 31 * hash + wanted[i];
        }
        int slot = (hash * 0x9E37_79B9) >>> (Integer.SIZE - SLOT_BITS);
        Key key = slots[slot];
        if (key == null
                || !key.peer.equals(peer)
                || !Arrays.equals(key.packed, 0, key.packed.length, wanted, 0, bytes)) {
            long handle = calls.unpackKey(peer.endpoint, packedAddress);
            if (handle == 0) {
                return null;
            }
            if (key != null) {
                release(key);
            }
            key = new Key(peer, Arrays.copyOf(wanted, bytes), handle);
            slots[slot] = key;
        }
        key.holders++;
        return key;
    }

    void release(Key key) {
        if (--key.holders == 0) {
            calls.destroyKey(key.handle);
        }
    }

    /** Empties the cache. A key that is in use is destroyed when its last access ends. */
    void clear() {
        for (Key key : slots) {
            if (key != null) {
                release(key);
            }
        }
        Arrays.fill(slots, null);
    }
}
