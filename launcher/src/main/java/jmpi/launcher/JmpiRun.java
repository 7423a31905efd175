package jmpi.launcher;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import jmpi.MpiException;
import jmpi.ffi.ThisProcess;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.launcher.cli.JobPlanner;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.job.RemoteShell;
import jmpi.launcher.node.Agent;
import jmpi.launcher.os.Signals;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.os.WarningSignal;
import jmpi.launcher.supervise.JobSet;
import jmpi.launcher.supervise.ShutdownHook;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.Failure;

/** The {@code jmpirun} command. */
public final class JmpiRun {
    private JmpiRun() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        if (List.of(args).equals(List.of(RemoteShell.AGENT_FLAG))) {
            new Agent().run();
            System.exit(0);
        }
        // The first call of memoryBytes is slow, so make it in the background while the options are parsed.
        Thread.ofPlatform().daemon().start(TransportSetup::memoryBytes);
        StandardStreams streams = new StandardStreams();
        JobSet jobs = new JobSet(streams, JobPlanner::planSpawn);
        Optional<Failure> failure;
        try (ShutdownHook hook = ShutdownHook.install(jobs)) {
            Signals.handle("USR1", () -> jobs.post(new Event.ReportRequested()));
            WarningSignal.onArrival(() -> jobs.post(new Event.WarningSignalReceived()));
            failure = run(args, streams, jobs, hook);
            if (failure.isPresent()) {
                streams.report(failure.get().message());
            }
        }
        System.exit(failure.isPresent() ? failure.get().status() : 0);
    }

    private static Optional<Failure> run(String[] args, StandardStreams streams, JobSet jobs, ShutdownHook hook)
            throws InterruptedException {
        try {
            Optional<JobPlan> plan = JobPlanner.plan(args, streams);
            if (plan.isEmpty()) {
                return Optional.empty();
            }
            hook.setGrace(plan.get().job().grace());
            return jobs.run(plan.get());
        } catch (BadInputException | MpiException e) {
            return Optional.of(new Failure(BadInputException.STATUS, String.valueOf(e.getMessage())));
        } catch (IOException e) {
            return Optional.of(new Failure(1, ThisProcess.explain(e)));
        }
    }
}
