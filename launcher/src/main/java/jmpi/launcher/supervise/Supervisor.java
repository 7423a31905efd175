package jmpi.launcher.supervise;

import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import jmpi.internal.base.process.Ranges;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.os.Signals;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.supervise.JobState.Fault;
import jmpi.launcher.supervise.JobState.Kind;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.util.Durations;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.Failure;
import org.jspecify.annotations.Nullable;

/** Runs a job to its end and decides, on one thread, whether and why it failed. */
final class Supervisor {
    private static final int TIMEOUT_STATUS = 124;
    private static final Duration FINISH_TIMEOUT = Duration.ofSeconds(2);
    private static final Duration EXIT_TIMEOUT = Duration.ofSeconds(1);
    private static final Duration LATE_EVENT_TIMEOUT = Duration.ofMillis(250);

    private final JobPlan plan;
    final LaunchNode node;
    private final JobSet jobs;
    private final EventQueue events;
    private final StandardStreams streams;
    private final JobState state;
    final StallDetector stalls;
    private final Deadline timeLimit;

    Supervisor(JobPlan plan, JobSet jobs, LaunchNode node, EventQueue events, Deadline timeLimit) {
        this.plan = plan;
        this.jobs = jobs;
        this.node = node;
        this.events = events;
        this.streams = jobs.streams;
        this.state = new JobState(plan, streams);
        this.stalls = new StallDetector(plan, jobs, state, node);
        this.timeLimit = timeLimit;
    }

    /**
     * Starts the job, and returns when nothing is left of it. A fault goes to the {@link JobSet}, unless it is returned
     * as a failure to spawn.
     */
    Optional<Failure> supervise() throws InterruptedException {
        node.start();
        Fault fault = runUntilFault();
        int number = plan.job().spawnNumber();
        boolean isSpawnFailure = number != 0 && !state.haveAllStarted();
        if (fault != null && !isSpawnFailure) {
            jobs.onFailing(number);
        }
        if (fault != null) {
            fault = rootCause(fault);
            state.onEnding();
            node.execute(new Command.AcknowledgeAborts());
            if (fault.kind() == Kind.EXIT_AFTER_FINALIZE) {
                letOthersFinish();
            }
        }

        if (fault != null && !isSpawnFailure && fault.kind() != Kind.TIMEOUT) {
            jobs.endAll();
        }
        node.shutdown(new Command.Shutdown(fault != null, fault != null && fault.kind() == Kind.EARLY_EXIT));

        // Events from the shutdown may report a failure to forward output, or explain why the ranks failed.
        while (events.next(Deadline.PASSED).orElse(null) instanceof Event event) {
            if (state.apply(event) instanceof Fault late && fault == null) {
                fault = late;
            }
        }
        fault = state.startupFailure() instanceof Failure failure
                ? new Fault(Kind.FATAL_ERROR, failure)
                : fault != null ? fault : state.survivorsFault();
        if (isSpawnFailure) {
            return Optional.ofNullable(fault).map(Fault::failure);
        }
        jobs.onJobEnd(number, state.hasSurvivor(), state.lastDeath());
        if (fault != null) {
            jobs.onFault(number, fault);
        }
        return Optional.empty();
    }

    private @Nullable Fault runUntilFault() throws InterruptedException {
        Deadline exitDeadline = Deadline.NEVER;
        boolean hasTimedOut = false;
        while (!state.running().isEmpty()) {
            Optional<Event> event =
                    events.next(exitDeadline.min(stalls.replyDeadline()).min(hasTimedOut ? Deadline.NEVER : timeLimit));
            if (event.isPresent()) {
                if (state.apply(event.get()) instanceof Fault fault) {
                    return fault;
                }
                if (event.get() instanceof Event.WarningSignalReceived) {
                    node.execute(new Command.ForwardWarningSignal());
                }
                stalls.onEvent(event.get());
            } else if (exitDeadline.hasPassed()) {
                // The rank's PMI connection closed but its process lives on, as a wrapper script may.
                return state.fault(
                        Kind.EARLY_EXIT,
                        state.disconnectedEarly().nextSetBit(0),
                        1,
                        "ended without calling Mpi.close() or MPI.Finalize()");
            }
            if (state.disconnectedEarly().isEmpty()) {
                exitDeadline = Deadline.NEVER;
            } else if (event.orElse(null) instanceof Event.Disconnected) {
                exitDeadline = Deadline.after(EXIT_TIMEOUT);
            }
            if (!hasTimedOut && timeLimit.hasPassed() && !state.running().isEmpty()) {
                hasTimedOut = true;
                stalls.startReport("the job timed out after "
                        + Durations.format(plan.timeLimit().orElseThrow()) + ", with "
                        + Ranges.format("rank", state.running())
                        + plan.rankMap().ofJob() + " still running");
            }
            Optional<String> report = stalls.takeReport();
            if (report.isPresent() && hasTimedOut) {
                return new Fault(Kind.TIMEOUT, new Failure(TIMEOUT_STATUS, report.get()));
            } else if (report.isPresent()) {
                streams.report(report.get());
            }
        }
        return null;
    }

    /**
     * Waits for the ranks that are already exiting, and returns the fault that is the likeliest root cause. A rank's
     * death can make a peer fail before the launcher hears of that death.
     */
    private Fault rootCause(Fault first) throws InterruptedException {
        BitSet exiting = new BitSet();
        state.running().stream().filter(node::isExiting).forEach(exiting::set);
        Deadline exits = Deadline.after(EXIT_TIMEOUT);
        Deadline lateEvents = Deadline.after(LATE_EVENT_TIMEOUT);
        Fault root = first;
        while (root.kind().compareTo(Kind.TIMEOUT) < 0) {
            exiting.or(state.disconnectedEarly());
            boolean awaitsExit = exiting.intersects(state.running());
            // The launcher's own signal, or an event from another host, may be on its way.
            if (!awaitsExit
                    && !Signals.mayBeGroupSignal(root.failure().status())
                    && !plan.rankMap().usesAgents()) {
                break;
            }
            Optional<Event> event = events.next(awaitsExit ? exits : lateEvents);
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
        Deadline deadline = Deadline.after(FINISH_TIMEOUT);
        while (!state.running().isEmpty()) {
            Optional<Event> event = events.next(deadline);
            if (event.isEmpty() || event.get() instanceof Event.FatalError || event.get() instanceof Event.HostLost) {
                return;
            }
            var _ = state.apply(event.get());
        }
    }
}
