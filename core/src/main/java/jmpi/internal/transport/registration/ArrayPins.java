package jmpi.internal.transport.registration;

import java.util.IdentityHashMap;
import java.util.List;
import java.util.concurrent.TimeUnit;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.pin.PinnedArray;
import org.jspecify.annotations.Nullable;

/**
 * The arrays that one rank has pinned. While it is pinned, an array is native memory to the {@link RegistrationCache}.
 *
 * <p>A pin ends with its last transfer, unless the array has been used before. Then it stays idle for a moment, so that
 * a loop pins and registers nothing anew. A thread ends idle pins, since the rank may be computing.
 */
public final class ArrayPins implements AutoCloseable {
    /** How long an unused pin is kept. If a loop's steps take longer, registering anew costs them only about 1%. */
    public static final long IDLE_NS = 50_000_000;

    /** An idle time that never runs out. Idle pins then end only when a limit on pinned memory is reached. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    private static final int SHARE_OF_HEAP_FOR_IDLE_PINS = 8;

    private static final int REMEMBERED_ARRAYS = 1024;

    /** One array's pin, which each user gives back once. */
    public final class Lease {
        /** The whole array. An offset in it is a {@link Memory#position} of a view of the array. */
        public final ContiguousMemory memory;

        private final Object array;

        private final PinnedArray pin;

        private final Lifetime lifetime;

        private final boolean isReused;

        private int users;

        private long idleSinceNs;

        private Lease(Object array, PinnedArray pin, boolean isReused) {
            this.array = array;
            this.pin = pin;
            this.lifetime = new Lifetime(pin);
            this.memory = ContiguousMemory.at(pin.address, pin.bytes, lifetime);
            this.isReused = isReused;
        }

        /** Gives the lease back. The array stays pinned while a device still uses one of its registrations. */
        public void release() {
            ArrayPins.this.release(this);
        }
    }

    private final boolean isEnabled;

    private final long idleNs;

    private final IdentityHashMap<Object, Lease> byArray = new IdentityHashMap<>();

    /** The bytes of the pins that have no user. */
    private long idleBytes;

    /** The identity hashes of arrays that have been pinned, which keep nothing alive. */
    private int @Nullable [] remembered;

    private @Nullable Thread timer;

    public ArrayPins(boolean isEnabled, long idleNs) {
        this.isEnabled = isEnabled;
        this.idleNs = idleNs;
    }

    /** Returns null if the memory is no array, or must be copied. */
    public @Nullable Lease acquire(Memory memory) {
        return isEnabled && memory.pinnableArray() instanceof Object array ? acquireArray(array) : null;
    }

    /** Follows the end of the rank's transports, after which no device or peer reaches any array. */
    @Override
    public synchronized void close() {
        for (Lease lease : List.copyOf(byArray.values())) {
            end(lease);
        }
        notifyAll();
    }

    private synchronized @Nullable Lease acquireArray(Object array) {
        Lease lease = byArray.get(array);
        if (lease == null) {
            PinnedArray pin = PinnedArray.tryPin(array);
            if (pin == null && idleBytes > 0 && PinnedArray.couldFit(array)) {
                endIdle(0);
                pin = PinnedArray.tryPin(array);
            }
            if (pin == null) {
                return null;
            }
            lease = new Lease(array, pin, remember(array));
            byArray.put(array, lease);
        } else if (lease.users == 0) {
            idleBytes -= lease.pin.footprintBytes();
        }
        lease.users++;
        return lease;
    }

    private synchronized void release(Lease lease) {
        if (--lease.users > 0 || lease.lifetime.hasEnded()) {
            return;
        }
        idleBytes += lease.pin.footprintBytes();
        lease.idleSinceNs = System.nanoTime();
        if (!lease.isReused || idleBytes > Runtime.getRuntime().maxMemory() / SHARE_OF_HEAP_FOR_IDLE_PINS) {
            end(lease);
        } else if (timer == null && idleNs != FOR_EVER) {
            timer = Thread.ofPlatform().name("jmpi-unpin").daemon().start(this::endIdleInTime);
        }
    }

    /** Tells whether the array has probably been pinned before. */
    private boolean remember(Object array) {
        if (remembered == null) {
            remembered = new int[REMEMBERED_ARRAYS];
        }
        int hash = System.identityHashCode(array);
        // Each hash has two slots. With one, two arrays of a loop could evict each other and be pinned anew each step.
        int first = hash % REMEMBERED_ARRAYS;
        int second = hash / REMEMBERED_ARRAYS % REMEMBERED_ARRAYS;
        boolean isKnown = remembered[first] == hash || remembered[second] == hash;
        remembered[first] = hash;
        remembered[second] = hash;
        return isKnown;
    }

    private synchronized void endIdleInTime() {
        try {
            while (!byArray.isEmpty()) {
                TimeUnit.NANOSECONDS.timedWait(this, idleNs / 2);
                endIdle(idleNs);
            }
        } catch (InterruptedException e) {
            endIdle(0);
        } finally {
            timer = null;
        }
    }

    private void endIdle(long minAgeNs) {
        long now = System.nanoTime();
        for (Lease lease : List.copyOf(byArray.values())) {
            if (lease.users == 0 && now - lease.idleSinceNs >= minAgeNs) {
                end(lease);
            }
        }
    }

    private void end(Lease lease) {
        idleBytes -= lease.users == 0 ? lease.pin.footprintBytes() : 0;
        byArray.remove(lease.array);
        lease.lifetime.end();
        lease.pin.release();
    }
}
