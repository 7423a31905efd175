package jmpi.launcher;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The ranks on this host: their processes, PMI links and output. What happens to them is posted as events. */
final class LocalRanks implements AutoCloseable {
    private static final Duration TIME_FOR_SHUTDOWN_HOOKS = Duration.ofSeconds(1);

    private final JobSpec job;
    private final Program program;
    private final Janitor janitor;
    private final Terminal terminal;
    private final Events events;
    private final PmiServer server;
    private final StartupCheck startup;
    private final Map<Integer, Process> processes = new HashMap<>();
    private final List<Thread> watchers = new ArrayList<>();
    private final List<OutputPump> pumps = new ArrayList<>();

    LocalRanks(JobSpec job, Program program, Janitor janitor, Terminal terminal, Events events) throws IOException {
        this.job = job;
        this.program = program;
        this.janitor = janitor;
        this.terminal = terminal;
        this.events = events;
        this.server = new PmiServer(janitor.scratch().resolve("pmi"), job.size(), events);
        this.startup = new StartupCheck(job, program, server, events);
    }

    void start(int rank) {
        ProcessBuilder builder = job.processOf(program.command());
        builder.environment().putAll(server.environmentOf(rank));
        builder.redirectInput(
                rank == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.from(new File("/dev/null")));
        try {
            Process process = builder.start();
            janitor.started(process);
            processes.put(rank, process);
            pump(rank, process.getInputStream(), terminal.out);
            pump(rank, process.getErrorStream(), terminal.err);
            watchers.add(Thread.ofPlatform().daemon().name("rank-" + rank).start(() -> watch(rank, process)));
        } catch (IOException | OutOfMemoryError e) {
            // The error is how the JVM says that it may not have another thread.
            events.post(new Event.Stopped(Failure.ofRank(rank, 1, "cannot be started: " + e.getMessage())));
        }
    }

    /** Whether the rank's process is gone or going, even if no event says so yet. */
    boolean isExiting(int rank) {
        Process process = processes.get(rank);
        return process != null && Processes.isExiting(process.toHandle());
    }

    /** Settles whether the JVM refused the program. It must precede {@link #terminate}, which would end the dry run. */
    void checkStartup() {
        var _ = startup.passes();
    }

    /** Ends the ranks and the processes that they started. */
    void terminate() throws InterruptedException {
        Processes.endDescendants(janitor.pid(), TIME_FOR_SHUTDOWN_HOOKS);
    }

    /** Waits for the ranks to exit and for their output to be written. */
    void drain() throws InterruptedException {
        for (Thread watcher : watchers) {
            watcher.join();
        }
        OutputPump.drain(pumps);
    }

    /** The JVM's refusal to start the program, which explains any failure of a rank. */
    Optional<Failure> startupFailure() {
        return startup.failure();
    }

    Optional<Failure> outputFailure() {
        return terminal.out.failure().or(terminal.err::failure);
    }

    @Override
    public void close() throws IOException {
        server.close();
    }

    private void pump(int rank, InputStream source, LineSink sink) {
        OutputPump pump = new OutputPump(source, sink, job.tagsOutput() ? "[" + rank + "] " : "", startup, events);
        pump.start();
        pumps.add(pump);
    }

    private void watch(int rank, Process process) {
        try {
            int status = process.waitFor();
            janitor.exited(process);
            events.post(new Event.Exited(rank, status));
        } catch (InterruptedException e) {
            throw new AssertionError("nothing interrupts this thread", e);
        }
    }
}
