package jmpi.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.Semaphore;
import java.util.stream.Collectors;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.job.RemoteShell;
import jmpi.launcher.os.CleanupProcess;
import jmpi.launcher.os.Processes;
import jmpi.launcher.placement.Host;
import jmpi.launcher.util.Durations;
import jmpi.launcher.util.Installation;
import jmpi.launcher.wire.AgentConnection;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;
import jmpi.launcher.wire.Failure;
import org.jspecify.annotations.Nullable;

/** An agent as its parent sees it. Whatever goes wrong with it is reported with a message that names its host. */
final class RemoteAgent {
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(2);
    private static final int MAX_STDERR_LINES = 10;
    private static final int NOT_FOUND_STATUS = 127;

    private final String host;
    private final RemoteShell remoteShell;
    private final List<Integer> ranks;
    private final CleanupProcess cleanup;
    private final EventSink events;
    private final AgentConnection connection = new AgentConnection();
    private final Deque<String> stderrTail = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private @Nullable Process process;
    private boolean isConnected;
    private boolean isClosed;

    /** @param subtree the agent's own host, and then its descendants */
    RemoteAgent(JobSpec job, List<Host> subtree, CleanupProcess cleanup, EventSink events) {
        this.host = subtree.getFirst().name();
        this.remoteShell = job.remoteShell();
        this.ranks = subtree.stream()
                .flatMap(member -> member.ranks().keySet().stream())
                .toList();
        this.cleanup = cleanup;
        this.events = events;
        connection.setTimeout(remoteShell.linkTimeout());
        connection.send(new Command.Launch(job, subtree.getFirst(), List.copyOf(subtree.subList(1, subtree.size()))));
    }

    /** @param logins bounds how many agents are being started at once */
    void start(Semaphore logins) {
        Thread.ofPlatform().daemon().name("agent-" + host).start(() -> {
            try {
                run(logins);
            } catch (IOException | InterruptedException e) {
                fail("lost host " + host + ": " + e.getMessage());
            }
        });
    }

    void send(Command command) {
        if (command instanceof Command.Shutdown && !isConnected()) {
            close(null);
        } else if (command instanceof Command.Reply reply
                ? ranks.contains(reply.rank())
                : !(command instanceof Command.Stdin) || ranks.contains(0)) {
            connection.send(command);
        }
    }

    void awaitShutdown() {
        done.join();
    }

    private void run(Semaphore logins) throws IOException, InterruptedException {
        Process started;
        Thread stderrReader;
        Optional<String> version;
        logins.acquire();
        try {
            started = launch();
            if (started == null) {
                return;
            }
            stderrReader = Thread.ofPlatform().daemon().name("agent-errors").start(() -> readStderr(started));
            connection.monitorHeartbeats(this::onTimeout);
            version = connection.awaitHandshake(started.inputReader(UTF_8));
        } finally {
            logins.release();
        }
        if (version.isEmpty()) {
            fail("cannot start jmpi on host " + host + ": " + describeExit(started, stderrReader));
        } else if (!version.get().equals(Installation.version())) {
            fail("host " + host + " has jmpi " + version.get() + " in " + remoteShell.home() + ", but this is jmpi "
                    + Installation.version() + "; install the same on every host, or name it with --prefix");
        } else if (forwardEvents(started)) {
            connection.close();
            started.waitFor(EXIT_TIMEOUT);
            close(null);
        } else {
            fail("lost the agent on host " + host + ": " + describeExit(started, stderrReader));
        }
    }

    private synchronized @Nullable Process launch() throws IOException {
        if (!isClosed) {
            process = cleanup.startRemoteShell(remoteShell.commandFor(host));
        }
        return process;
    }

    /** Passes events on, and returns whether the agent finished normally. */
    private boolean forwardEvents(Process started) throws IOException {
        synchronized (this) {
            isConnected = true;
        }
        connection.startWriting(started.getOutputStream());
        while (connection.receive(started.inputReader(UTF_8), Event.class) instanceof Event event) {
            if (event instanceof Event.AgentFinished) {
                return true;
            }
            events.post(event);
        }
        return false;
    }

    private synchronized boolean isConnected() {
        return isConnected;
    }

    private void onTimeout() {
        fail((isConnected() ? "lost host " : "cannot start jmpi on host ") + host + ": nothing was heard from it for "
                + Durations.format(remoteShell.linkTimeout()) + " (--link-timeout)" + stderrText());
    }

    private String describeExit(Process started, Thread stderrReader) throws InterruptedException {
        String shell = remoteShell.command().getFirst();
        if (!started.waitFor(EXIT_TIMEOUT)) {
            return shell + " closed its output" + stderrText();
        }
        stderrReader.join(EXIT_TIMEOUT);
        boolean lacksJmpi =
                started.exitValue() == NOT_FOUND_STATUS && stderrText().contains("bin/jmpirun");
        return shell + " exited with status " + started.exitValue() + stderrText()
                + (lacksJmpi ? "\nInstall jmpi in the same place on every host, or name its place with --prefix." : "");
    }

    private String stderrText() {
        return stderrTail.stream().map(line -> "\n  " + line).collect(Collectors.joining());
    }

    private void readStderr(Process started) {
        try (BufferedReader lines = started.errorReader()) {
            for (String line; (line = lines.readLine()) != null; ) {
                stderrTail.add(line);
                if (stderrTail.size() > MAX_STDERR_LINES) {
                    stderrTail.remove();
                }
            }
        } catch (IOException e) {
            // The stream is closed when the process is ended.
        }
    }

    private void fail(String message) {
        close(new Failure(1, message));
    }

    /** Only the first call counts: ending the process makes its reader fail too. */
    private void close(@Nullable Failure failure) {
        Process started;
        synchronized (this) {
            if (isClosed) {
                return;
            }
            isClosed = true;
            started = process;
        }
        if (failure != null) {
            events.post(isConnected() ? new Event.HostLost(ranks, failure) : new Event.FatalError(failure));
        }
        connection.close();
        if (started != null) {
            Processes.terminate(() -> List.of(started.toHandle()), EXIT_TIMEOUT);
            cleanup.exited(started);
        }
        done.complete(true);
    }
}
