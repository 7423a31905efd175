package jmpi.internal.transport.registration;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * Writes between registered buffers. A key is the target's address, the length of the device's own key, and that key.
 */
public final class RegisteredWrites implements RemoteWrites {
    private static final int LENGTH = Long.BYTES;

    private static final int DEVICE_KEY = 2 * Long.BYTES;

    private final RdmaDevice device;
    private final RegistrationCache cache;
    private final ArrayDeque<Write> spares = new ArrayDeque<>();

    /** A write in flight. */
    private final class Write implements RdmaDevice.Completion {
        @Nullable
        Registration source;

        RemoteWrites.@Nullable Completion completion;

        long bytes;

        @Override
        public void onDone(boolean landed) {
            RemoteWrites.Completion waiting = requireNonNull(completion);
            cache.release(requireNonNull(source));
            source = null;
            completion = null;
            spares.addLast(this);
            // A transfer with a lost peer stays unfinished, and waiting for it reports the loss.
            if (landed) {
                waiting.onPutDone(bytes);
            }
        }
    }

    public RegisteredWrites(RdmaDevice device, RegistrationCache cache) {
        this.device = device;
        this.cache = cache;
    }

    @Override
    public boolean canWriteFrom(int peer, Memory source) {
        return cache.lifetimeOf(source) != null;
    }

    @Override
    public boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant) {
        Registration entry = cache.acquire(target, offset, bytes);
        if (entry == null) {
            return false;
        }
        int packed = device.packKey(entry.handle, keyAddress + DEVICE_KEY, MAX_KEY_BYTES - DEVICE_KEY);
        if (packed == 0) {
            cache.release(entry);
            return false;
        }
        RawMemory.putLong(keyAddress, target.position(offset));
        RawMemory.putLong(keyAddress + LENGTH, packed);
        grant.keyBytes = DEVICE_KEY + packed;
        grant.bytes = Math.min(bytes, entry.end - target.position(offset));
        grant.holding = entry;
        return true;
    }

    @Override
    public void close(int peer, Grant grant) {
        cache.release((Registration) requireNonNull(grant.holding));
        grant.holding = null;
    }

    @Override
    public boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion) {
        // A user may have closed the arena of memory that they registered.
        Registration entry = source.address(offset) != Memory.NO_ADDRESS || source.isOpen()
                ? cache.acquire(source, offset, bytes)
                : null;
        if (entry == null) {
            return false;
        }
        long address = source.position(offset);
        Write write = spares.isEmpty() ? new Write() : spares.removeLast();
        write.source = entry;
        write.completion = completion;
        write.bytes = Math.min(bytes, entry.end - address);
        device.write(
                peer,
                keyAddress + DEVICE_KEY,
                (int) RawMemory.getLong(keyAddress + LENGTH),
                RawMemory.getLong(keyAddress),
                entry.handle,
                address,
                write.bytes,
                write);
        return true;
    }
}
