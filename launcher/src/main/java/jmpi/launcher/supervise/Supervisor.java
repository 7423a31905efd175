package jmpi.launcher.supervise;

import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.os.Signals;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.supervise.JobState.Fault;
import jmpi.launcher.supervise.JobState.Kind;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.util.Durations;
import jmpi.launcher.util.Ranges;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.Failure;
import org.jspecify.annotations.Nullable;

/** Runs a job to its end and decides, on one thread, whether and why it failed. */
public final class Supervisor {
    private static final int TIMEOUT_STATUS = 124;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(1);
    private static final Duration TIME_FOR_NEWS = Duration.ofMillis(250);

    private final JobPlan plan;
    private final LaunchNode site;
    private final EventQueue events;
    private final StandardStreams terminal;
    private final JobState state;
    private final StallDetector stalls;
    private final Deadline timeLimit;

    private Supervisor(JobPlan plan, LaunchNode site, EventQueue events, StandardStreams terminal) {
        this.plan = plan;
        this.site = site;
        this.events = events;
        this.terminal = terminal;
        this.state = new JobState(plan.mapping());
        this.stalls = new StallDetector(plan, state, site);
        Optional<Duration> limit = plan.timeLimit();
        this.timeLimit = limit.isPresent() ? Deadline.after(limit.get()) : Deadline.NEVER;
    }

    /** Starts the job and returns when nothing is left of it, with its failure if it had one. */
    public static Optional<Failure> run(JobPlan plan, EventQueue events, StandardStreams terminal)
            throws IOException, InterruptedException {
        try (LaunchNode site = new EventRouter(plan, terminal, events).site) {
            return new Supervisor(plan, site, events, terminal).supervise();
        }
    }

    private Optional<Failure> supervise() throws InterruptedException {
        site.start();
        Fault fault = runUntilFault();
        if (fault != null) {
            fault = rootCause(fault);
            site.obey(new Command.Verdict());
            if (fault.kind() == Kind.EXIT_AFTER_FINALIZE) {
                letOthersFinish();
            }
        }
        site.end(new Command.End(fault != null, fault != null && fault.kind() == Kind.EARLY_EXIT));
        Failure failure = fault == null ? null : fault.failure();
        // Passing the last output on can still fail, or show why the ranks did.
        while (events.next(Deadline.PASSED).orElse(null) instanceof Event event) {
            if (state.apply(event) instanceof Fault late && failure == null) {
                failure = late.failure();
            }
        }
        return Optional.ofNullable(state.refusal() != null ? state.refusal() : failure);
    }

    private @Nullable Fault runUntilFault() throws InterruptedException {
        Deadline lostExit = Deadline.NEVER;
        boolean hasTimedOut = false;
        while (!state.running().isEmpty()) {
            Optional<Event> event = events.next(lostExit.or(stalls.due()).or(hasTimedOut ? Deadline.NEVER : timeLimit));
            if (event.isPresent()) {
                if (state.apply(event.get()) instanceof Fault fault) {
                    return fault;
                }
                if (event.get() instanceof Event.Warned) {
                    site.obey(new Command.Warn());
                }
                stalls.note(event.get());
            } else if (lostExit.hasPassed()) {
                // The rank's process is a wrapper that outlives the program it ran.
                return state.fault(
                        Kind.EARLY_EXIT,
                        state.lost().nextSetBit(0),
                        1,
                        "ended without calling Mpi.close() or MPI.Finalize()");
            }
            if (state.lost().isEmpty()) {
                lostExit = Deadline.NEVER;
            } else if (event.orElse(null) instanceof Event.Disconnected) {
                lostExit = Deadline.after(TIME_TO_EXIT);
            }
            if (!hasTimedOut && timeLimit.hasPassed() && !state.running().isEmpty()) {
                hasTimedOut = true;
                stalls.ask("the job timed out after "
                        + Durations.text(plan.timeLimit().orElseThrow()) + ", with "
                        + Ranges.named("rank", state.running()) + " still running");
            }
            Optional<String> report = stalls.takeReport();
            if (report.isPresent() && hasTimedOut) {
                return new Fault(Kind.STOPPED, new Failure(TIMEOUT_STATUS, report.get()));
            } else if (report.isPresent()) {
                terminal.report(report.get());
            }
        }
        return null;
    }

    /**
     * A peer can notice a rank's death, and fail over it, before the launcher hears of that death. So the ranks that
     * are already on their way out are heard too, and the fault that least depends on the others is chosen.
     */
    private Fault rootCause(Fault first) throws InterruptedException {
        BitSet exiting = new BitSet();
        state.running().stream().filter(site::isExiting).forEach(exiting::set);
        Deadline exits = Deadline.after(TIME_TO_EXIT);
        Deadline news = Deadline.after(TIME_FOR_NEWS);
        Fault root = first;
        while (root.kind() != Kind.STOPPED) {
            exiting.or(state.lost());
            boolean awaitsExit = exiting.intersects(state.running());
            // The launcher's own signal, or word from another host, may be on its way.
            if (!awaitsExit
                    && !Signals.mayBeShared(root.failure().status())
                    && !plan.mapping().usesAgents()) {
                break;
            }
            Optional<Event> event = events.next(awaitsExit ? exits : news);
            if (event.isEmpty()) {
                break;
            }
            if (state.apply(event.get()) instanceof Fault fault && fault.kind().compareTo(root.kind()) > 0) {
                root = fault;
            }
        }
        return root;
    }

    /** A rank that fails after its last MPI call harms no other, and they may still have results to write. */
    private void letOthersFinish() throws InterruptedException {
        Deadline deadline = Deadline.after(TIME_TO_FINISH);
        while (!state.running().isEmpty()) {
            Optional<Event> event = events.next(deadline);
            if (event.isEmpty() || event.get() instanceof Event.Stopped) {
                return;
            }
            var _ = state.apply(event.get());
        }
    }
}
