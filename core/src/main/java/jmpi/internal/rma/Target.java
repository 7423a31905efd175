package jmpi.internal.rma;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.SequencedSet;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.p2p.Engine;
import jmpi.internal.pinning.RemoteRange;
import jmpi.internal.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, as an origin reaches it. Arguments have been checked. */
public final class Target {
    /** Bounds the memory and the unmatched messages that one origin can tie up. */
    private static final int MAX_PARTS_RUNNING = 256;

    private static final long[] NO_RUNS = {};

    /** How long a deferred lock keeps its place behind writers, who may be waiting for this rank's other locks. */
    private static final long NS_BEFORE_OVERTAKING = 100_000_000;

    /** When a lock is really taken. */
    public enum Locking {
        NOW,
        /** By the first access, if the target is on another host. Only for shared locks. */
        DEFERRED,
        /** The program vouches that no lock conflicts. */
        NEVER
    }

    public final int rank;
    public final Exposure exposure;

    /** Where this process sees the memory, or {@link Memory#NO_ADDRESS}. */
    public final long address;

    final Party party;
    final int peer;
    final @Nullable RemoteRange pinned;
    int partsRunning;

    /** Whether orders without a reply have gone since the last flush. */
    boolean needsFlushOrder;

    /** Null unless the target is on this host. */
    private final @Nullable Control control;

    private final SequencedSet<Access> running = new LinkedHashSet<>();
    private Locking locking = Locking.NOW;

    /** The order for a deferred lock, once an access has sent it. */
    private @Nullable Access deferredLock;

    /** It doubles with each overtaking, so that readers who take turns cannot keep a writer out for ever. */
    private long nsBeforeOvertaking = NS_BEFORE_OVERTAKING;

    private long serial;
    private int tags;
    private @Nullable Access failed;

    public Target(Party party, int rank, Exposure exposure, @Nullable RemoteRange pinned) {
        HostMemory host = party.links().host();
        this.party = party;
        this.rank = rank;
        this.peer = party.context().peer(rank);
        this.exposure = exposure;
        this.pinned = pinned;
        boolean isNear = host.isSharedWith(peer);
        this.control = isNear ? new Control(host.address(peer, exposure.control())) : null;
        this.address = isNear && exposure.location() != HostMemory.NOT_SHARED
                ? host.address(party.context().peer(exposure.heapOwner()), exposure.location())
                : Memory.NO_ADDRESS;
    }

    static Memory memoryOf(long[] words) {
        return FlatMemory.ofArray(words, MemorySegment.ofArray(words));
    }

    /** Starts a put or a get. Returns null if it is already complete. */
    public @Nullable Access move(boolean puts, Local local, Place place, boolean isRequested) {
        if (address == Memory.NO_ADDRESS) {
            return puts
                    ? issue(Order.Kind.PUT, null, local, Local.NONE, place, isRequested)
                    : issue(Order.Kind.GET, null, Local.NONE, local, place, isRequested);
        }
        if (puts) {
            Memory.copy(local.memory(), local.offset(), place.in(address), 0, place.bytes());
        } else {
            Memory.copy(place.in(address), 0, local.memory(), local.offset(), place.bytes());
        }
        return null;
    }

    /** Starts an atomic access, whose old elements go to {@code result}. Returns null if it is already complete. */
    public @Nullable Access update(
            Update update, Local operand, @Nullable Local result, Place place, boolean isRequested) {
        if (address == Memory.NO_ADDRESS) {
            return result == null
                    ? issue(Order.Kind.UPDATE, update, operand, Local.NONE, place, isRequested)
                    : issue(Order.Kind.FETCH_AND_UPDATE, update, operand, result, place, isRequested);
        }
        party.engine().effects++;
        Atomics atomics = party.atomics();
        Control words = requireNonNull(control);
        if (place.layout() == null) {
            atomics.updateRun(update, words, address + place.start(), place.bytes(), operand, result, 0);
            return null;
        }
        long[] done = {0};
        place.forEachRun((start, length) -> {
            atomics.updateRun(update, words, address + start, length, operand, result, done[0]);
            done[0] += length;
        });
        return null;
    }

    /** Starts what {@link #await} needs to wait for the accesses' effect at the target too. */
    public void startFlush() {
        if (needsFlushOrder) {
            needsFlushOrder = false;
            tell(Order.Kind.FLUSH, true);
        }
    }

    /** Waits for the accesses that have been started so far, and throws the first failure among them. */
    public void await() {
        for (long last = serial; !running.isEmpty() && running.getFirst().serial <= last; ) {
            party.engine().await(running.getFirst());
        }

        if (failed instanceof Access access) {
            failed = null;
            access.throwIfFailed();
        }
    }

    public void lock(boolean exclusive, Locking when) {
        party.engine().effects++;
        locking = when == Locking.DEFERRED && control != null ? Locking.NOW : when;
        if (locking != Locking.NOW) {
            return;
        }
        if (control == null) {
            party.engine().await(tell(exclusive ? Order.Kind.LOCK_EXCLUSIVE : Order.Kind.LOCK_SHARED, true));
            return;
        }
        long ticket = control.takeTicket(exclusive);
        if (!control.tryEnter(ticket, exclusive)) {
            control.addWaiters(false, 1);
            for (int idle = 0; !control.tryEnter(ticket, exclusive); ) {
                idle = party.engine().progressOrPause(idle, Engine.ANY, party.context());
            }
            control.addWaiters(false, -1);
        }
    }

    /** Follows a flush. */
    public void unlock(boolean exclusive) {
        party.engine().effects++;
        if (locking != Locking.NOW) {
            locking = Locking.NOW;
            return;
        }
        if (control == null) {
            party.engine().await(tell(exclusive ? Order.Kind.UNLOCK_EXCLUSIVE : Order.Kind.UNLOCK_SHARED, false));
            return;
        }
        party.release(control, exclusive);
        if (control.hasWaiters(true)) {
            party.engine().await(tell(Order.Kind.LOOK_AT_LOCK, false));
        }
    }

    /** Returns an even tag for a reply; the odd one after it is free for data. */
    int nextTag() {
        tags = tags >= Integer.MAX_VALUE - 2 ? 2 : tags + 2;
        return tags;
    }

    void awaitRoom() {
        for (int idle = 0; partsRunning >= MAX_PARTS_RUNNING; ) {
            idle = party.engine().progressOrPause(idle, peer, party.context());
        }
    }

    void send(Access access, long[] order) {
        access.add(party.send(rank, Order.TAG, memoryOf(order), 0, (long) order.length * Long.BYTES));
    }

    void expectYes(Access access, int tag) {
        access.add(party.receive(rank, tag, memoryOf(new long[1]), 0, Order.YES_BYTES));
    }

    void onDone(Access access) {
        running.remove(access);
        if (failed == null && access.failure() != null && !access.isRequested) {
            failed = access;
        }
        party.engine().finish(access);
    }

    private Access issue(
            Order.Kind kind, @Nullable Update update, Local from, Local to, Place place, boolean isRequested) {
        if (locking == Locking.DEFERRED) {
            takeDeferredLock();
        }
        Access access = begin(isRequested);
        new Batch(this, access, kind, update, from, to).issue(place);
        return access;
    }

    /** Several threads may be here at once. */
    private void takeDeferredLock() {
        Access grant = deferredLock;
        if (grant == null) {
            grant = tell(Order.Kind.LOCK_SHARED, true);
            deferredLock = grant;
            party.engine().await(grant, nsBeforeOvertaking);
            nsBeforeOvertaking = grant.isDone() ? NS_BEFORE_OVERTAKING : 2 * nsBeforeOvertaking;
            if (!grant.isDone()) {
                tell(Order.Kind.OVERTAKE, false);
            }
        }
        party.engine().await(grant);
        locking = Locking.NOW;
        deferredLock = null;
    }

    private Access tell(Order.Kind kind, boolean hasReply) {
        // A flush must not wait for another thread's lock.
        Access access = kind == Order.Kind.FLUSH ? begin(false) : new Access(this, 0, false);
        int tag = nextTag();
        if (hasReply) {
            expectYes(access, tag);
        }
        send(access, Order.write(kind, null, tag, NO_RUNS, 0, 0));
        access.endStarting();
        return access;
    }

    private Access begin(boolean isRequested) {
        party.engine().effects++;
        Access access = new Access(this, ++serial, isRequested);
        running.add(access);
        return access;
    }
}
