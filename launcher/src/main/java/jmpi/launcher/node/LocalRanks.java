package jmpi.launcher.node;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import jmpi.ffi.ThisProcess;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.os.CleanupProcess;
import jmpi.launcher.os.Processes;
import jmpi.launcher.os.WarningSignal;
import jmpi.launcher.placement.Host;
import jmpi.launcher.program.JavaProgram;
import jmpi.launcher.program.Program;
import jmpi.launcher.program.ProgramResolver;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/** The ranks on this host: their processes, PMI connections and output. What happens to them is posted as events. */
final class LocalRanks implements AutoCloseable {
    private record ResolvedApp(AppContext appContext, Program program, StartupCheck startup) {}

    private final JobSpec job;
    private final Host host;
    private final CleanupProcess cleanup;
    private final EventSink events;
    private final PmiServer pmiServer;
    private final Thread starter = Thread.ofPlatform().daemon().name("starter").unstarted(this::startAll);
    private final Map<Integer, ResolvedApp> apps = new HashMap<>();
    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final List<Thread> exitWaiters = new ArrayList<>();
    private final List<OutputForwarder> forwarders = new ArrayList<>();
    private volatile boolean isShuttingDown;

    LocalRanks(JobSpec job, Host host, CleanupProcess cleanup, EventSink events) throws IOException {
        this.job = job;
        this.host = host;
        this.cleanup = cleanup;
        this.events = events;
        this.pmiServer = new PmiServer(cleanup.tempDir().resolve("pmi"), job, host, events);
    }

    void start() {
        starter.start();
    }

    void execute(Command command) {
        if (command instanceof Command.Stdin(byte[] bytes) && processes.get(0) instanceof Process first) {
            Thread.ofPlatform().daemon().name("input").start(() -> writeStdin(first.getOutputStream(), bytes));
        } else if (command instanceof Command.ForwardWarningSignal) {
            WarningSignal.forwardTo(processes.values());
        } else {
            pmiServer.execute(command);
        }
    }

    boolean isExiting(int rank) {
        Process process = processes.get(rank);
        return process != null && Processes.isExiting(process.toHandle());
    }

    /** Ends the ranks and the processes that they started, and waits for their output to be passed on. */
    void shutdown(Command.Shutdown shutdown) throws InterruptedException {
        isShuttingDown = true;
        starter.join();
        if (shutdown.checksStartup()) {
            for (ResolvedApp app : apps.values()) {
                var _ = app.startup.canStart();
            }
        }
        if (shutdown.killsRanks()) {
            // If other jobs run in this JVM, end only this job's ranks, or those jobs would misread the exits.
            Processes.terminate(
                    job.spawnNumber() == 0 && !CleanupProcess.hasSiblings()
                            ? CleanupProcess::otherChildren
                            : this::runningRanks,
                    job.grace());
        }
        for (Thread waiter : exitWaiters) {
            waiter.join();
        }
        OutputForwarder.drain(forwarders);
    }

    @Override
    public void close() throws IOException {
        pmiServer.close();
    }

    private List<ProcessHandle> runningRanks() {
        return processes.values().stream()
                .filter(Process::isAlive)
                .map(Process::toHandle)
                .toList();
    }

    private void startAll() {
        try (CpuBinder binder = new CpuBinder(job, host, cleanup.tempDir(), events)) {
            for (int appNum : new TreeSet<>(host.ranks().values())) {
                apps.put(appNum, resolve(appNum));
            }
            for (Map.Entry<Integer, Integer> rank : host.ranks().entrySet()) {
                if (!isShuttingDown) {
                    start(rank.getKey(), requireNonNull(apps.get(rank.getValue())), binder);
                }
            }
        } catch (BadInputException e) {
            events.fail(BadInputException.STATUS, host.messagePrefix() + e.getMessage());
        } catch (IOException | RuntimeException | Error e) {
            // An OutOfMemoryError is how the JVM says that it may not have another thread.
            events.fail(1, host.messagePrefix() + "the ranks cannot be started: " + ThisProcess.explain(e));
        }
    }

    private ResolvedApp resolve(int appNum) throws IOException {
        AppContext appContext = job.appContexts().get(appNum);
        Program program = new ProgramResolver(appContext, host.ranks().size())
                .resolve(cleanup.tempDir().resolve("classes" + appNum));
        return new ResolvedApp(
                appContext,
                program,
                new StartupCheck(appContext, program, () -> pmiServer.hasConnectedRank(appNum), host, events));
    }

    private void start(int rank, ResolvedApp app, CpuBinder binder) throws IOException {
        List<String> mpjArguments = app.appContext.isMpj()
                ? List.of(Integer.toString(rank), Integer.toString(job.size()), "jmpi")
                : List.of();
        ProcessBuilder builder = app.appContext.processBuilder(app.program.command(mpjArguments));
        builder.environment().putAll(pmiServer.environmentOf(rank));
        boolean readsInput = rank == 0 && job.spawnNumber() == 0;
        if (!readsInput || host.isLocal()) {
            builder.redirectInput(
                    readsInput ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.from(new File("/dev/null")));
        }
        // Only Java ranks start with SIGUSR2 ignored: a shell cannot trap a signal that is ignored at its start.
        Runnable restoreSignal = app.program instanceof JavaProgram ? WarningSignal.ignore() : () -> {};
        Process process;
        try {
            process = binder.start(rank, builder);
        } finally {
            restoreSignal.run();
        }
        cleanup.started(process);
        processes.put(rank, process);
        for (boolean isError : new boolean[] {false, true}) {
            boolean isTty = job.isTty().get(isError ? 1 : 0);
            OutputForwarder forwarder = new OutputForwarder(process, rank, isError, isTty, app.startup, events);
            forwarder.start();
            forwarders.add(forwarder);
        }
        exitWaiters.add(Thread.ofPlatform().daemon().name("rank-" + rank).start(() -> awaitExit(rank, process)));
        if (readsInput && !host.isLocal()) {
            events.post(new Event.StdinRequested());
        }
    }

    private void writeStdin(OutputStream input, byte[] bytes) {
        try {
            if (bytes.length == 0) {
                input.close();
            } else {
                input.write(bytes);
                input.flush();
                events.post(new Event.StdinRequested());
            }
        } catch (IOException e) {
            // A rank need not read its input.
        }
    }

    private void awaitExit(int rank, Process process) {
        try {
            int status = process.waitFor();
            cleanup.exited(process);
            events.post(new Event.Exited(rank, status));
        } catch (InterruptedException e) {
            throw new AssertionError("nothing interrupts this thread", e);
        }
    }
}
