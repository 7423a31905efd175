package jmpi.internal.services.rma;

import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.services.rma.WindowTarget.Locking;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;

/**
 * A window's synchronisation calls: fences, post-start-complete-wait, locks and flushes. Callers have entered the
 * guard, except those of {@link #flush}.
 */
public final class WindowSync {
    private static final int POSTED = 0;

    private static final int COMPLETED = 1;

    private static final BufferDescriptor NOTHING = BufferDescriptor.of(new byte[0]);

    private final WindowImpl parts;
    private final WindowAccess window;
    private final CommImpl comm;
    private final CallGuard guard;
    private final RankRuntime runtime;
    private final WindowTarget[] targets;
    private final Epochs epochs;
    private final GlobalLockClient globalLock;
    private Locking lockingOfAll = Locking.NOW;
    private boolean closed;

    public WindowSync(WindowImpl parts, WindowAccess window) {
        this.parts = parts;
        this.window = window;
        this.comm = parts.comm;
        this.guard = comm.guard;
        this.runtime = comm.runtime;
        this.targets = parts.targets;
        this.epochs = window.epochs;
        this.globalLock = new GlobalLockClient(targets);
    }

    public boolean isClosed() {
        return closed;
    }

    public void fence(boolean mayEndEpoch, boolean opensEpoch) {
        checkNoMemberDied();
        epochs.beginFence(mayEndEpoch, opensEpoch);
        completeThen(targets, comm.collectives::barrier);
    }

    public void post(ProcessGroup origins, boolean tellsOrigins) {
        int[] ranks = origins.ranksIn(comm.group(), "the window");
        checkNoMemberDied();
        epochs.beginExposure();
        epochs.posted = IntStream.of(ranks)
                .boxed()
                .flatMap(rank -> Stream.of(
                        comm.pointToPoint.irecv(NOTHING, rank, COMPLETED),
                        comm.pointToPoint.isend(NOTHING, tellsOrigins ? rank : Ranks.NULL_RANK, POSTED)))
                .toArray(Transfer[]::new);
    }

    public void start(ProcessGroup ranks, boolean awaitsPosts) {
        int[] started = ranks.ranksIn(comm.group(), "the window");
        checkNoMemberDied();
        epochs.beginAccess("start", false);
        epochs.started = started;
        for (int rank : started) {
            comm.pointToPoint.recv(NOTHING, awaitsPosts ? rank : Ranks.NULL_RANK, POSTED);
            epochs.grants[rank] = Epochs.Grant.STARTED;
        }
    }

    public void complete() {
        int[] started = epochs.started;
        if (started == null) {
            throw Epochs.refusal("complete", "start was not called");
        }
        epochs.started = null;
        IntStream.of(started).forEach(rank -> epochs.grants[rank] = Epochs.Grant.NONE);
        completeThen(
                IntStream.of(started).mapToObj(rank -> targets[rank]).toArray(WindowTarget[]::new),
                () -> IntStream.of(started).forEach(rank -> comm.pointToPoint.send(NOTHING, rank, COMPLETED)));
    }

    public void waitFor() {
        Transfer[] notices = posted("waitFor");
        Stream.of(notices).forEach(comm.runtime.progress::await);
        Stream.of(notices).forEach(Transfer::throwIfFailed);
        epochs.posted = null;
    }

    public boolean test() {
        Transfer[] notices = posted("test");
        runtime.progress.progressOnce();
        boolean ended = Stream.of(notices).allMatch(comm.runtime.progress::test);
        if (ended) {
            waitFor();
        }
        return ended;
    }

    public void unlock(int rank) {
        if (window.named(rank) instanceof WindowTarget target) {
            epochs.checkLocked("unlock", rank);
            if (epochs.lockedAll) {
                throw Epochs.refusal("unlock", "the lock is from lockAll; call unlockAll");
            }
            completeThen(new WindowTarget[] {target}, () -> {
                release(target);
                epochs.locks--;
            });
        }
    }

    public void unlockAll() {
        if (!epochs.lockedAll) {
            throw Epochs.refusal("unlockAll", "lockAll was not called");
        }
        epochs.checkLocked("unlockAll", 0);
        completeThen(targets, () -> {
            Arrays.fill(epochs.grants, Epochs.Grant.NONE);
            epochs.lockedAll = false;
            if (lockingOfAll == Locking.NOW) {
                globalLock.release();
            }
        });
    }

    public void flushAll() {
        epochs.checkAnyLocked("flushAll");
        completeThen(targets, window::poll);
    }

    public void flushLocalAll() {
        epochs.checkAnyLocked("flushLocalAll");
        Arrays.asList(targets).forEach(WindowTarget::await);
        window.poll();
    }

    public void sync() {
        window.poll();
        VarHandle.fullFence();
    }

    public void lockAll(Locking when) {
        checkNoMemberDied();
        epochs.beginAccess("lockAll", false);
        epochs.lockedAll = true;
        window.poll();
        lockingOfAll = when;
        try {
            if (when == Locking.NOW) {
                globalLock.acquire(false);
            }
        } catch (MpiException e) {
            epochs.lockedAll = false;
            throw e;
        }
        Arrays.fill(epochs.grants, Epochs.Grant.SHARED_LOCK);
    }

    public void lock(String call, int rank, boolean exclusive, Locking when) {
        if (window.named(rank) instanceof WindowTarget target) {
            checkNoMemberDied();
            epochs.beginAccess(call, true);
            if (epochs.grants[rank] != Epochs.Grant.NONE) {
                throw Epochs.refusal(call, "this rank already holds a lock on rank " + rank);
            }
            epochs.locks++;
            epochs.grants[rank] = Epochs.Grant.CHANGING;
            window.poll();
            try {
                acquire(target, exclusive, when);
            } catch (MpiException e) {
                epochs.locks--;
                epochs.grants[rank] = Epochs.Grant.NONE;
                throw e;
            }
        }
    }

    public void flush(String call, int rank, boolean atTarget) {
        long effects = runtime.gate.enter("Window.flush");
        try {
            if (window.named(rank) instanceof WindowTarget target) {
                epochs.checkLocked(call, rank);
                if (target.address == Memory.NO_ADDRESS) {
                    if (atTarget) {
                        target.startFlush();
                    }
                    target.await();
                } else if (atTarget) {
                    VarHandle.fullFence();
                }
                window.poll();
                target.checkAlive();
            }
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }
    /** Frees the window on this rank. The request completes when all ranks have done so. */
    public PendingOperation end(String call) {
        if (runtime.engine.faults.communicators.ofCommunicator(comm.context.context()) == null) {
            epochs.checkAllEnded(call);
        } else {
            abandonEpochs();
        }
        closed = true;
        return parts.close();
    }

    /** No epoch can begin once a member is dead, since it may have held any lock. */
    private void checkNoMemberDied() {
        runtime.progress.checkFaults(comm.context);
    }

    /** An epoch that a death has cut short cannot be ended, but its accesses must not outlast the targets' memory. */
    private void abandonEpochs() {
        try {
            completeThen(targets, () -> {});
        } catch (MpiException e) {
            // Their outcome no longer matters.
        }
    }

    private Transfer[] posted(String call) {
        if (epochs.posted == null) {
            throw Epochs.refusal(call, "post was not called");
        }
        return epochs.posted;
    }

    private void acquire(WindowTarget target, boolean exclusive, Locking when) {
        target.locking = when;
        if (when == Locking.NOW) {
            target.lock(exclusive);
            if (exclusive) {
                keepOutLockAll(target);
            }
        }
        epochs.grants[target.rank] = exclusive ? Epochs.Grant.EXCLUSIVE_LOCK : Epochs.Grant.SHARED_LOCK;
    }

    /** Takes the global lock after the target's, so that a rank waiting for a target blocks no {@code lockAll}. */
    private void keepOutLockAll(WindowTarget locked) {
        try {
            globalLock.acquire(true);
        } catch (MpiException e) {
            if (!runtime.progress.engine.isStopped()) {
                locked.unlock(true);
            }
            throw e;
        }
    }

    private void release(WindowTarget target) {
        epochs.checkLocked("unlock", target.rank);
        boolean exclusive = epochs.grants[target.rank] == Epochs.Grant.EXCLUSIVE_LOCK;
        epochs.grants[target.rank] = Epochs.Grant.CHANGING;
        if (target.locking == Locking.NOW) {
            if (exclusive) {
                globalLock.release();
            }
            target.unlock(exclusive);
        }
        epochs.grants[target.rank] = Epochs.Grant.NONE;
    }

    /** A refused access or a dead target must not keep the epoch from ending, or other ranks would wait for ever. */
    private static void completeThen(WindowTarget[] ranks, Runnable ending) {
        MpiException refusal = null;
        for (WindowTarget target : ranks) {
            target.startFlush();
        }
        for (WindowTarget target : ranks) {
            try {
                target.await();
                target.checkAlive();
            } catch (MpiException e) {
                if (e.reason() != MpiException.Reason.PROCESS_FAILED
                        && e.reason() != MpiException.Reason.RANGE
                        && e.reason() != MpiException.Reason.BUFFER) {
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
