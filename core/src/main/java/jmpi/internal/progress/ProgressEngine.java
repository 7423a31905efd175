package jmpi.internal.progress;

import jmpi.MpiException;
import jmpi.internal.errors.FatalErrorHandler;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.process.Ranks;
import jmpi.internal.profile.CallProfiler;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * Polls the transports and waits for operations. The caller is the only thread, or holds the lock of
 * {@link EngineLock}.
 */
public final class ProgressEngine {
    /** The protocols that progress drives. */
    public interface Protocols {
        /** Takes what has arrived and sends what has room, and tells whether there was any. */
        boolean poll();

        /** Tells whether packets wait for room in a transport. */
        boolean hasBacklog();

        /** Returns what a long wait for a living peer should throw, or null while it can complete. */
        @Nullable
        MpiException checkLivingPeer(int peer, WaitTarget awaited);

        /** Looks for peers that have died, if nobody reports those and it is time to. The next poll acts on them. */
        void findDeaths();

        /** Hears that a call can do nothing until a peer, or any, answers. */
        void onWaitFor(int peer);

        /** Returns how long a rank may sleep before it has to look at its peers again. */
        long checkPeriodNs();

        /** Returns why a peer will never answer again, or null. It may ask the transport, which is slow. */
        @Nullable
        String whyFailed(int peer);

        /** Tells whether this rank would outlive a peer's death, and so has to tell that from an exit. */
        boolean mayProveDead(int peer);

        /** Returns what a wait must throw for a known death or revocation that does not end it by itself, or null. */
        @Nullable
        MpiException faultOf(WaitTarget awaited);

        /** Returns the death or revocation after which no message of a context will be received, or null. */
        @Nullable
        MpiException faultOfContext(long context);

        /** Tells whether something other than a peer, such as the disk, will yet move this rank. */
        boolean hasUnfinishedWork();

        BlockedWait describe(int peer, WaitTarget awaited, long blockedNs);
    }

    /** A call that must not block takes at most this many packets, or a flood would hold it for ever. */
    public static final int MAX_PACKETS_PER_CALL = 1024;

    private static final int PAUSES_PER_CLOCK_READ = 16;

    /** A profile counts a wait only after these, since reading the clock would lengthen a short one. */
    private static final int UNTIMED_SPINS = 15;

    /**
     * Counts what calls have done that cannot be taken back, so that one which throws is known to have done nothing, or
     * something. A turn of progress counts only while it runs. It is a field because a full stack allows no call.
     */
    public long effects;

    /** Null unless the job is profiled. */
    public @Nullable CallProfiler profiler;

    private final boolean hasOwnCore;
    private final ProcessTable processes;

    private final IdleStrategy idleStrategy;

    private final FailureDetector failureDetector;

    private long lastCheckedNs = System.nanoTime();

    private int pauses;

    /** Null if there is only one thread, which then pays nothing for the others. */
    private final @Nullable EngineLock threads;

    private final Protocols protocols;
    private final CompletionQueue completions;

    public ProgressEngine(
            Transports transports,
            Protocols protocols,
            CompletionQueue completions,
            StallListener stallListener,
            ThreadMode threadMode,
            FatalErrorHandler fatal) {
        SpinLimits spinLimits = SpinLimits.of(transports.processes().hasOwnCore());
        this.processes = transports.processes();
        this.protocols = protocols;

        this.completions = completions;
        this.hasOwnCore = spinLimits.hasOwnCore();
        this.failureDetector = new FailureDetector(
                transports.transport(), transports.processes(), protocols, threadMode.concurrentCallers());
        StallProbe stallProbe = new StallProbe(stallListener, protocols);
        this.idleStrategy = new IdleStrategy(failureDetector, spinLimits, stallProbe);
        this.threads = threadMode.needsLock()
                ? new EngineLock(this, transports, failureDetector, spinLimits, stallProbe, fatal)
                : null;
    }

    public @Nullable EngineLock threads() {
        return threads;
    }

    /**
     * Runs an action in a later turn of progress, once the operation is done. There can be one, and it must not wait.
     */
    public void whenDone(PendingOperation operation, Runnable action) {
        PendingOperation pending = operation.pending();
        if (operation.isDone()) {
            completions.add(action);
        } else if (operation.hasLaterPart()) {
            pending.onComplete = () -> whenDone(operation, action);
        } else {
            pending.onComplete = action;
        }
    }

    /** Runs an action in a later turn of progress. */
    public void later(Runnable action) {
        completions.add(action);
    }

    public void finish(PendingOperation task) {
        completions.complete(task);
    }

    /** Throws if a peer will never answer again. */
    public void checkAlive(int peer) {
        if (protocols.whyFailed(peer) instanceof String why) {
            throw FailureDetector.unreachable(processes, peer, why);
        }
    }

    /** For a loop that spins on shared memory, perhaps inside a callback: throws if a death may keep it from ending. */
    public void checkWhileSpinning(WaitTarget awaited) {
        processes.checkNotAborted();
        protocols.findDeaths();
        poll();
        checkFaults(awaited);
    }

    /** Throws if a death or a revocation that is already known keeps a wait from going on. */
    public void checkFaults(WaitTarget awaited) {
        if (protocols.faultOf(awaited) instanceof MpiException fault) {
            throw fault;
        }
    }

    public boolean hasFailed(int peer) {
        return protocols.whyFailed(peer) != null;
    }

    public void await(PendingOperation operation) {
        for (int idle = 0; !operation.isDone(); ) {
            idle = progress() ? afterProgress() : pause(idle, operation, Long.MAX_VALUE);
        }
        if (profiler != null) {
            profiler.onWaitEnd(operation.peer());
        }
    }

    /** Throws as {@link #checkReachablePeriodically} does. */
    public void await(PendingOperation operation, long timeoutNs) {
        long startNs = System.nanoTime();
        long leftNs = timeoutNs;
        do {
            awaitAtMost(operation, Math.min(leftNs, FailureDetector.CHECK_PERIOD_NS));
            if (operation.isDone()) {
                return;
            }
            checkReachablePeriodically(operation);
            leftNs = timeoutNs == 0 ? 0 : timeoutNs - (System.nanoTime() - startNs);
        } while (leftNs > 0);
    }

    /**
     * Throws if an operation names a rank that will never complete it. A wildcard is spared unless a rank has died,
     * since this rank may yet send to itself. Asking is slow, so most calls do nothing.
     */
    public void checkReachablePeriodically(PendingOperation operation) {
        PendingOperation pending = operation.pending();
        checkFaults(pending);
        long now = System.nanoTime();
        pending.lastCheckedNs = pending.lastCheckedNs == 0 ? now : pending.lastCheckedNs;
        if (now - pending.lastCheckedNs < FailureDetector.CHECK_PERIOD_NS
                && now - lastCheckedNs < FailureDetector.CHECK_PERIOD_NS) {
            return;
        }
        pending.lastCheckedNs = now;
        lastCheckedNs = now;
        int peer = pending.peer();
        boolean isSpared = peer == Ranks.ANY || peer == processes.self() || pending.candidates() != null;
        if (!isSpared) {
            checkReachable(pending);
        }
    }

    /** Throws at once what a wait for an operation would throw when it next asks whether it can ever end. */
    public void checkReachable(PendingOperation pending) {
        int peer = pending.peer();
        if (failureDetector.whyUnreachable(peer, pending) instanceof MpiException unreachable) {
            // What the peer sent last may have come meanwhile.
            progressOnce();
            if (!pending.isDone() && pending.peer() == peer) {
                throw giveUp(pending, unreachable);
            }
        }
    }

    public void awaitAtMost(PendingOperation operation, long timeoutNs) {
        long startNs = System.nanoTime();
        progressOnce();
        for (int idle = 0; !operation.isDone(); ) {
            long leftNs = timeoutNs - (System.nanoTime() - startNs);
            if (leftNs <= 0) {
                return;
            }
            idle = progress() ? afterProgress() : pause(idle, operation, leftNs);
        }
    }

    /**
     * One turn of a wait for {@code peer}. The caller starts {@code idle} at 0, and looks at its condition between
     * turns.
     */
    public int progressOrPause(int idle, int peer, WaitTarget awaited) {
        if (progress()) {
            return afterProgress();
        }
        return pause(idle, peer, awaited, null, Long.MAX_VALUE);
    }

    /** Does what can be done without waiting. A program that polls in vain gives way to whoever needs its core. */
    public void progressOnce() {
        protocols.findDeaths();
        int packets = 0;
        while (packets < MAX_PACKETS_PER_CALL && progress()) {
            packets++;
        }
        if (packets == 0 && threads != null) {
            threads.afterEmptyPoll();
        } else if (packets == 0 && !hasOwnCore) {
            Yielder.letOthersRun();
        }
    }

    boolean progress() {
        long effectsBefore = effects++;
        boolean moved = poll();
        if (completions.areDue()) {
            completions.run();
            noteProgress();
            moved = true;
        }
        effects = effectsBefore;
        return moved;
    }

    /** Tells whether there is something to do that no packet will announce. */
    boolean hasWork() {
        return protocols.hasBacklog() || completions.areDue();
    }

    /** As {@link #progress}, but runs no completion callback, and so is safe inside one. */
    public boolean poll() {
        boolean moved = protocols.poll();
        if (moved) {
            noteProgress();
        }
        return moved;
    }

    /**
     * Another thread can close the runtime under a call that waits, or the job can be aborted. The call must then leave
     * the transport alone.
     */
    public boolean isStopped() {
        return (threads != null && threads.isStopped()) || processes.isAborted();
    }

    public void noteProgress() {
        if (threads != null) {
            threads.onProgress();
        }
    }

    private int afterProgress() {
        return threads == null ? 0 : threads.afterProgress();
    }

    private int pause(int idle, PendingOperation operation, long maxSleepNs) {
        PendingOperation pending = operation.pending();
        return pause(idle, pending.peer(), pending, pending, maxSleepNs);
    }

    private int pause(int idle, int peer, WaitTarget awaited, @Nullable PendingOperation only, long maxSleepNs) {
        try {
            processes.checkNotAborted();
            checkFaults(awaited);
            protocols.onWaitFor(peer);
            int untimed = hasOwnCore && threads == null ? UNTIMED_SPINS : 0;
            CallProfiler timer = idle >= untimed ? profiler : null;
            if (timer != null) {
                timer.beforePause(idle == untimed, peer, awaited.isUsersReceive());
            }
            // Other ranks' packets may keep the wait from ever sleeping long enough for its own check.
            if (++pauses % PAUSES_PER_CLOCK_READ == 0) {
                protocols.findDeaths();
            }
            int next = threads == null
                    ? idleStrategy.pause(idle, peer, awaited, protocols.hasBacklog(), maxSleepNs)
                    : threads.pause(idle, peer, awaited, only, maxSleepNs);
            if (timer != null) {
                timer.afterPause();
            }
            return next;
        } catch (MpiException unreachable) {
            throw giveUp(awaited, unreachable);
        } catch (Throwable e) {
            effects++;
            throw e;
        }
    }

    private MpiException giveUp(WaitTarget awaited, MpiException unreachable) {
        if (awaited instanceof CompoundOperation task && !task.isDone() && !isStopped()) {
            task.onUnreachable(unreachable);
        }
        return unreachable;
    }
}
