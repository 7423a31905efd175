package jmpi;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.memory.Memory;
import jmpi.internal.rma.Target;
import jmpi.internal.rma.Target.Locking;

/**
 * Memory on each rank of a communicator that the others read and write without a matching call.
 *
 * <pre>{@code
 * try (Window counter = world.allocateWindow(Type.LONG, 1)) {
 *     counter.lockAll();
 *     long ticket = counter.fetchAndOpLong(1, 0, 0, Op.SUM);
 *     counter.unlockAll();
 *     world.barrier();
 * }
 * }</pre>
 *
 * <p>Accesses are made inside an <em>epoch</em>: between two {@link #fence}s, from {@link #start} to {@link #complete},
 * or under a lock. An access to allocated memory on the same host needs nothing of its target. Others may wait until
 * the target is inside a jmpi call, unless it has a progress thread.
 */
public final class Window extends AtomicCalls implements AutoCloseable {
    private static final int POSTED = 0;
    private static final int COMPLETED = 1;
    private static final Buf NOTHING = Buf.of(new byte[0]);

    private final WindowParts parts;
    private final Comm comm;
    private boolean closed;

    Window(WindowParts parts) {
        super(parts);
        this.parts = parts;
        this.comm = parts.comm;
    }

    /** Returns this rank's part. A dynamic window has none. */
    public Buf buffer() {
        return gate.call(() -> {
            if (parts.buffer == null) {
                throw new MpiException(MpiException.Reason.STATE, "a dynamic window has only what is attached to it");
            }
            return parts.buffer;
        });
    }

    /** Returns this rank's part, for loads and stores. It must lie in allocated memory. */
    public MemorySegment segment() {
        return gate.call(() -> segmentOf(comm.rank())
                .orElseThrow(() -> new MpiException(
                        MpiException.Reason.STATE,
                        "the window's memory is not from jmpi; use the buffer that it was made from")));
    }

    /** Returns a rank's part for loads and stores, if it lies in allocated memory on this host. */
    public Optional<MemorySegment> segmentOf(int rank) {
        return gate.call(() -> parts.view(MpiException.checkRank("rank", rank, targets.length)));
    }

    /** Returns the ranks. */
    public Group group() {
        return comm.group();
    }

    /** As {@link Comm#name}. */
    public String name() {
        return comm.name();
    }

    /** As {@link Comm#setName}. */
    public void setName(String name) {
        comm.setName(name);
    }

    /** As {@link Comm#errorHandler}. */
    public ErrorHandler errorHandler() {
        return comm.errorHandler();
    }

    /** As {@link Comm#setErrorHandler}. */
    public void setErrorHandler(ErrorHandler handler) {
        comm.setErrorHandler(handler);
    }

    /**
     * Adds a buffer to a dynamic window, and returns the displacement of its first byte, which the program must tell
     * the other ranks. The unit is a byte. Only the target knows what is attached, so an access that misses fails
     * later, in its request or in the call that completes it.
     */
    public long attach(Buf buffer) {
        return gate.call(() -> {
            checkDynamic();
            session.checkWritable(buffer, "buffer");
            return parts.regions.add(WindowParts.regionOf(buffer));
        });
    }

    /** Takes away the buffer for which {@link #attach} returned the displacement. */
    public void detach(long displacement) {
        gate.run(() -> {
            checkDynamic();
            if (displacement == 0 || !parts.regions.remove(displacement)) {
                throw new MpiException(
                        MpiException.Reason.RANGE, "nothing is attached at displacement " + displacement);
            }
        });
    }

    /**
     * Collectively completes all accesses since the last fence, at origins and targets, and opens every rank to more.
     */
    public void fence() {
        gate.run(() -> {
            epochs.beginFence();
            completeThen(targets, comm::barrier);
        });
    }

    /** Opens this rank's part to a group, each of whose ranks will {@link #start} and {@link #complete}. */
    public void post(Group origins) {
        gate.run(() -> {
            int[] ranks = origins.ranksIn(group(), "the window");
            epochs.beginExposure();
            epochs.posted = IntStream.of(ranks)
                    .boxed()
                    .flatMap(rank -> Stream.of(comm.irecv(NOTHING, rank, COMPLETED), comm.isend(NOTHING, rank, POSTED)))
                    .toArray(Request[]::new);
        });
    }

    /** Waits until a group's ranks have each called {@link #post} for this one, and opens them to its accesses. */
    public void start(Group ranks) {
        gate.run(() -> {
            int[] started = ranks.ranksIn(group(), "the window");
            epochs.beginAccess("start", false);
            epochs.started = started;
            for (int rank : started) {
                comm.recv(NOTHING, rank, POSTED);
                epochs.grants[rank] = Epochs.Grant.STARTED;
            }
        });
    }

    /** Completes the accesses since {@link #start}, and tells their targets. */
    public void complete() {
        gate.run(() -> {
            int[] started = epochs.started;
            if (started == null) {
                throw Epochs.refusal("complete", "start was not called");
            }
            epochs.started = null;
            IntStream.of(started).forEach(rank -> epochs.grants[rank] = Epochs.Grant.NONE);
            completeThen(
                    IntStream.of(started).mapToObj(rank -> targets[rank]).toArray(Target[]::new),
                    () -> IntStream.of(started).forEach(rank -> comm.send(NOTHING, rank, COMPLETED)));
        });
    }

    /** Waits until the ranks of {@link #post} have all called {@link #complete}. */
    public void waitFor() {
        gate.run(() -> {
            Request.waitAll(posted("waitFor"));
            epochs.posted = null;
        });
    }

    /** As {@link #waitFor}, but returns false instead of waiting. */
    public boolean test() {
        return gate.call(() -> {
            boolean ended = Request.testAll(posted("test")).isPresent();
            epochs.posted = ended ? null : epochs.posted;
            return ended;
        });
    }

    /**
     * Waits until no other rank holds a lock on a rank's part, and opens it. Locks are granted in the order asked for,
     * except that one of {@link #lockAll()} passes those that have long been waiting.
     */
    public void lock(int rank) {
        lock("lock", rank, true, Locking.NOW);
    }

    /** As {@link #lock(int)}, with the program's promises. */
    public void lock(int rank, WindowAssertion... assertions) {
        lock("lock", rank, true, locking(assertions, Locking.NOW));
    }

    /** As {@link #lock(int)}, but shares the rank with others that have called this or {@link #lockAll()}. */
    public void lockShared(int rank) {
        lock("lockShared", rank, false, Locking.NOW);
    }

    /** As {@link #lockShared(int)}, with the program's promises. */
    public void lockShared(int rank, WindowAssertion... assertions) {
        lock("lockShared", rank, false, locking(assertions, Locking.NOW));
    }

    /** Completes the accesses to a rank, and releases its lock. */
    public void unlock(int rank) {
        gate.run(() -> {
            if (named(rank) instanceof Target target) {
                epochs.checkLocked("unlock", rank);
                if (epochs.lockedAll) {
                    throw Epochs.refusal("unlock", "the lock is from lockAll; call unlockAll");
                }
                completeThen(new Target[] {target}, () -> {
                    release(target);
                    epochs.locks--;
                });
            }
        });
    }

    /**
     * Opens every rank under a shared lock. The locks of this host are taken now. That of a rank on another host is
     * taken by the first access to it, so a rank that is never accessed costs nothing.
     */
    public void lockAll() {
        lockAll(Locking.DEFERRED);
    }

    /** As {@link #lockAll()}, with the program's promises. */
    public void lockAll(WindowAssertion... assertions) {
        lockAll(locking(assertions, Locking.DEFERRED));
    }

    /** Completes all accesses, and releases the locks of {@link #lockAll()}. */
    public void unlockAll() {
        gate.run(() -> {
            if (!epochs.lockedAll) {
                throw Epochs.refusal("unlockAll", "lockAll was not called");
            }
            completeThen(targets, () -> {
                Arrays.asList(targets).forEach(this::release);
                epochs.lockedAll = false;
            });
        });
    }

    /** Under a lock, completes the accesses to a rank, both here and there. */
    public void flush(int rank) {
        flush("flush", rank, true);
    }

    /** Under a lock, waits until the buffers of the accesses to a rank may be used again. */
    public void flushLocal(int rank) {
        flush("flushLocal", rank, false);
    }

    /** As {@link #flush}, for all ranks. */
    public void flushAll() {
        gate.run(() -> {
            epochs.checkAnyLocked("flushAll");
            completeThen(targets, this::poll);
        });
    }

    /** As {@link #flushLocal}, for all ranks. */
    public void flushLocalAll() {
        gate.run(() -> {
            epochs.checkAnyLocked("flushLocalAll");
            Arrays.asList(targets).forEach(Target::await);
            poll();
        });
    }

    /**
     * Orders this rank's own loads and stores in window memory against other ranks'. A loop that watches a word calls
     * it.
     */
    public void sync() {
        gate.run(() -> {
            poll();
            VarHandle.fullFence();
        });
    }

    /**
     * As {@link #close}, but every rank must call it, and it returns once they all have, so that all accesses are over.
     */
    public void free() {
        gate.call(() -> end("free")).waitFor();
        gate.session.ifOpen(session.engine::glance);
    }

    /**
     * Frees the window on this rank, without waiting for the others, so that an exception can end the job. Allocated
     * memory cannot be used any more, but stays exposed until all ranks have closed. A rank must not leave the job
     * while others still access it: end with a fence, a barrier or {@link #free}. Closing again does nothing.
     */
    @Override
    public void close() {
        session.ifOpen(() -> {
            if (!closed) {
                try {
                    end("close");
                } catch (MpiException e) {
                    throw gate.failed(e);
                }
            }
        });
    }

    @Override
    public String toString() {
        return "Window[rank " + comm.rank() + " of " + comm.size() + "]";
    }

    private Request end(String call) {
        epochs.checkAllEnded(call);
        closed = true;
        return parts.close();
    }

    private void checkDynamic() {
        if (!parts.isDynamic) {
            throw new MpiException(MpiException.Reason.STATE, "only a dynamic window has memory attached");
        }
    }

    private Request[] posted(String call) {
        if (epochs.posted == null) {
            throw Epochs.refusal(call, "post was not called");
        }
        return epochs.posted;
    }

    private static Locking locking(WindowAssertion[] assertions, Locking otherwise) {
        return List.of(assertions).contains(WindowAssertion.NO_CHECK) ? Locking.NEVER : otherwise;
    }

    private void lockAll(Locking when) {
        gate.run(() -> {
            epochs.beginAccess("lockAll", false);
            epochs.lockedAll = true;
            poll();
            Arrays.asList(targets).forEach(target -> acquire(target, false, when));
        });
    }

    private void lock(String call, int rank, boolean exclusive, Locking when) {
        gate.run(() -> {
            if (named(rank) instanceof Target target) {
                epochs.beginAccess(call, true);
                if (epochs.grants[rank] != Epochs.Grant.NONE) {
                    throw Epochs.refusal(call, "this rank already holds a lock on rank " + rank);
                }
                epochs.locks++;
                epochs.grants[rank] = Epochs.Grant.CHANGING;
                poll();
                acquire(target, exclusive, when);
            }
        });
    }

    private void acquire(Target target, boolean exclusive, Locking when) {
        epochs.grants[target.rank] = Epochs.Grant.CHANGING;
        target.lock(exclusive, when);
        epochs.grants[target.rank] = exclusive ? Epochs.Grant.EXCLUSIVE_LOCK : Epochs.Grant.SHARED_LOCK;
    }

    private void release(Target target) {
        epochs.checkLocked("unlock", target.rank);
        boolean exclusive = epochs.grants[target.rank] == Epochs.Grant.EXCLUSIVE_LOCK;
        epochs.grants[target.rank] = Epochs.Grant.CHANGING;
        target.unlock(exclusive);
        epochs.grants[target.rank] = Epochs.Grant.NONE;
    }

    private void flush(String call, int rank, boolean atTarget) {
        long effects = session.enter();
        try {
            if (named(rank) instanceof Target target) {
                epochs.checkLocked(call, rank);
                if (target.address == Memory.NO_ADDRESS) {
                    if (atTarget) {
                        target.startFlush();
                    }
                    target.await();
                } else if (atTarget) {
                    VarHandle.fullFence();
                }
                poll();
            }
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    /** A refused access must not keep the epoch from ending, or other ranks would wait for ever. */
    private static void completeThen(Target[] ranks, Runnable ending) {
        MpiException refusal = null;
        for (Target target : ranks) {
            target.startFlush();
        }
        for (Target target : ranks) {
            try {
                target.await();
            } catch (MpiException e) {
                if (e.reason() != MpiException.Reason.RANGE && e.reason() != MpiException.Reason.BUFFER) {
                    throw e;
                }
                refusal = refusal == null ? e : refusal;
            }
        }
        VarHandle.fullFence();
        ending.run();
        if (refusal != null) {
            throw refusal;
        }
    }
}
