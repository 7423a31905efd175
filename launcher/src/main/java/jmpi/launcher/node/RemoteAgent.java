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

/** An agent as its parent sees it. Whatever goes wrong with it ends the job with a message that names its host. */
final class RemoteAgent {
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(2);
    private static final int COMPLAINT_LINES = 10;
    private static final int NOT_FOUND_STATUS = 127;

    private final String host;
    private final RemoteShell carrier;
    private final boolean leadsToRankZero;
    private final CleanupProcess janitor;
    private final EventSink upstream;
    private final AgentConnection link = new AgentConnection();
    private final Deque<String> complaints = new ConcurrentLinkedDeque<>();
    private final CompletableFuture<Boolean> done = new CompletableFuture<>();
    private @Nullable Process process;
    private boolean hasGreeted;
    private boolean isOver;

    /** @param hosts the agent's own host, and then those below it */
    RemoteAgent(JobSpec job, List<Host> hosts, CleanupProcess janitor, EventSink upstream) {
        this.host = hosts.getFirst().name();
        this.carrier = job.carrier();
        this.leadsToRankZero = hosts.stream().anyMatch(below -> below.ranks().containsKey(0));
        this.janitor = janitor;
        this.upstream = upstream;
        link.setTimeout(carrier.linkTimeout());
        link.send(new Command.Launch(job, hosts.getFirst(), List.copyOf(hosts.subList(1, hosts.size()))));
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

    void send(Command order) {
        if (order instanceof Command.End && !hasGreeted()) {
            close(null);
        } else if (leadsToRankZero || !(order instanceof Command.Input)) {
            link.send(order);
        }
    }

    void awaitEnd() {
        done.join();
    }

    private void run(Semaphore logins) throws IOException, InterruptedException {
        Process started;
        Thread listener;
        Optional<String> version;
        logins.acquire();
        try {
            started = launch();
            if (started == null) {
                return;
            }
            listener = Thread.ofPlatform().daemon().name("agent-errors").start(() -> keepComplaints(started));
            link.watch(this::onSilence);
            version = link.awaitGreeting(started.inputReader(UTF_8));
        } finally {
            logins.release();
        }
        if (version.isEmpty()) {
            fail("cannot start jmpi on host " + host + ": " + lastWords(started, listener));
        } else if (!version.get().equals(Installation.version())) {
            fail("host " + host + " has jmpi " + version.get() + " in " + carrier.home() + ", but this is jmpi "
                    + Installation.version() + "; install the same on every host, or name it with --prefix");
        } else if (relay(started)) {
            link.abandon();
            started.waitFor(TIME_TO_EXIT);
            close(null);
        } else {
            fail("lost the agent on host " + host + ": " + lastWords(started, listener));
        }
    }

    private synchronized @Nullable Process launch() throws IOException {
        if (!isOver) {
            process = janitor.startCarrier(carrier.commandFor(host));
        }
        return process;
    }

    /** Passes events on, and returns whether the agent ended in good order. */
    private boolean relay(Process started) throws IOException {
        synchronized (this) {
            hasGreeted = true;
        }
        link.startWriting(started.getOutputStream());
        while (link.receive(started.inputReader(UTF_8), Event.class) instanceof Event event) {
            if (event instanceof Event.Ended) {
                return true;
            }
            upstream.post(event);
        }
        return false;
    }

    private synchronized boolean hasGreeted() {
        return hasGreeted;
    }

    private void onSilence() {
        fail((hasGreeted() ? "lost host " : "cannot start jmpi on host ") + host + ": nothing was heard from it for "
                + Durations.text(carrier.linkTimeout()) + " (--link-timeout)" + complaintText());
    }

    private String lastWords(Process started, Thread listener) throws InterruptedException {
        String command = carrier.command().getFirst();
        if (!started.waitFor(TIME_TO_EXIT)) {
            return command + " closed its output" + complaintText();
        }
        listener.join(TIME_TO_EXIT);
        boolean lacksJmpi =
                started.exitValue() == NOT_FOUND_STATUS && complaintText().contains("bin/jmpirun");
        return command + " exited with status " + started.exitValue() + complaintText()
                + (lacksJmpi ? "\nInstall jmpi in the same place on every host, or name its place with --prefix." : "");
    }

    private String complaintText() {
        return complaints.stream().map(line -> "\n  " + line).collect(Collectors.joining());
    }

    private void keepComplaints(Process started) {
        try (BufferedReader lines = started.errorReader()) {
            for (String line; (line = lines.readLine()) != null; ) {
                complaints.add(line);
                if (complaints.size() > COMPLAINT_LINES) {
                    complaints.remove();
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
            if (isOver) {
                return;
            }
            isOver = true;
            started = process;
        }
        if (failure != null) {
            upstream.post(new Event.Stopped(failure));
        }
        link.abandon();
        if (started != null) {
            Processes.end(() -> List.of(started.toHandle()), TIME_TO_EXIT);
            janitor.exited(started);
        }
        done.complete(true);
    }
}
