package jmpi.launcher;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the complaint that every rank's JVM makes about a bad option or a missing class into one message.
 *
 * <p>Such a JVM prints before any rank has connected, so only then is a dry run made to tell its output from a
 * program's. Other jobs pay nothing.
 */
final class StartupCheck {
    private final JobSpec job;
    private final Program program;
    private final PmiServer server;
    private final Events events;
    private boolean isDecided;
    private volatile @Nullable Failure failure;

    StartupCheck(JobSpec job, Program program, PmiServer server, Events events) {
        this.job = job;
        this.program = program;
        this.server = server;
        this.events = events;
    }

    /** Whether the program can start, so that what the ranks print is worth showing. */
    synchronized boolean passes() {
        if (!isDecided && !server.hasConnections()) {
            program.dryRun().ifPresent(this::run);
        }
        isDecided = true;
        return failure == null;
    }

    Optional<Failure> failure() {
        return Optional.ofNullable(failure);
    }

    private void run(List<String> dryRun) {
        try {
            Process jvm = job.processOf(dryRun).redirectErrorStream(true).start();
            jvm.getOutputStream().close();
            String complaint = new String(jvm.getInputStream().readAllBytes(), System.err.charset());
            // The JVM refuses with status 1; any other comes from a signal, which says nothing about the program.
            if (jvm.onExit().join().exitValue() == 1) {
                Failure refusal = new Failure(1, "the JVM cannot start the program:\n" + complaint.strip());
                failure = refusal;
                events.post(new Event.Stopped(refusal));
            }
        } catch (IOException e) {
            // Without a dry run the ranks' own output is shown, which at worst repeats itself.
        }
    }
}
