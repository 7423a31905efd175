package jmpi.internal.startup.runtime;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferChecks;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.base.memory.UserAllocator;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.internal.coll.select.Selector;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.progress.DetachedSends;
import jmpi.internal.engine.progress.EngineLock;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.engine.progress.StallListener;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.engine.trace.Trace;
import jmpi.internal.startup.pmi.JobAbort;
import jmpi.internal.startup.pmi.Supervisor;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.ShutdownTask;
import org.jspecify.annotations.Nullable;

/**
 * One rank's runtime, from joining its job to leaving it. Several can live in one JVM, and closing one releases all
 * that it took.
 */
public final class RankRuntime {
    public final CallGate gate;

    public final Transports transports;

    public final MessageEngine engine;

    public final ProgressEngine progress;
    public final Reducer reducer;
    public final BufferChecks buffers;

    public final CollectiveEngine collectives;

    public final UserAllocator allocator;

    public final DetachedSends detachedSends;

    public final Trace trace;

    public final ScalarBuffer.Pool scalars;

    public final int rank;

    public final Supervisor launcher;
    public final Settings settings;

    private final ProcessTable processes;
    private final FatalErrorHandler jobAbort;

    private final @Nullable EngineLock threads;

    public RankRuntime(
            Supervisor launcher,
            Transports transports,
            StallListener stallListener,
            Settings settings,
            ThreadMode threadMode) {
        this.launcher = launcher;
        this.processes = transports.processes();

        this.jobAbort = launcher.isLaunched() ? new JobAbort(launcher) : new GuestAbort(launcher, processes);
        this.settings = settings;

        this.transports = transports;

        ErrorRule errors = new ErrorRule();
        this.reducer = new Reducer(transports.arena(), errors, processes.usualCaller);
        this.scalars = new ScalarBuffer.Pool(transports.arena());

        this.rank = launcher.rank();

        this.engine = new MessageEngine(launcher, transports, threadMode.concurrentCallers());
        this.progress = new ProgressEngine(transports, engine, stallListener, threadMode, jobAbort);
        this.threads = progress.threads();
        this.gate = new CallGate(progress, transports, threadMode, reducer, errors, jobAbort);

        this.trace = new Trace(rank, engine.ids());
        this.buffers = new BufferChecks(transports.host().heap(), threads != null);
        Selector selector =
                Selector.SUBSTITUTE.orElse(new SelectionTable(settings.algorithms(), settings.tunedChoices()));
        this.collectives =
                new CollectiveEngine(progress, reducer, errors, transports, selector, settings.checksCollectives());
        this.allocator = new UserAllocator(transports.host().heap());
        this.detachedSends = new DetachedSends(
                progress, transports.host().heap(), transports.processes(), settings.isMpj() ? threads : null);
        launcher.onDeath(engine.faults.notices);
        if (threads != null && threadMode.progressThread()) {
            threads.enter();
            threads.startProgress();
            threads.leave();
        }
    }

    /** Frees closed buffers now, if this thread may. */
    public void reclaim() {
        gate.lock();
        try {
            if (gate.mayChangeState()) {
                allocator.reclaim();
            }
        } finally {
            gate.unlock();
        }
    }

    /** Advances transfers, if this thread may. */
    void progressIfAllowed() {
        gate.lock();
        long effects = engine.effects;
        try {
            if (gate.mayChangeState() && !engine.isStopped()) {
                progress.progressOnce();
            }
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            gate.unlock();
        }
    }

    /** Any thread may call it. Under a launcher it ends the process, and otherwise it throws. */
    public void abort(int status, String cause) {
        if (!(jobAbort instanceof GuestAbort guest)) {
            launcher.abort(status >= 1 && status <= 255 ? status : 1, cause);
            return;
        }
        MpiException aborted = guest.abort(cause, null);
        gate.lock();
        try {
            gate.announceAbort();
        } finally {
            gate.unlock();
        }
        throw aborted;
    }

    /** Closes the rank, in the background if buffered sends are pending. The caller has entered the gate. */
    public void close() {
        if (gate.isClosed()) {
            return;
        }
        gate.close();
        OpenRuntimes.remove(this);
        NativeMpiChoice.refuseSingleton(launcher);
        if (threads != null) {
            threads.failWaiters();
        }
        if (detachedSends.isEmpty() || processes.isAborted()) {
            leaveJob();
        } else {
            engine.rejectRendezvous();
            if (launcher.isWholeJobHere()) {
                Thread.ofPlatform().name("jmpi-close").daemon().start(this::finishClosing);
            } else {
                ShutdownTask.begin(this::finishClosing);
            }
        }
    }

    private void finishClosing() {
        gate.lock();
        try {
            if (threads != null) {
                threads.takeOverClosing();
            }
            try {
                flushAtExit();
            } catch (MpiException e) {
                reportAtClose(e);
            }
            leaveJob();
        } catch (MpiException e) {
            reportAtClose(e);
        } catch (Throwable e) {
            jobAbort.onFatal(e);
        } finally {
            gate.unlock();
        }
    }

    private void reportAtClose(MpiException failure) {
        if (!processes.isAborted()) {
            launcher.abort(1, "cannot finish closing: " + failure.getMessage());
        }
    }

    /** Waits for the buffered sends. In MPJ mode failed ones are dropped, as MPJ Express allows unreceived sends. */
    private void flushAtExit() {
        while (!detachedSends.isEmpty()) {
            try {
                detachedSends.flush();
            } catch (MpiException e) {
                if (CommunicatorFaults.isFault(e)) {
                    continue;
                }
                if (!settings.isMpj() || processes.isAborted()) {
                    throw e;
                }
                System.err.println("jmpi: rank " + launcher.rank() + " drops a message: " + e.getMessage());
            }
        }
    }

    private void leaveJob() {
        if (threads != null) {
            threads.stopProgress();
        }
        if (settings.printsStatistics()) {
            System.err.println(
                    "jmpi: rank " + rank + " " + Counters.describe(transports.transports(), transports.readCounters()));
        }
        for (MemorySegment.Scope buffer : allocator.liveScopes()) {
            transports.resources().keepMappedWhileReachable(buffer);
        }
        engine.faults.events.close();
        transports.close();
        releaseAfterLastCall();
        try {
            launcher.finish();
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot leave the job: " + e.getMessage(), e);
        }
    }

    /** Releases the rank's resources once no call is under way, since such a call may touch them as it fails. */
    private void releaseAfterLastCall() {
        if (threads != null) {
            threads.afterLastLeave(transports.resources());
        } else if (gate.isInCallback()) {
            transports.resources().releaseWhenUnreachable(gate);
        } else {
            transports.resources().close();
        }
    }

    /** Tells whether a launcher started the process, which then belongs to this one job for good. */
    public boolean isLaunched() {
        return launcher.isLaunched();
    }
}
