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
 * Turns the complaint that every rank's JVM makes about a bad option or a missing class into one message.
 *
 * <p>Such a JVM prints before any rank has connected, so only then is a dry run made to tell its output from a
 * program's. Other jobs pay nothing.
 */
final class StartupCheck {
    private final AppContext section;
    private final Program program;
    private final BooleanSupplier hasConnections;
    private final Host host;
    private final EventSink upstream;
    private boolean isDecided;
    private boolean isRefused;

    StartupCheck(AppContext section, Program program, BooleanSupplier hasConnections, Host host, EventSink upstream) {
        this.section = section;
        this.program = program;
        this.hasConnections = hasConnections;
        this.host = host;
        this.upstream = upstream;
    }

    /** Whether the program can start, so that what the ranks print is worth showing. */
    synchronized boolean passes() {
        if (!isDecided && !hasConnections.getAsBoolean()) {
            program.dryRun().ifPresent(this::run);
        }
        isDecided = true;
        return !isRefused;
    }

    private void run(List<String> dryRun) {
        try {
            Process jvm = section.processOf(dryRun).redirectErrorStream(true).start();
            jvm.getOutputStream().close();
            String complaint = new String(jvm.getInputStream().readAllBytes(), System.err.charset());
            // The JVM refuses with status 1; any other comes from a signal, which says nothing about the program.
            if (jvm.onExit().join().exitValue() == 1) {
                isRefused = true;
                upstream.post(new Event.Refused(
                        new Failure(1, host.where() + "the JVM cannot start the program:\n" + complaint.strip())));
            }
        } catch (IOException e) {
            // Without a dry run the ranks' own output is shown, which at worst repeats itself.
        }
    }
}
