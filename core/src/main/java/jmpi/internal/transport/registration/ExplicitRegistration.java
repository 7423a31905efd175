package jmpi.internal.transport.registration;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/** Memory that the user has registered. The user promises to keep it alive, and the cache never evicts its pages. */
public final class ExplicitRegistration {
    private final ContiguousMemory memory;
    private final @Nullable Lifetime userLifetime;
    private final @Nullable RegistrationCache cache;
    private final List<Registration> held = new ArrayList<>();
    private final long start;
    private boolean closed;

    /** Holds as much of the range as leaves half the budget free. A job without a network has no cache. */
    public ExplicitRegistration(@Nullable RegistrationCache cache, ContiguousMemory of, long offset, long bytes) {
        this.cache = cache;
        this.userLifetime = of.address(0) == Memory.NO_ADDRESS ? new Lifetime() : null;
        this.memory = userLifetime == null ? of : of.during(userLifetime);
        this.start = memory.position(offset);
        memory.retain();
        for (long done = 0; cache != null && done < bytes; ) {
            Registration entry = cache.acquire(memory, offset + done, bytes - done);
            if (entry == null) {
                break;
            }
            if (!cache.isHalfFree()) {
                cache.release(entry);
                break;
            }
            held.add(entry);
            done = entry.end - memory.position(offset);
        }
    }

    /** The memory, with a lifetime that lasts at least until {@link #close}. */
    public Memory memory() {
        return memory;
    }

    /** Returns what a peer needs to reach the held pages as a {@link RemoteRegistration}. */
    public MemorySegment describe() {
        return RemoteRegistration.describe(requireNonNull(cache).device, held, start);
    }

    public void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (cache != null) {
            held.forEach(cache::release);
        }
        if (userLifetime != null) {
            userLifetime.end();
        }
        memory.release();
    }
}
