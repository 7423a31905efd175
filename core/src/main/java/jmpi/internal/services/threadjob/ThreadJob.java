package jmpi.internal.services.threadjob;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.startup.pmi.Supervisor;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.RankResources;
import org.jspecify.annotations.Nullable;

/** One job whose ranks are threads. It does for them what a launcher would. */
public final class ThreadJob {
    /** Each rank has an inbox of 4 MiB, and an entry for every other rank. */
    public static final int MAX_RANKS = 1024;

    /** How long the ranks of a failed job get to end. A thread that neither calls nor waits cannot be made to. */
    private static final long GRACE_SECONDS = 5;

    private static final int NO_RANK = -1;
    private static final AtomicInteger JOBS = new AtomicInteger();

    /** What a rank runs. It reports a failure of the program before it closes the runtime, which it always does. */
    public interface Program {
        void run(RankRuntime runtime, FailureListener listener);
    }

    public interface FailureListener {
        void onFailure(Throwable failure);
    }

    private final Settings settings;
    private final Program program;
    private final ThreadMode threadMode;
    private final List<Transports> transports;
    private final List<Thread> threads = new ArrayList<>();
    private final DeadlockDetector deadlocks;

    /** Counts each rank twice: for its thread, and for its closing, which buffered sends can prolong. */
    private final CountDownLatch running;

    /** Opens when the job has ended or failed. */
    private final CountDownLatch decided = new CountDownLatch(1);

    /** Allocated in advance, since the job may fail because the heap is full. */
    private final MpiException ended =
            new MpiException(MpiException.Reason.ABORTED, "the job was ended, for the reason that Mpi.run throws");

    private @Nullable Throwable failure;
    private int failedRank = NO_RANK;

    private ThreadJob(int size, Settings settings, boolean anyCaller, boolean concurrentCallers, Program program)
            throws IOException {
        this.settings = settings;
        this.program = program;
        this.threadMode = new ThreadMode(anyCaller, concurrentCallers, settings.hasProgressThread());
        this.running = new CountDownLatch(2 * size);
        this.deadlocks = new DeadlockDetector(size, !anyCaller, this::onDeadlock);
        // Read the tuning table now, so that an error in it is thrown to the caller and not as a rank's failure.
        var _ = settings.tunedChoices();
        this.transports = TransportSetup.connectThreads(
                Stream.generate(RankResources::new).limit(size).toList(), settings);
        int job = JOBS.incrementAndGet();
        for (int rank = 0; rank < size; rank++) {
            threads.add(new RankThread(new Rank(rank, size), "jmpi-job-" + job + "-rank-" + rank));
        }
    }

    /** Returns when all ranks have ended, or throws the first failure. The flags are those of {@link ThreadMode}. */
    public static void run(int size, Settings settings, boolean anyCaller, boolean concurrentCallers, Program program) {
        try {
            new ThreadJob(size, settings, anyCaller, concurrentCallers, program).run();
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot start the job: " + e.getMessage(), e);
        }
    }

    private void run() {
        for (int rank = 0; rank < threads.size(); rank++) {
            try {
                threads.get(rank).start();
            } catch (OutOfMemoryError noThread) {
                fail(rank, noThread);
                transports.get(rank).resources().close();
                countDown();
                countDown();
            }
        }
        boolean wasInterrupted = !await(decided, Long.MAX_VALUE);
        if (wasInterrupted) {
            fail(
                    NO_RANK,
                    new MpiException(
                            MpiException.Reason.ABORTED,
                            "the thread that called Mpi.run was interrupted" + deadlocks.report()));
        }
        wasInterrupted |= !await(running, GRACE_SECONDS);
        if (wasInterrupted) {
            Thread.currentThread().interrupt();
        }
        throwFailure();
    }

    /** Returns false if the thread was interrupted. */
    private static boolean await(CountDownLatch latch, long seconds) {
        try {
            var _ = latch.await(seconds, TimeUnit.SECONDS);
            return true;
        } catch (InterruptedException e) {
            return false;
        }
    }

    private synchronized void throwFailure() {
        if (failure instanceof MpiException own && failedRank == NO_RANK) {
            MpiException thrown = new MpiException(own.reason(), own.worldRanks(), String.valueOf(own.getMessage()));
            if (!own.worldRanks().isEmpty()) {
                thrown.initCause(own.getCause() == null ? own : own.getCause());
            }
            throw thrown;
        }
        if (failure != null) {
            MpiException thrown = new MpiException(
                    MpiException.Reason.PROCESS_FAILED,
                    List.of(failedRank),
                    "rank " + failedRank + " of " + threads.size() + " failed: " + failure);
            thrown.initCause(failure);
            throw thrown;
        }
    }

    private void onDeadlock() {
        fail(
                NO_RANK,
                new MpiException(
                        MpiException.Reason.UNREACHABLE,
                        "deadlock: every rank is blocked, with nothing moving" + deadlocks.report()));
    }

    /**
     * Ends the job unless that has been done. It allocates nothing, since the cause may be a full heap.
     *
     * @param rank the rank whose program threw, or {@link #NO_RANK} for an exception of jmpi's own about the job
     */
    private synchronized void fail(int rank, Throwable cause) {
        if (failure != null) {
            return;
        }
        failure = cause;
        failedRank = rank;
        for (int other = 0; other < threads.size(); other++) {
            transports.get(other).processes().markAborted(ended);
        }
        for (int other = 0; other < threads.size(); other++) {
            if (!threads.get(other).equals(Thread.currentThread())) {
                threads.get(other).interrupt();
            }
        }
        decided.countDown();
    }

    private void countDown() {
        running.countDown();
        if (running.getCount() == 0) {
            decided.countDown();
        }
    }

    private final class Rank implements Runnable, Supervisor, FailureListener {
        private final int rank;
        private final int size;
        private boolean hasFinished;

        Rank(int rank, int size) {
            this.rank = rank;
            this.size = size;
        }

        @Override
        public void run() {
            RankRuntime runtime = null;
            try {
                runtime = new RankRuntime(
                        this,
                        transports.get(rank),
                        deadlocks.watch(rank, Thread.currentThread()),
                        settings,
                        threadMode);
                program.run(runtime, this);
            } catch (Throwable e) {
                onFailure(e);
                if (runtime == null) {
                    transports.get(rank).resources().close();
                }
                finish();
            } finally {
                deadlocks.onReturned(rank);
                countDown();
            }
        }

        @Override
        public void onFailure(Throwable cause) {
            fail(rank, cause);
        }

        @Override
        public void onAbort(MpiException cause) {
            fail(NO_RANK, cause);
        }

        @Override
        public void abort(int status, String cause) {
            onAbort(new MpiException(MpiException.Reason.ABORTED, List.of(rank), "rank " + rank + " " + cause));
        }

        @Override
        public synchronized void finish() {
            if (!hasFinished) {
                hasFinished = true;
                deadlocks.onClosed(rank);
                countDown();
            }
        }

        @Override
        public boolean isLaunched() {
            return false;
        }

        @Override
        public boolean isWholeJobHere() {
            return true;
        }

        @Override
        public boolean outlivesDeaths() {
            return false;
        }

        @Override
        public int rank() {
            return rank;
        }

        @Override
        public int size() {
            return size;
        }
    }
}
