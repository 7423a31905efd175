package jmpi.internal.runtime;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.coll.exec.CollectiveEngine;
import jmpi.internal.coll.select.SelectionTable;
import jmpi.internal.coll.select.Selector;
import jmpi.internal.datatype.BufferChecks;
import jmpi.internal.diagnosis.Trace;
import jmpi.internal.errors.ErrorRule;
import jmpi.internal.errors.FatalErrorHandler;
import jmpi.internal.fault.CommunicatorFaults;
import jmpi.internal.memory.UserAllocator;
import jmpi.internal.p2p.MessageEngine;
import jmpi.internal.pmi.JobAbort;
import jmpi.internal.pmi.Supervisor;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.process.UsualCaller;
import jmpi.internal.profile.CallProfiler;
import jmpi.internal.progress.DetachedSends;
import jmpi.internal.progress.EngineLock;
import jmpi.internal.progress.ProgressEngine;
import jmpi.internal.progress.StallListener;
import jmpi.internal.progress.ThreadMode;
import jmpi.internal.reduce.Reducer;
import jmpi.internal.settings.Settings;
import jmpi.internal.spi.CrossMemory;
import jmpi.internal.spi.ShutdownTask;
import jmpi.internal.stats.Counters;
import jmpi.internal.transport.Transports;
import org.jspecify.annotations.Nullable;

/**
 * One rank's runtime, from joining its job to leaving it. Several can live in one JVM, and closing one releases all
 * that it took.
 */
public final class RankRuntime {
    public final Transports transports;

    public final MessageEngine engine;

    public final ProgressEngine progress;
    public final Reducer reducer;
    public final BufferChecks buffers;

    public final CollectiveEngine collectives;

    public final UserAllocator allocator;

    public final DetachedSends detachedSends;

    public final Trace trace;
    public final Thread owner = Thread.currentThread();

    public final int rank;

    public final int size;

    /** Whether a thread of jmpi's own may wait for a request while the program goes on. */
    public final boolean allowsFutures;

    /** Whether MPJ Express's rules hold, such as negative tags. */
    public final boolean isMpj;

    /** Whether one thread makes all calls and progress, so that what a finished call held can be reused. */
    public final boolean isSingleThreaded;

    public final Supervisor launcher;
    public final Settings settings;

    private final ProcessTable processes;
    private final FatalErrorHandler jobAbort;

    private final boolean printsStatistics;
    private final boolean allowsAnyCaller;

    private final @Nullable EngineLock threads;

    private final ArrayDeque<ScalarBuffer> scalarBuffers = new ArrayDeque<>();

    public final UsualCaller usualCaller;

    private boolean closed;

    /** How many of the program's callbacks are running, each inside a call that goes on afterwards. */
    private int callbacks;

    /** What cut a change to this rank's state short. Nothing can be trusted afterwards. */
    private @Nullable Throwable fatal;

    private final ErrorRule errors = new ErrorRule();

    public RankRuntime(
            Supervisor launcher,
            Transports transports,
            StallListener stallListener,
            Settings settings,
            ThreadMode threadMode) {
        this.launcher = launcher;
        this.processes = transports.processes();
        this.usualCaller = processes.usualCaller;
        this.jobAbort = launcher.isLaunched() ? new JobAbort(launcher) : new GuestAbort(launcher, processes);
        this.settings = settings;
        this.isMpj = settings.isMpj();
        this.transports = transports;
        this.allowsAnyCaller = threadMode.anyCaller();
        this.reducer = new Reducer(transports.arena(), errors, usualCaller);
        scalarBuffers.add(new ScalarBuffer(transports.arena()));
        this.allowsFutures = threadMode.concurrentCallers() || threadMode.progressThread();
        this.printsStatistics = settings.printsStatistics();
        this.rank = launcher.rank();
        this.size = launcher.size();
        this.engine = new MessageEngine(launcher, transports, threadMode.concurrentCallers());
        this.progress = new ProgressEngine(transports, engine, stallListener, threadMode, jobAbort);
        this.threads = progress.threads();
        this.isSingleThreaded = threads == null;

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

    /**
     * Starts a call of the program's, which must end with {@link #leave} unless this throws.
     *
     * @param key names the call, as {@link CallProfiler#begin} takes it
     * @return the count of effects so far, for {@link #onThrow}
     */
    @SuppressWarnings("ReferenceEquality")
    public long enter(Object key) {
        if (Thread.currentThread() != usualCaller.thread) {
            enterUnusually(key);
        }
        return engine.effects;
    }

    /** Has every call from here on timed. */
    public void startProfiling(CallProfiler profiler) {
        usualCaller.thread = null;
        engine.profiler = profiler;
    }

    private void enterUnusually(Object key) {
        if (threads != null) {
            enter(threads);
        } else if (closed || !owner.equals(Thread.currentThread()) || reducer.isInUserCode) {
            throw unusable(mayCall());
        }
        if (fatal != null || processes.isAborted()) {
            refuseAsEnded();
        }
        if (engine.profiler != null) {
            engine.profiler.begin(key);
        } else if (threads == null && !FlightRecorder.isInitialized()) {
            usualCaller.thread = owner;
            // An abort may have cleared it just before.
            if (processes.isAborted()) {
                usualCaller.thread = null;
            }
        }
    }

    /** Fails the job if {@link CallGuard}'s rule asks for that. */
    void onThrow(Throwable thrown, long effectsAtEntry) {
        if (engine.effects != effectsAtEntry && fatal == null) {
            // Noted before any call, for which the stack may have no room. The next call then fails the job.
            fatal = thrown;
            usualCaller.thread = null;
            if (!errors.isSurvivable(thrown)) {
                jobAbort.onFatal(thrown);
            }
            fatal = null;
        }
        announceAbort();
    }

    /** Runs a callback, whose failure cuts nothing of jmpi's short. */
    public void runUserCode(Runnable code) {
        callbacks++;
        try {
            code.run();
        } catch (Throwable e) {
            noteThrownByUser(e);
            throw e;
        } finally {
            callbacks--;
        }
    }

    public void noteThrownByUser(Throwable thrown) {
        errors.onThrownByUser(thrown);
    }

    /** Starts work that checks for itself whether the runtime is open. It must end with {@link #unlock}. */
    public void lock() {
        if (threads != null) {
            threads.enter();
        }
    }

    public void leave() {
        if (threads != null || engine.profiler != null) {
            leaveUnusually();
        }
    }

    private void leaveUnusually() {
        try {
            if (engine.profiler != null) {
                engine.profiler.end();
            }
        } finally {
            unlock();
        }
    }

    public void unlock() {
        if (threads != null) {
            threads.leave();
        }
    }

    /** Runs what a {@code close} has to do, which is nothing once the runtime is closed or the job aborted. */
    public void ifOpen(Runnable action) {
        lock();
        try {
            if (!closed && !hasEnded()) {
                if (!mayCall() || reducer.isInUserCode) {
                    throw unusable(mayCall());
                }
                runAsCall(action);
            }
        } finally {
            unlock();
        }
    }

    /** Frees closed buffers now, if this thread may. */
    public void reclaim() {
        lock();
        try {
            if ((threads != null || mayCall()) && !closed && !reducer.isInUserCode) {
                allocator.reclaim();
            }
        } finally {
            unlock();
        }
    }

    public ScalarBuffer takeScalarBuffer() {
        return threads == null
                ? scalarBuffers.getFirst()
                : scalarBuffers.isEmpty() ? new ScalarBuffer(transports.arena()) : scalarBuffers.removeLast();
    }

    public void recycle(ScalarBuffer scalar) {
        if (threads != null) {
            scalarBuffers.addLast(scalar);
        }
    }

    /** Any thread may call it. Under a launcher it ends the process, and otherwise it throws. */
    public void abort(int status, String cause) {
        if (!(jobAbort instanceof GuestAbort guest)) {
            launcher.abort(status >= 1 && status <= 255 ? status : 1, cause);
            return;
        }
        MpiException aborted = guest.abort(cause, null);
        lock();
        try {
            announceAbort();
        } finally {
            unlock();
        }
        throw aborted;
    }

    /** As {@link #ifOpen}, for closing the runtime of a job that has been aborted. */
    public void ifAborted(Runnable action) {
        lock();
        try {
            if (!closed && hasEnded()) {
                if (!mayCall() || reducer.isInUserCode) {
                    throw unusable(mayCall());
                }
                action.run();
            }
        } finally {
            unlock();
        }
    }

    /** The caller has entered. */
    public void close() {
        if (closed) {
            return;
        }
        announceAbort();
        closed = true;
        usualCaller.thread = null;
        withdrawSendBuffers();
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

    private void runAsCall(Runnable closing) {
        long effects = engine.effects;
        CallProfiler profiler = engine.profiler;
        if (profiler != null) {
            profiler.begin("close");
        }
        try {
            closing.run();
        } catch (Throwable e) {
            onThrow(e, effects);
            throw e;
        } finally {
            if (profiler != null) {
                profiler.end();
            }
        }
    }

    private void finishClosing() {
        lock();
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
            unlock();
        }
    }

    private void reportAtClose(MpiException failure) {
        if (!processes.isAborted()) {
            launcher.abort(1, "cannot finish closing: " + failure.getMessage());
        }
    }

    private boolean hasEnded() {
        if (fatal != null) {
            jobAbort.onFatal(fatal);
        }
        return processes.isAborted();
    }

    private void refuseAsEnded() {
        try {
            if (hasEnded()) {
                announceAbort();
                processes.checkNotAborted();
            }
        } catch (Throwable e) {
            unlock();
            throw e;
        }
    }

    /** The caller holds the lock, if there is one. */
    private void announceAbort() {
        if (jobAbort instanceof GuestAbort guest
                && !closed
                && (threads != null || mayCall())
                && guest.takeAnnouncement() instanceof String message) {
            withdrawSendBuffers();
            engine.faults.aborts.announce(message);
        }
    }

    private void withdrawSendBuffers() {
        if (transports.host().crossMemory() instanceof CrossMemory crossMemory) {
            crossMemory.withdraw();
        }
    }

    /** MPJ Express lets a program leave sends unreceived, and here they are all buffered. */
    private void flushAtExit() {
        while (!detachedSends.isEmpty()) {
            try {
                detachedSends.flush();
            } catch (MpiException e) {
                if (CommunicatorFaults.isFault(e)) {
                    continue;
                }
                if (!isMpj || processes.isAborted()) {
                    throw e;
                }
                System.err.println("jmpi: rank " + launcher.rank() + " drops a message: " + e.getMessage());
            }
        }
    }

    public boolean isClosed() {
        return closed;
    }

    private void leaveJob() {
        if (threads != null) {
            threads.stopProgress();
        }
        if (printsStatistics) {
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

    /** Calls that are still under way may touch the rank's memory as they fail. */
    private void releaseAfterLastCall() {
        if (threads != null) {
            threads.afterLastLeave(transports.resources());
        } else if (callbacks > 0) {
            transports.resources().releaseWhenUnreachable(this);
        } else {
            transports.resources().close();
        }
    }

    private void enter(EngineLock shared) {
        boolean mayCall = mayCall();
        shared.enter();
        if (closed || !mayCall || reducer.isInUserCode) {
            MpiException refusal = unusable(mayCall);
            shared.leave();
            throw refusal;
        }
    }

    private boolean mayCall() {
        return allowsAnyCaller || owner.equals(Thread.currentThread());
    }

    private MpiException unusable(boolean mayCall) {
        String why;
        if (closed) {
            why = "Mpi is closed";
        } else if (mayCall) {
            why = "an Op's function must not call jmpi";
        } else {
            why = "only the thread that called Mpi.init (\"" + owner.getName()
                    + "\") may make this call; ask Mpi.init for ThreadLevel.MULTIPLE";
        }
        return new MpiException(MpiException.Reason.STATE, why);
    }

    /** Tells whether a launcher started the process, which then belongs to this one job for good. */
    public boolean isLaunched() {
        return launcher.isLaunched();
    }
}
