package jmpi.internal.transport.registration;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import jmpi.Counter;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.RemoteWrites;

/**
 * The pages that a peer's {@link ExplicitRegistration} holds, which this rank reads and writes without the peer's help.
 * They are described fragment by fragment, as the address of the first byte, the length, the key's length, and the key.
 */
public final class RemoteRegistration {
    private static final int HEADER_BYTES = 3 * Long.BYTES;

    private record Piece(long address, long bytes, long key, int keyBytes) {}

    private final RegistrationCache cache;
    private final int peer;

    /** Keeps the keys alive. */
    @SuppressWarnings("UnusedVariable")
    private final MemorySegment description;

    private final NavigableMap<Long, Piece> byOffset = new TreeMap<>();

    /** @param description native memory with what {@link #describe} returned on the peer */
    public RemoteRegistration(RegistrationCache cache, int peer, MemorySegment description) {
        this.cache = cache;
        this.peer = peer;
        this.description = description;
        long offset = 0;
        for (long at = description.address(); at < description.address() + description.byteSize(); ) {
            Piece fragment =
                    new Piece(RawMemory.getLong(at), RawMemory.getLong(at + Long.BYTES), at + HEADER_BYTES, (int)
                            RawMemory.getLong(at + 2 * Long.BYTES));
            byOffset.put(offset, fragment);
            offset += fragment.bytes;
            at = fragment.key + fragment.keyBytes;
        }
    }

    /** Describes registrations that cover memory from {@code address} on, one after the other. */
    static MemorySegment describe(RdmaDevice device, List<Registration> held, long address) {
        MemorySegment description =
                Arena.ofAuto().allocate((long) held.size() * (HEADER_BYTES + RemoteWrites.MAX_KEY_BYTES), Long.BYTES);
        long at = description.address();
        long start = address;
        for (Registration entry : held) {
            int keyBytes = device.packKey(entry.handle, at + HEADER_BYTES, RemoteWrites.MAX_KEY_BYTES);
            if (keyBytes == 0) {
                break;
            }
            RawMemory.putLong(at, start);
            RawMemory.putLong(at + Long.BYTES, entry.end - start);
            RawMemory.putLong(at + 2 * Long.BYTES, keyBytes);
            at += HEADER_BYTES + keyBytes;
            start = entry.end;
        }
        return description.asSlice(0, at - description.address());
    }

    /**
     * Starts to move all or the start of a run, and returns how much. That is 0 if the peer has not pinned it, or the
     * local memory cannot be registered now.
     *
     * @param done run by a later poll, once the data has landed or the peer is lost
     */
    public long move(
            boolean writes, long remoteOffset, Memory local, long offset, long bytes, RdmaDevice.Completion done) {
        Map.Entry<Long, Piece> found = byOffset.floorEntry(remoteOffset);
        long inside = found == null ? 0 : remoteOffset - found.getKey();
        if (found == null || inside >= found.getValue().bytes) {
            return 0;
        }
        Piece fragment = found.getValue();
        long wanted = Math.min(bytes, fragment.bytes - inside);
        Registration entry = cache.acquire(local, offset, wanted);
        if (entry == null) {
            return 0;
        }
        long address = local.position(offset);
        long length = Math.min(wanted, entry.end - address);
        local.retain();
        RdmaDevice.Completion landed = hasLanded -> {
            cache.release(entry);
            local.release();
            done.onDone(hasLanded);
        };
        if (writes) {
            cache.device.write(
                    peer,
                    fragment.key,
                    fragment.keyBytes,
                    fragment.address + inside,
                    entry.handle,
                    address,
                    length,
                    landed);
        } else {
            cache.device.read(
                    peer,
                    fragment.key,
                    fragment.keyBytes,
                    fragment.address + inside,
                    entry.handle,
                    address,
                    length,
                    landed);
        }

        cache.counters.add(Counter.ONE_SIDED_RDMA_BYTES, length);
        return length;
    }
}
