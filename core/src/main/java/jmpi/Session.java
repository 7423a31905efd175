package jmpi;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import jmpi.internal.coll.Runners;
import jmpi.internal.coll.SelectionTable;
import jmpi.internal.coll.Selector;
import jmpi.internal.links.Links;
import jmpi.internal.memory.UserAllocator;
import jmpi.internal.p2p.Engine;
import jmpi.internal.p2p.Onlooker;
import jmpi.internal.p2p.Patience;
import jmpi.internal.p2p.Threading;
import jmpi.internal.p2p.Threads;
import jmpi.internal.p2p.Transfer;
import jmpi.internal.p2p.UnattendedSends;
import jmpi.internal.pmi.JobAbort;
import jmpi.internal.pmi.Launcher;
import jmpi.internal.reduce.Reducer;
import jmpi.internal.rma.Atomics;
import jmpi.internal.settings.Settings;
import jmpi.internal.spi.ExitWork;
import org.jspecify.annotations.Nullable;

/** The parts of one rank's runtime, from joining the job to leaving it. */
final class Session {
    final Links links;
    final Engine engine;
    final Reducer reducer = new Reducer();
    final Runners collectives;
    final UserAllocator allocator;
    final UnattendedSends unattended;
    final WindowRegister windows = new WindowRegister();
    final ThreadLevel level;
    final Thread owner = Thread.currentThread();
    final int rank;
    final int size;

    /** Whether a thread of jmpi's own may wait for a request while the program goes on. */
    final boolean allowsFutures;

    /** MPJ Express's programs use them. */
    final boolean isMpj;

    /** Null until start-up has finished. */
    @Nullable
    Mpi mpi;

    private final Launcher launcher;
    private final JobAbort jobAbort;
    private final boolean printsStatistics;
    private final @Nullable Threads threads;
    private final ArrayDeque<ScalarCell> cells = new ArrayDeque<>(List.of(new ScalarCell()));
    private @Nullable Atomics atomics;
    private boolean closed;

    /** What cut a change to this rank's state short. Nothing can be trusted afterwards. */
    private @Nullable Throwable fatal;

    private @Nullable Throwable thrownByProgram;

    Session(Launcher launcher, Links links, Onlooker onlooker, Settings settings, ThreadLevel level) {
        Threading threading = new Threading(
                level.compareTo(ThreadLevel.SERIALIZED) >= 0,
                level == ThreadLevel.MULTIPLE,
                settings.hasProgressThread());
        this.launcher = launcher;
        this.jobAbort = new JobAbort(launcher);
        this.isMpj = settings.isMpj();
        this.links = links;
        this.level = level;
        this.allowsFutures = threading.concurrentCallers() || threading.progressThread();
        this.printsStatistics = settings.printsStatistics();
        this.rank = launcher.rank();
        this.size = launcher.size();
        this.engine = new Engine(links, Patience.of(links.placement().hasOwnCore()), onlooker, threading, jobAbort);
        this.threads = engine.threads();
        Selector selector =
                Selector.SUBSTITUTE.orElse(new SelectionTable(settings.algorithms(), settings.tunedChoices()));
        this.collectives = new Runners(engine, reducer, links, selector, settings.checksCollectives());
        this.allocator = new UserAllocator(links.host().heap());
        this.unattended = new UnattendedSends(
                engine, links.host().heap(), links.placement(), settings.isMpj() ? engine.threads() : null);
        if (threads != null && threading.progressThread()) {
            threads.enter();
            threads.startProgress();
            threads.leave();
        }
    }

    Statistics statistics() {
        return new Statistics(links.transports(), links.readCounters());
    }

    /**
     * Starts a call of the program's, which must end with {@link #leave} unless this throws.
     *
     * @return the count of effects so far, for {@link #onThrow}
     */
    long enter() {
        if (threads != null) {
            enter(threads);
        } else if (closed || !owner.equals(Thread.currentThread()) || reducer.isInUserCode()) {
            throw unusable(mayCall());
        }
        if (fatal != null) {
            jobAbort.onFatal(fatal);
        }
        return engine.effects;
    }

    /** Fails the job if {@link Gate}'s rule asks for that. */
    void onThrow(Throwable thrown, long effectsAtEntry) {
        if (engine.effects != effectsAtEntry && fatal == null) {
            // Noted before any call, for which the stack may have no room. The next call then fails the job.
            fatal = thrown;
            if (!isForeseen(thrown)) {
                jobAbort.onFatal(thrown);
            }
            fatal = null;
        }
    }

    /** Runs a callback, whose failure cuts nothing of jmpi's short. */
    void runProgramsCode(Runnable code) {
        try {
            code.run();
        } catch (Throwable e) {
            noteThrownByProgram(e);
            throw e;
        }
    }

    void noteThrownByProgram(Throwable thrown) {
        thrownByProgram = thrown;
    }

    /** Starts work that checks for itself whether the runtime is open. It must end with {@link #leave}. */
    void lock() {
        if (threads != null) {
            threads.enter();
        }
    }

    void leave() {
        if (threads != null) {
            threads.leave();
        }
    }

    /** Runs what a {@code close} has to do, which is nothing once the runtime itself is closed. */
    void ifOpen(Runnable action) {
        lock();
        try {
            if (!closed) {
                long effects = enter();
                leave();
                try {
                    action.run();
                } catch (Throwable e) {
                    onThrow(e, effects);
                    throw e;
                }
            }
        } finally {
            leave();
        }
    }

    /** Frees closed buffers now, if this thread may. */
    void reclaim() {
        lock();
        try {
            if ((threads != null || mayCall()) && !closed && !reducer.isInUserCode()) {
                allocator.reclaim();
            }
        } finally {
            leave();
        }
    }

    void checkReadable(Buf buffer, String name) {
        buffer.checkReadable(name);
        checkShareable(buffer, name);
    }

    void checkWritable(Buf buffer, String name) {
        buffer.checkWritable(name);
        checkShareable(buffer, name);
    }

    Atomics atomics() {
        if (atomics == null) {
            atomics = new Atomics(reducer);
        }
        return atomics;
    }

    ScalarCell takeCell() {
        return threads == null ? cells.getFirst() : cells.isEmpty() ? new ScalarCell() : cells.removeLast();
    }

    void giveBack(ScalarCell cell) {
        if (threads != null) {
            cells.addLast(cell);
        }
    }

    /** Waits for a blocking call's transfer. */
    Status await(Transfer transfer, Type type) {
        try {
            engine.await(transfer);
        } catch (MpiException e) {
            engine.abandon(transfer, e);
            throw e;
        }
        try {
            return Status.of(transfer, type);
        } finally {
            engine.recycle(transfer);
        }
    }

    /** Gives a request's transfer back, unless another thread may still be looking at it. */
    void recycleFromRequest(Transfer transfer) {
        if (threads == null) {
            engine.recycle(transfer);
        }
    }

    void abort(int status, String cause) {
        launcher.abort(status >= 1 && status <= 255 ? status : 1, cause);
    }

    /** The caller has entered. */
    void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (threads != null) {
            threads.dismissWaiters();
        }
        if (unattended.isEmpty()) {
            leaveJob();
            return;
        }
        engine.refuseOffers();
        ExitWork.begin(() -> {
            lock();
            try {
                flushAtExit();
                leaveJob();
            } catch (MpiException e) {
                abort(1, "cannot finish closing: " + e.getMessage());
            } catch (Throwable e) {
                jobAbort.onFatal(e);
            } finally {
                leave();
            }
        });
    }

    /** MPJ Express lets a program leave sends unreceived, and here they are all buffered. */
    private void flushAtExit() {
        while (!unattended.isEmpty()) {
            try {
                unattended.flush();
            } catch (MpiException e) {
                if (!isMpj) {
                    throw e;
                }
                System.err.println("jmpi: rank " + launcher.rank() + " drops a message: " + e.getMessage());
            }
        }
    }

    boolean isClosed() {
        return closed;
    }

    @SuppressWarnings("ReferenceEquality")
    private boolean isForeseen(Throwable thrown) {
        return collectives.isForeseen(thrown)
                || (thrown == thrownByProgram && !(thrown instanceof VirtualMachineError));
    }

    private void leaveJob() {
        if (threads != null) {
            threads.stopProgress();
        }
        if (printsStatistics) {
            System.err.println("jmpi: rank " + rank + " " + statistics());
        }
        links.close();
        try {
            launcher.finish();
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot leave the job: " + e.getMessage(), e);
        }
    }

    private void enter(Threads shared) {
        boolean mayCall = mayCall();
        shared.enter();
        if (closed || !mayCall || reducer.isInUserCode()) {
            MpiException refusal = unusable(mayCall);
            shared.leave();
            throw refusal;
        }
    }

    private boolean mayCall() {
        return level.compareTo(ThreadLevel.SERIALIZED) >= 0 || owner.equals(Thread.currentThread());
    }

    private void checkShareable(Buf buffer, String name) {
        if (threads != null && buffer.memory.isConfined()) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " is confined to this thread, but above ThreadLevel.FUNNELED, or with a progress thread, any"
                            + " thread may have to move its data; use Mpi.allocate or Arena.ofShared");
        }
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
