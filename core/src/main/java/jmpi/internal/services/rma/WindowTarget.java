package jmpi.internal.services.rma;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashSet;
import java.util.SequencedSet;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.transport.registration.RemoteRegistration;
import jmpi.internal.transport.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, as an origin reaches it. Arguments have been checked. */
public final class WindowTarget {
    /** Bounds the memory and the unmatched messages that one origin can tie up. */
    private static final int MAX_PARTS_RUNNING = 256;

    private static final long[] NO_RUNS = {};

    /** Whether a lock is really taken. */
    public enum Locking {
        NOW,
        /** The program vouches that no lock conflicts. */
        NEVER
    }

    public final int rank;
    public final WindowInfo info;

    /** Where this process sees the memory, or {@link Memory#NO_ADDRESS}. */
    public final long address;

    final WindowContext window;
    final int peer;
    final @Nullable RemoteRegistration pinned;
    int partsRunning;

    /** Whether requests without a reply have gone since the last flush. */
    boolean needsFlushRequest;

    /** Null unless the target is on this host. */
    final @Nullable WindowLock lock;

    final @Nullable AtomicsLock atomicsLock;

    private final SequencedSet<RmaOperation> running = new LinkedHashSet<>();

    /** Whether this rank's current {@code lock} or {@code lockShared} on the target really took the lock. */
    Locking locking = Locking.NOW;

    private long serial;
    private int tags;
    private @Nullable RmaOperation failed;

    public WindowTarget(WindowContext window, int rank, WindowInfo info, @Nullable RemoteRegistration pinned) {
        HostMemory host = window.transports().host();
        this.window = window;
        this.rank = rank;
        this.peer = window.context().peer(rank);
        this.info = info;
        this.pinned = pinned;
        boolean isNear = host.isSharedWith(peer);
        this.lock = isNear ? new WindowLock(host.address(peer, info.lock())) : null;
        this.atomicsLock = lock == null ? null : lock.atomicsLock(window);
        this.address = isNear && info.location() != HostMemory.NOT_SHARED
                ? host.address(window.context().peer(info.heapOwner()), info.location())
                : Memory.NO_ADDRESS;
    }

    static Memory memoryOf(long[] words) {
        return ContiguousMemory.of(words);
    }

    /** Starts a put or a get. Returns null if it is already complete. */
    public @Nullable RmaOperation move(boolean puts, OriginBuffer local, TargetLayout place, boolean isRequested) {
        if (address == Memory.NO_ADDRESS) {
            return puts
                    ? issue(RmaRequest.Kind.PUT, null, local, OriginBuffer.NONE, place, isRequested)
                    : issue(RmaRequest.Kind.GET, null, OriginBuffer.NONE, local, place, isRequested);
        }
        if (puts) {
            Memory.copy(local.memory(), local.offset(), place.in(address), 0, place.bytes());
        } else {
            Memory.copy(place.in(address), 0, local.memory(), local.offset(), place.bytes());
        }
        return null;
    }

    /** Starts an atomic access, whose old elements go to {@code result}. Returns null if it is already complete. */
    public @Nullable RmaOperation update(
            AtomicUpdate update,
            OriginBuffer operand,
            @Nullable OriginBuffer result,
            TargetLayout place,
            boolean isRequested) {
        if (address == Memory.NO_ADDRESS) {
            return result == null
                    ? issue(RmaRequest.Kind.UPDATE, update, operand, OriginBuffer.NONE, place, isRequested)
                    : issue(RmaRequest.Kind.FETCH_AND_UPDATE, update, operand, result, place, isRequested);
        }
        window.engine().effects++;
        AtomicUpdater atomics = window.atomics();
        AtomicsLock words = requireNonNull(atomicsLock);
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

    /** Sends a flush request if one is needed, so that {@link #await} also waits for completion at the target. */
    public void startFlush() {
        if (needsFlushRequest) {
            needsFlushRequest = false;
            RmaOperation flush = begin(false);
            int tag = nextTag();
            expectAck(flush, tag);
            send(flush, RmaRequest.write(RmaRequest.Kind.FLUSH, null, tag, NO_RUNS, 0, 0));
            flush.endStarting();
        }
    }

    /** Waits for the accesses that have been started so far, and throws the first failure among them. */
    public void await() {
        for (long last = serial; !running.isEmpty() && running.getFirst().serial <= last; ) {
            window.progress().await(running.getFirst());
        }

        if (failed instanceof RmaOperation access) {
            failed = null;
            access.throwIfFailed();
        }
    }

    /** Throws if the target is known to have died, since accesses by load and store do not notice. */
    void checkAlive() {
        if (window.engine().faults.communicators.any
                && window.transports().processes().isDead(peer)) {
            throw window.transports().processes().death(peer);
        }
    }

    void lock(boolean exclusive) {
        window.engine().effects++;
        if (lock == null) {
            var _ = awaitLock(exclusive ? RmaRequest.Kind.LOCK_EXCLUSIVE : RmaRequest.Kind.LOCK_SHARED, 0);
            return;
        }
        long ticket = lock.takeTicket(exclusive);
        if (!lock.tryEnter(ticket, exclusive)) {
            lock.addWaiters(false, 1);
            for (int idle = 0; !lock.tryEnter(ticket, exclusive); ) {
                idle = window.progress().progressOrPause(idle, Ranks.ANY, window.context());
            }
            lock.addWaiters(false, -1);
        }
    }

    /** Releases the lock. The caller has flushed its accesses. */
    void unlock(boolean exclusive) {
        window.engine().effects++;
        if (lock == null) {
            tell(exclusive ? RmaRequest.Kind.UNLOCK_EXCLUSIVE : RmaRequest.Kind.UNLOCK_SHARED, 0);
            return;
        }
        window.release(lock, exclusive);
        if (lock.hasWaiters(true)) {
            tell(RmaRequest.Kind.RETRY_LOCK, 0);
        }
    }

    /** Asks the target's server for a lock, and returns its reply. A flush by another thread does not wait for it. */
    long awaitLock(RmaRequest.Kind kind, long word) {
        RmaOperation grant = new RmaOperation(this, 0, true);
        grant.isLock = true;
        long[] reply = new long[1];
        int tag = nextTag();
        grant.add(window.receive(rank, tag, memoryOf(reply), 0, Long.BYTES));
        sendAndAwait(grant, kind, tag, word);
        grant.throwIfFailed();
        return reply[0];
    }

    /** Tells the target's server of a release. It has no reply. */
    void tell(RmaRequest.Kind kind, long word) {
        sendAndAwait(new RmaOperation(this, 0, true), kind, nextTag(), word);
        if (rank == window.context().rank()) {
            // This rank is the server: serve the request now, so that waiters do not depend on its next call.
            window.progress().progressOnce();
        }
    }

    /** Returns an even tag for a reply; the odd one after it is free for data. */
    int nextTag() {
        tags = tags >= Integer.MAX_VALUE - 2 ? 2 : tags + 2;
        return tags;
    }

    void awaitRoom() {
        for (int idle = 0; partsRunning >= MAX_PARTS_RUNNING; ) {
            idle = window.progress().progressOrPause(idle, peer, running.getFirst());
        }
    }

    void send(RmaOperation access, long[] request) {
        access.add(window.send(rank, RmaRequest.TAG, memoryOf(request), 0, (long) request.length * Long.BYTES));
    }

    void expectAck(RmaOperation access, int tag) {
        access.add(window.receive(rank, tag, memoryOf(new long[1]), 0, RmaRequest.ACK_BYTES));
    }

    void onDone(RmaOperation access) {
        running.remove(access);
        if (failed == null && access.failure() != null && !access.isRequested) {
            failed = access;
        }
        window.progress().finish(access);
    }

    private RmaOperation issue(
            RmaRequest.Kind kind,
            @Nullable AtomicUpdate update,
            OriginBuffer from,
            OriginBuffer to,
            TargetLayout place,
            boolean isRequested) {
        RmaOperation access = begin(isRequested);
        new RequestBatch(this, access, kind, update, from, to).issue(place);
        return access;
    }

    private void sendAndAwait(RmaOperation access, RmaRequest.Kind kind, int replyTag, long word) {
        long[] request = RmaRequest.write(kind, null, replyTag, NO_RUNS, 0, Long.BYTES);
        request[request.length - 1] = word;
        send(access, request);
        access.endStarting();
        window.progress().await(access);
    }

    private RmaOperation begin(boolean isRequested) {
        window.engine().effects++;
        RmaOperation access = new RmaOperation(this, ++serial, isRequested);
        running.add(access);
        return access;
    }
}
