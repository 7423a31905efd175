package jmpi.internal.services.report;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Base64;
import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.base.pin.ArrayPinning;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.stats.Counters;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.profile.CallProfiler;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.transport.spi.NetworkTransport;
import org.jspecify.annotations.Nullable;

/**
 * Profiles one rank from its start to its close. It also saves the profile periodically, so that a job that is killed
 * leaves a report.
 */
public final class Profiling {
    private static final long MIN_PERIOD_MS = 1000;

    /** The period soon doubles up to this, since a save in cold code takes a rank's core for about 20 ms. */
    private static final long USUAL_PERIOD_MS = 8000;

    private static final long MAX_PERIOD_MS = 60_000;

    /** A long run is saved about every (run time so far / this), which bounds what a killed rank loses. */
    private static final int PERIODS_OF_RUN = 8;

    private final RankRuntime runtime;
    private final CallProfiler profiler;
    private final Path folder;
    private final @Nullable String tcpReason;

    /** Null under jmpirun, which collects the reports itself. */
    private final @Nullable RankFiles files;

    private final Thread hook = new Thread(this::onExit, "jmpi-profile-exit");
    private boolean hasEnded;

    private Profiling(RankRuntime runtime, JobClock clock, Path folder) throws IOException {
        this.runtime = runtime;
        this.folder = folder;
        this.files =
                runtime.launcher.takesRequests() ? null : new RankFiles(folder, clock.runId(), runtime.launcher.size());
        this.tcpReason = runtime.transports.network() instanceof NetworkTransport network
                        && network.describe().contains("tcp")
                ? runtime.transports.fallbackReason.orElse("")
                : null;
        this.profiler =
                new CallProfiler(runtime.transports.processes(), clock.originNs(), !runtime.gate.isSingleThreaded);
    }

    /** Collective. */
    public static Profiling start(CommImpl world, Path folder) {
        RankRuntime runtime = world.runtime;
        CallProfiler.prepare(runtime.transports.processes());
        Profiling profiling;
        try {
            profiling = new Profiling(runtime, JobClock.agree(world), folder);
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SETTING, ReportFiles.describeFailure(folder, e), e);
        }
        runtime.gate.lock();
        runtime.gate.startProfiling(profiling.profiler);
        runtime.gate.unlock();
        runtime.launcher.beforeAbort(() -> profiling.handOver(false, true));
        Runtime.getRuntime().addShutdownHook(profiling.hook);
        Thread.ofPlatform().daemon().name("jmpi-profile").start(profiling::handOverPeriodically);
        return profiling;
    }

    /** The rank is closing. */
    public synchronized void finish() {
        handOver(true, runtime.rank == 0);
        hasEnded = true;
        notifyAll();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException exiting) {
            // The hook will find nothing to do.
        }
    }

    private void onExit() {
        handOver(false, runtime.rank == 0);
    }

    private synchronized void handOverPeriodically() {
        long minMs = MIN_PERIOD_MS * Math.ceilDiv(runtime.launcher.size(), 200);
        try {
            for (long runMs = 0; !hasEnded; ) {
                long doubledMs = Math.min(runMs + MIN_PERIOD_MS, USUAL_PERIOD_MS);
                long periodMs = Math.max(minMs, Math.clamp(runMs / PERIODS_OF_RUN, doubledMs, MAX_PERIOD_MS));
                wait(periodMs);
                runMs += periodMs;
                handOver(false, runtime.rank == 0);
            }
        } catch (InterruptedException e) {
            // finish() still saves the profile.
        }
    }

    private synchronized void handOver(boolean isClosing, boolean writesDraft) {
        if (hasEnded) {
            return;
        }
        ProcessTable processes = runtime.transports.processes();
        Counters counters = runtime.transports.counters();
        try {
            byte[] report = new RankReport(
                            runtime.rank,
                            processes.hostName(runtime.rank),
                            isClosing,
                            profiler.snapshot(),
                            counters.get(Counter.CACHE_HITS) + counters.get(Counter.CACHE_MISSES),
                            counters.get(Counter.CACHE_EVICTIONS),
                            counters.get(Counter.STAGED_BYTES),
                            ArrayPinning.ofThisJvm().describe(),
                            tcpReason)
                    .encode();
            if (files == null) {
                runtime.launcher.tell(PmiLine.of(
                        PmiLine.PROFILE,
                        "folder",
                        PmiLine.escape(folder.toString()),
                        "report",
                        Base64.getEncoder().encodeToString(report),
                        "whole",
                        true));
                return;
            }
            files.store(runtime.rank, report);
            if (writesDraft) {
                files.writeDraft();
            }
            if (isClosing) {
                files.finish(runtime.rank, processes::isDead)
                        .ifPresent(summary -> System.err.println("jmpi: " + summary));
            }
        } catch (Throwable e) {
            // Profiling must neither fail a job nor keep one from ending.

            if (isClosing) {
                System.err.println("jmpi: rank " + runtime.rank + " " + ReportFiles.describeFailure(folder, e));
            }
        }
    }
}
