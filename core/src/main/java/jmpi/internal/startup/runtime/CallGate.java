package jmpi.internal.startup.runtime;

import jdk.jfr.FlightRecorder;
import jmpi.MpiException;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.errors.FatalErrorHandler;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.UsualCaller;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.profile.CallProfiler;
import jmpi.internal.engine.progress.EngineLock;
import jmpi.internal.engine.progress.ProgressEngine;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.CrossMemory;
import org.jspecify.annotations.Nullable;

/**
 * Admits the program's calls to one rank: it checks the thread or takes the lock, tells the profiler, and refuses calls
 * once the rank has closed or its job has ended.
 */
@SuppressWarnings("ReferenceEquality")
public final class CallGate {
    public final Thread owner = Thread.currentThread();

    public final UsualCaller usualCaller;

    /** Whether one thread makes all calls and progress, so that what a finished call held can be reused. */
    public final boolean isSingleThreaded;

    /** Whether a thread of jmpi's own may wait for a request while the program goes on. */
    public final boolean allowsFutures;

    private final MessageEngine engine;

    private final ProcessTable processes;

    private final @Nullable EngineLock threads;

    private final Reducer reducer;

    private final ErrorRule errors;

    private final FatalErrorHandler jobAbort;

    private final @Nullable CrossMemory crossMemory;

    private final boolean allowsAnyCaller;

    private boolean closed;

    /** How many of the program's callbacks are running, each inside a call that goes on afterwards. */
    private int callbacks;

    /** What cut a change to this rank's state short. Nothing can be trusted afterwards. */
    private @Nullable Throwable fatal;

    CallGate(
            ProgressEngine progress,
            Transports transports,
            ThreadMode threadMode,
            Reducer reducer,
            ErrorRule errors,
            FatalErrorHandler jobAbort) {
        this.engine = progress.engine;
        this.threads = progress.threads();
        this.processes = transports.processes();
        this.crossMemory = transports.host().crossMemory();
        this.usualCaller = processes.usualCaller;
        this.isSingleThreaded = threads == null;
        this.allowsAnyCaller = threadMode.anyCaller();
        this.allowsFutures = threadMode.concurrentCallers() || threadMode.progressThread();
        this.reducer = reducer;
        this.errors = errors;
        this.jobAbort = jobAbort;
    }

    /**
     * Starts a call of the program's, which must end with {@link #leave} unless this throws.
     *
     * @param key names the call, as {@link CallProfiler#begin} takes it
     * @return the count of effects so far, for {@link #onThrow}
     */
    public long enter(Object key) {
        if (Thread.currentThread() != usualCaller.thread) {
            enterUnusually(key);
        }
        return engine.effects;
    }

    public void leave() {
        if (threads != null || engine.profiler != null) {
            leaveUnusually();
        }
    }

    /** Starts work that checks for itself whether the runtime is open. It must end with {@link #unlock}. */
    public void lock() {
        if (threads != null) {
            threads.enter();
        }
    }

    public void unlock() {
        if (threads != null) {
            threads.leave();
        }
    }

    /** Has every call from here on timed. */
    public void startProfiling(CallProfiler profiler) {
        usualCaller.thread = null;
        engine.profiler = profiler;
    }

    /** Runs a callback of the program, and records what it throws so that the exception does not end the job. */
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

    public boolean isClosed() {
        return closed;
    }

    /** Tells whether the calling thread, which holds the lock if there is one, may change the rank's state now. */
    boolean mayChangeState() {
        return (threads != null || mayCall()) && !closed && !reducer.isInUserCode;
    }

    boolean isInCallback() {
        return callbacks > 0;
    }

    /** Refuses all further calls. */
    void close() {
        announceAbort();
        closed = true;
        usualCaller.thread = null;
        withdrawSendBuffers();
    }

    /** Fails the job if {@link CallGuard}'s rule asks for that. */
    void onThrow(Throwable thrown, long effectsAtEntry) {
        if (engine.effects != effectsAtEntry && fatal == null) {
            // Set fatal first, as the calls below may overflow the stack. If they do, the next MPI call fails the job.
            fatal = thrown;
            usualCaller.thread = null;
            if (!errors.isSurvivable(thrown)) {
                jobAbort.onFatal(thrown);
            }
            fatal = null;
        }
        announceAbort();
    }

    /** The caller holds the lock, if there is one. */
    void announceAbort() {
        if (jobAbort instanceof GuestAbort guest
                && !closed
                && (threads != null || mayCall())
                && guest.takeAnnouncement() instanceof String message) {
            withdrawSendBuffers();
            engine.faults.aborts.announce(message);
        }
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
            // Another thread may have aborted and cleared the field just before this write, so check again.
            if (processes.isAborted()) {
                usualCaller.thread = null;
            }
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

    private void leaveUnusually() {
        try {
            if (engine.profiler != null) {
                engine.profiler.end();
            }
        } finally {
            unlock();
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

    private void withdrawSendBuffers() {
        if (crossMemory != null) {
            crossMemory.withdraw();
        }
    }

    boolean mayCall() {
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
}
