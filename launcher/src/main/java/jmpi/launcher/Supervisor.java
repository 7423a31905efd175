package jmpi.launcher;

import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import jmpi.launcher.JobState.Fault;
import jmpi.launcher.JobState.Kind;
import org.jspecify.annotations.Nullable;

/** Runs a job to its end and decides, on one thread, whether and why it failed. */
final class Supervisor {
    private static final int TIMEOUT_STATUS = 124;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(1);
    private static final Duration TIME_FOR_NEWS = Duration.ofMillis(250);

    private final JobPlan plan;
    private final Site site;
    private final Events events;
    private final Terminal terminal;
    private final JobState state;
    private final StallWatch stalls;
    private final Deadline timeLimit;

    Supervisor(JobPlan plan, Site site, Events events, Terminal terminal) {
        this.plan = plan;
        this.site = site;
        this.events = events;
        this.terminal = terminal;
        this.state = new JobState(plan.mapping());
        this.stalls = new StallWatch(plan, state, site);
        Optional<Duration> limit = plan.options().timeLimit();
        this.timeLimit = limit.isPresent() ? Deadline.after(limit.get()) : Deadline.NEVER;
    }

    Optional<Failure> run() throws InterruptedException {
        site.start();
        Fault fault = runUntilFault();
        if (fault != null) {
            fault = rootCause(fault);
            site.obey(new Order.Verdict());
            if (fault.kind() == Kind.EXIT_AFTER_FINALIZE) {
                letOthersFinish();
            }
        }
        site.end(new Order.End(fault != null, fault != null && fault.kind() == Kind.EARLY_EXIT));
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
                    site.obey(new Order.Warn());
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
                        + Times.text(plan.options().timeLimit().orElseThrow()) + ", with "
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
