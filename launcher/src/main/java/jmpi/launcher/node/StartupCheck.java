package jmpi.launcher.node;

import java.io.IOException;
import java.util.List;
import java.util.function.BooleanSupplier;
import jmpi.launcher.job.AppContext;
import jmpi.launcher.placement.Host;
import jmpi.launcher.program.Program;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;
import jmpi.launcher.wire.Failure;

/**
 * Turns the error that every rank's JVM prints about a bad option or a missing class into one message.
 *
 * <p>Such a JVM prints before any rank has connected, so only then is a dry run made to tell its output from a
 * program's. Other jobs pay nothing.
 */
final class StartupCheck {
    private final AppContext appContext;
    private final Program program;
    private final BooleanSupplier hasConnections;
    private final Host host;
    private final EventSink events;
    private boolean isDecided;
    private boolean hasFailed;

    StartupCheck(AppContext appContext, Program program, BooleanSupplier hasConnections, Host host, EventSink events) {
        this.appContext = appContext;
        this.program = program;
        this.hasConnections = hasConnections;
        this.host = host;
        this.events = events;
    }

    /** Whether the program can start, so that what the ranks print is worth showing. */
    synchronized boolean canStart() {
        if (!isDecided && !hasConnections.getAsBoolean()) {
            program.dryRun().ifPresent(this::run);
        }
        isDecided = true;
        return !hasFailed;
    }

    private void run(List<String> dryRun) {
        try {
            Process jvm =
                    appContext.processBuilder(dryRun).redirectErrorStream(true).start();
            jvm.getOutputStream().close();
            String output = new String(jvm.getInputStream().readAllBytes(), System.err.charset());
            // The JVM refuses with status 1; any other comes from a signal, which says nothing about the program.
            if (jvm.onExit().join().exitValue() == 1) {
                hasFailed = true;
                events.post(new Event.StartupFailed(
                        new Failure(1, host.messagePrefix() + "the JVM cannot start the program:\n" + output.strip())));
            }
        } catch (IOException e) {
            // Without a dry run the ranks' own output is shown, which at worst repeats itself.
        }
    }
}
