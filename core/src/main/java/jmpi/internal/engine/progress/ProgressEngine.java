package jmpi.internal.engine.progress;

import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.fault.FailureNotices;
import jmpi.internal.engine.operation.CompletionQueue;
import jmpi.internal.engine.operation.CompoundOperation;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import jmpi.internal.engine.profile.CallProfiler;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.ForeignProgress;
import org.jspecify.annotations.Nullable;

/**
 * Polls the transports and waits for operations. The caller is the only thread, or holds the lock of
 * {@link EngineLock}.
 */
public final class ProgressEngine {
    /** How long a failed call waits for a peer to let go of its buffer. */
    private static final long MAX_DRAIN_NS = 10_000_000_000L;

    private static final int PAUSES_PER_CLOCK_READ = 16;

    /** A spinning wait reads the clock, and looks for faults and other threads, only once in this many turns. */
    private static final int SPINS_PER_PAUSE = 64;

    /** Spins between fault checks. Packets from other ranks reset the idle count, so a wait may never pause. */
    private static final int SPINS_PER_CHECK = 2048;

    @SuppressWarnings("ArrayRecordComponent")
    private record Probe(long context, int tag, int @Nullable [] candidates) implements WaitTarget {}

    /** Thrown if a peer can still reach a failed call's buffer. Not being an {@code MpiException}, it ends the job. */
    private static final class StuckTransferException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StuckTransferException(String peer, Throwable cause) {
            super(
                    "a call failed while " + peer + " could still reach its buffer, and that rank does not answer",
                    cause);
        }
    }

    public final MessageEngine engine;

    private final FailureNotices notices;
    private final boolean hasOwnCore;
    private final int spins;
    private final ProcessTable processes;

    private final IdleStrategy idleStrategy;

    private final FailureDetector failureDetector;

    private long lastCheckedNs = System.nanoTime();

    private int pauses;
    private int allSpins;

    /** Null if there is only one thread, which then pays nothing for the others. */
    private final @Nullable EngineLock threads;

    private final CompletionQueue completions;

    public ProgressEngine(
            Transports transports,
            MessageEngine engine,
            StallListener stallListener,
            ThreadMode threadMode,
            FatalErrorHandler fatal) {
        SpinLimits spinLimits = SpinLimits.of(transports.processes().hasOwnCore());
        this.processes = transports.processes();
        this.engine = engine;
        this.notices = engine.faults.notices;
        this.completions = engine.completions;
        this.hasOwnCore = spinLimits.hasOwnCore();
        this.spins = threadMode.needsLock() ? Math.min(SPINS_PER_PAUSE, spinLimits.spins()) : spinLimits.spins();
        this.failureDetector = new FailureDetector(
                transports.transport(), processes, engine.faults, engine.monitor, threadMode.concurrentCallers());
        StallProbe stallProbe = new StallProbe(stallListener, engine, processes);
        this.idleStrategy = new IdleStrategy(failureDetector, spinLimits, stallProbe);
        this.threads = threadMode.needsLock()
                ? new EngineLock(engine, transports, failureDetector, spinLimits, stallProbe, fatal)
                : null;
    }

    public @Nullable EngineLock threads() {
        return threads;
    }

    /**
     * Runs an action in a later turn of progress, once the operation is done. An operation can have only one action,
     * which must not block.
     */
    public void whenDone(PendingOperation operation, Runnable action) {
        completions.whenDone(operation, action);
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
        if (notices.whyFailed(peer) instanceof String why) {
            throw processes.unreachable(peer, why);
        }
    }

    /** For a loop that spins on shared memory, perhaps inside a callback: throws if a death may keep it from ending. */
    public void checkWhileSpinning(WaitTarget awaited) {
        processes.checkNotAborted();
        notices.findDeaths();
        engine.poll();
        checkFaults(awaited);
    }

    /** Throws if a death or a revocation that is already known keeps a wait from going on. */
    public void checkFaults(WaitTarget awaited) {
        if (engine.faults.faultOf(awaited) instanceof MpiException fault) {
            throw fault;
        }
    }

    public boolean hasFailed(int peer) {
        return notices.whyFailed(peer) != null;
    }

    public void await(PendingOperation operation) {
        for (int idle = 0; !operation.done || (operation.partner != null && !operation.partner.done); ) {
            if (engine.progress()) {
                idle = threads == null ? 0 : threads.afterProgress();
            } else if (idle < spins && (idle + 1) % SPINS_PER_PAUSE != 0) {
                Thread.onSpinWait();
                idle++;
                if (++allSpins % SPINS_PER_CHECK == 0) {
                    checkBetweenPackets(operation.pending());
                }
            } else {
                idle = pause(idle, operation, Long.MAX_VALUE);
            }
        }
        if (engine.profiler != null) {
            engine.profiler.onWaitEnd(operation.peer());
        }
    }

    /** Waits for an operation, and throws its failure. */
    public void awaitSuccess(PendingOperation operation) {
        await(operation);
        operation.throwIfFailed();
    }

    /** Tells whether an operation is done, and throws now and then if it can never be. */
    public boolean test(PendingOperation operation) {
        if (!operation.isDone()) {
            checkReachablePeriodically(operation);
        }
        return operation.isDone();
    }

    /** Waits at most this long for an operation, and throws as {@link #checkReachablePeriodically} does. */
    public void await(PendingOperation operation, long timeoutNs) {
        long startNs = System.nanoTime();
        long leftNs = timeoutNs;
        do {
            awaitAtMost(operation, Math.min(leftNs, FailureNotices.CHECK_PERIOD_NS));
            if (operation.isDone()) {
                return;
            }
            checkReachablePeriodically(operation);
            leftNs = timeoutNs == 0 ? 0 : timeoutNs - (System.nanoTime() - startNs);
        } while (leftNs > 0);
    }

    /**
     * Throws if an operation waits for a rank that will never complete it. A wildcard throws only after a death, since
     * this rank may yet send to itself. Checking a peer is slow, so most calls skip that check.
     */
    public void checkReachablePeriodically(PendingOperation operation) {
        PendingOperation pending = operation.pending();
        checkFaults(pending);
        long now = System.nanoTime();
        pending.lastCheckedNs = pending.lastCheckedNs == 0 ? now : pending.lastCheckedNs;
        if (now - pending.lastCheckedNs < FailureNotices.CHECK_PERIOD_NS
                && now - lastCheckedNs < FailureNotices.CHECK_PERIOD_NS) {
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

    /** Checks now whether an operation can still complete, and throws if it cannot. */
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
            idle = engine.progress() ? afterProgress() : pause(idle, operation, leftNs);
        }
    }

    /**
     * One turn of a wait for {@code peer}. The caller starts {@code idle} at 0, and looks at its condition between
     * turns.
     */
    public int progressOrPause(int idle, int peer, WaitTarget awaited) {
        if (engine.progress()) {
            return afterProgress();
        }
        if (idle < spins && (idle + 1) % SPINS_PER_PAUSE != 0) {
            Thread.onSpinWait();
            if (++allSpins % SPINS_PER_CHECK == 0) {
                checkBetweenPackets(awaited);
            }
            return idle + 1;
        }
        return pause(idle, peer, awaited, null, Long.MAX_VALUE);
    }

    /** Returns the message that a receive would match now. */
    public @Nullable UnexpectedMessage findMessage(Context context, int source, int tag) {
        progressOnce();
        return engine.probe(context, source, tag);
    }

    public UnexpectedMessage awaitMessage(Context context, int source, int tag) {
        Probe probe = null;
        for (int idle = 0; ; ) {
            if (engine.probe(context, source, tag) instanceof UnexpectedMessage message) {
                return message;
            }
            probe = probe == null ? new Probe(context.id, tag, source == Ranks.ANY ? context.peers() : null) : probe;
            idle = progressOrPause(idle, engine.awaitedPeer(context, source), probe);
        }
    }

    /** Cancels and drains a blocking call's transfer, or pair of them. */
    public void abandon(Transfer transfer, Throwable cause) {
        PendingOperation partner = transfer.partner;
        transfer.partner = null;
        engine.startCancel(transfer);
        if (partner instanceof Transfer send) {
            abandon(send, cause);
        }
        drain(transfer, cause);
    }

    /**
     * Waits until no peer can touch a cancelled transfer's buffer, which the program is about to get back.
     *
     * <p>If the peer makes no jmpi call for long, the job fails, unless the call failed by a death or a revocation.
     */
    public void drain(Transfer transfer, Throwable cause) {
        long startNs = System.nanoTime();
        while (!transfer.done && !engine.isStopped() && !hasFailed(transfer.peer())) {
            if (System.nanoTime() - startNs > MAX_DRAIN_NS && !CommunicatorFaults.isFault(cause)) {
                throw new StuckTransferException(processes.nameOf(transfer.peer()), cause);
            }
            long movedBefore = transfer.movedBytes();
            awaitAtMost(transfer, FailureNotices.CHECK_PERIOD_NS);
            startNs = transfer.movedBytes() == movedBefore ? startNs : System.nanoTime();
        }
    }

    /** Makes progress without waiting. If nothing moved, it yields when another thread may need the core or lock. */
    public void progressOnce() {
        notices.findDeaths();
        int packets = 0;
        while (packets < MessageEngine.MAX_POLLS_PER_CALL && engine.progress()) {
            packets++;
        }
        if (packets == 0) {
            var _ = ForeignProgress.poll();
        }
        if (packets == 0 && threads != null) {
            threads.afterEmptyPoll();
        } else if (packets == 0 && !hasOwnCore) {
            Yielder.letOthersRun();
        }
    }

    private void checkBetweenPackets(WaitTarget awaited) {
        try {
            processes.checkNotAborted();
            checkFaults(awaited);
            notices.findDeaths();
        } catch (MpiException fault) {
            throw giveUp(awaited, fault);
        } catch (Throwable e) {
            engine.effects++;
            throw e;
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
            if (FlightRecorder.isInitialized()) {
                // Turn off the fast path of later calls, because it records no flight recorder events.
                processes.usualCaller.thread = null;
            }
            processes.checkNotAborted();
            checkFaults(awaited);
            notices.onWaitFor(peer);
            CallProfiler timer = engine.profiler;
            if (timer != null) {
                timer.beforePause(idle == (hasOwnCore ? SPINS_PER_PAUSE - 1 : 0), peer, awaited.isUsersReceive());
            }
            // Look for deaths here too, since other ranks' packets may keep the wait from ever sleeping.
            if (hasOwnCore || ++pauses % PAUSES_PER_CLOCK_READ == 0) {
                notices.findDeaths();
            }
            int next = threads == null
                    ? idleStrategy.pause(idle, peer, awaited, engine.hasWork(), maxSleepNs)
                    : threads.pause(idle, peer, awaited, only, maxSleepNs);
            if (timer != null) {
                timer.afterPause();
            }
            return next;
        } catch (MpiException unreachable) {
            throw giveUp(awaited, unreachable);
        } catch (Throwable e) {
            engine.effects++;
            throw e;
        }
    }

    private MpiException giveUp(WaitTarget awaited, MpiException unreachable) {
        if (awaited instanceof CompoundOperation task && !task.isDone() && !engine.isStopped()) {
            task.onUnreachable(unreachable);
        }
        return unreachable;
    }
}
