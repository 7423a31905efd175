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

/** The ranks on this host: their processes, PMI links and output. What happens to them is posted as events. */
final class LocalRanks implements AutoCloseable {
    private record Prepared(AppContext section, Program program, StartupCheck startup) {}

    private final JobSpec job;
    private final Host host;
    private final CleanupProcess janitor;
    private final EventSink upstream;
    private final PmiServer server;
    private final Thread starter = Thread.ofPlatform().daemon().name("starter").unstarted(this::startAll);
    private final Map<Integer, Prepared> programs = new HashMap<>();
    private final Map<Integer, Process> processes = new ConcurrentHashMap<>();
    private final List<Thread> watchers = new ArrayList<>();
    private final List<OutputForwarder> pumps = new ArrayList<>();
    private volatile boolean isEnding;

    LocalRanks(JobSpec job, Host host, CleanupProcess janitor, EventSink upstream) throws IOException {
        this.job = job;
        this.host = host;
        this.janitor = janitor;
        this.upstream = upstream;
        this.server = new PmiServer(janitor.scratch().resolve("pmi"), job, host, upstream);
    }

    void start() {
        starter.start();
    }

    void obey(Command order) {
        if (order instanceof Command.Input(byte[] bytes) && processes.get(0) instanceof Process first) {
            Thread.ofPlatform().daemon().name("input").start(() -> feed(first.getOutputStream(), bytes));
        } else if (order instanceof Command.Warn) {
            WarningSignal.forwardTo(processes.values());
        } else {
            server.obey(order);
        }
    }

    boolean isExiting(int rank) {
        Process process = processes.get(rank);
        return process != null && Processes.isExiting(process.toHandle());
    }

    /** Ends the ranks and the processes that they started, and waits for their output to be passed on. */
    void end(Command.End end) throws InterruptedException {
        isEnding = true;
        starter.join();
        if (end.checksStartup()) {
            for (Prepared program : programs.values()) {
                var _ = program.startup.passes();
            }
        }
        if (end.terminates()) {
            Processes.end(janitor::otherChildren, job.grace());
        }
        for (Thread watcher : watchers) {
            watcher.join();
        }
        OutputForwarder.drain(pumps);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void startAll() {
        try (CpuBinder binder = new CpuBinder(job, host, janitor.scratch(), upstream)) {
            for (int section : new TreeSet<>(host.ranks().values())) {
                programs.put(section, prepare(section));
            }
            for (Map.Entry<Integer, Integer> rank : host.ranks().entrySet()) {
                if (!isEnding) {
                    start(rank.getKey(), requireNonNull(programs.get(rank.getValue())), binder);
                }
            }
        } catch (BadInputException e) {
            upstream.stop(BadInputException.STATUS, host.where() + e.getMessage());
        } catch (IOException | RuntimeException | Error e) {
            // An OutOfMemoryError is how the JVM says that it may not have another thread.
            upstream.stop(1, host.where() + "the ranks cannot be started: " + ThisProcess.explain(e));
        }
    }

    private Prepared prepare(int index) throws IOException {
        AppContext section = job.sections().get(index);
        Program program = new ProgramResolver(section, host.ranks().size())
                .resolve(janitor.scratch().resolve("classes" + index));
        return new Prepared(
                section, program, new StartupCheck(section, program, () -> server.hasHeardFrom(index), host, upstream));
    }

    private void start(int rank, Prepared prepared, CpuBinder binder) throws IOException {
        List<String> leading = prepared.section.isMpj()
                ? List.of(Integer.toString(rank), Integer.toString(job.size()), "jmpi")
                : List.of();
        ProcessBuilder builder = prepared.section.processOf(prepared.program.command(leading));
        builder.environment().putAll(server.environmentOf(rank));
        if (rank != 0 || host.isLocal()) {
            builder.redirectInput(
                    rank == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.from(new File("/dev/null")));
        }
        // A shell could not trap a signal that it found ignored.
        Runnable restoreSignal = prepared.program instanceof JavaProgram ? WarningSignal.ignore() : () -> {};
        Process process;
        try {
            process = binder.start(rank, builder);
        } finally {
            restoreSignal.run();
        }
        janitor.started(process);
        processes.put(rank, process);
        for (boolean isError : new boolean[] {false, true}) {
            boolean showsPrompts = job.showsPrompts().get(isError ? 1 : 0);
            OutputForwarder pump =
                    new OutputForwarder(process, rank, isError, showsPrompts, prepared.startup, upstream);
            pump.start();
            pumps.add(pump);
        }
        watchers.add(Thread.ofPlatform().daemon().name("rank-" + rank).start(() -> watch(rank, process)));
        if (rank == 0 && !host.isLocal()) {
            upstream.post(new Event.InputWanted());
        }
    }

    private void feed(OutputStream input, byte[] bytes) {
        try {
            if (bytes.length == 0) {
                input.close();
            } else {
                input.write(bytes);
                input.flush();
                upstream.post(new Event.InputWanted());
            }
        } catch (IOException e) {
            // A rank need not read its input.
        }
    }

    private void watch(int rank, Process process) {
        try {
            int status = process.waitFor();
            janitor.exited(process);
            upstream.post(new Event.Exited(rank, status));
        } catch (InterruptedException e) {
            throw new AssertionError("nothing interrupts this thread", e);
        }
    }
}
