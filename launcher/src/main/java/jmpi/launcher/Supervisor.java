package jmpi.launcher;

import java.math.BigDecimal;
import java.time.Duration;
import java.util.BitSet;
import java.util.Optional;
import java.util.StringJoiner;
import jmpi.launcher.JobState.Fault;
import jmpi.launcher.JobState.Kind;

/** Runs a job to its end and decides, on one thread, whether and why it failed. */
final class Supervisor {
    private static final int TIMEOUT_STATUS = 124;
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(2);
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(1);
    private static final Duration TIME_FOR_OWN_SIGNAL = Duration.ofMillis(250);

    private final JobSpec job;
    private final LocalRanks ranks;
    private final Events events;
    private final JobState state;
    private final Deadline timeLimit;

    Supervisor(JobSpec job, LocalRanks ranks, Events events) {
        this.job = job;
        this.ranks = ranks;
        this.events = events;
        this.state = new JobState(job.size());
        this.timeLimit = job.timeLimit().map(Deadline::after).orElse(Deadline.NEVER);
    }

    Optional<Failure> run() throws InterruptedException {
        Optional<Fault> fault = runUntilFault();
        if (fault.isPresent()) {
            fault = Optional.of(rootCause(fault.get()));
            events.announceVerdict();
            if (fault.get().kind() == Kind.EXIT_AFTER_FINALIZE) {
                letOthersFinish();
            } else if (fault.get().kind() == Kind.EARLY_EXIT) {
                ranks.checkStartup();
            }
            ranks.terminate();
        }
        ranks.drain();
        Optional<Failure> failure = fault.map(Fault::failure);
        return ranks.startupFailure().or(() -> failure).or(ranks::outputFailure);
    }

    private Optional<Fault> runUntilFault() throws InterruptedException {
        int started = 0;
        while (!state.running().isEmpty()) {
            boolean hasLostRank = !state.lost().isEmpty();
            Deadline wait = hasLostRank ? Deadline.after(TIME_TO_EXIT) : timeLimit;
            Optional<Event> event = events.next(started < job.size() ? Deadline.PASSED : wait);
            if (event.isPresent()) {
                Optional<Fault> fault = state.apply(event.get());
                if (fault.isPresent()) {
                    return fault;
                }
            } else if (timeLimit.hasPassed()) {
                return Optional.of(timedOut());
            } else if (started < job.size()) {
                ranks.start(started++);
            } else if (hasLostRank) {
                // The rank's process is a wrapper that outlives the program it ran.
                Failure lost = Failure.ofRank(state.lost().nextSetBit(0), 1, "ended without calling Mpi.close()");
                return Optional.of(new Fault(Kind.EARLY_EXIT, lost));
            }
        }
        return Optional.empty();
    }

    /**
     * A peer can notice a rank's death, and fail over it, before the launcher hears of that death. So the ranks that
     * are already on their way out are heard too, and the fault that least depends on the others is chosen.
     */
    private Fault rootCause(Fault first) throws InterruptedException {
        BitSet exiting = state.lost();
        state.running().stream().filter(ranks::isExiting).forEach(exiting::set);
        Deadline exits = Deadline.after(TIME_TO_EXIT);
        Deadline ownSignal = Deadline.after(TIME_FOR_OWN_SIGNAL);
        Fault root = first;
        while (root.kind() != Kind.STOPPED) {
            boolean awaitsExit = exiting.intersects(state.running());
            if (!awaitsExit && !Signals.mayBeShared(root.failure().status())) {
                break;
            }
            Optional<Event> event = events.next(awaitsExit ? exits : ownSignal);
            if (event.isEmpty()) {
                break;
            }
            Optional<Fault> fault = state.apply(event.get());
            if (fault.isPresent() && fault.get().kind().compareTo(root.kind()) > 0) {
                root = fault.get();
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

    private Fault timedOut() {
        String seconds = BigDecimal.valueOf(job.timeLimit().orElseThrow().toMillis(), 3)
                .stripTrailingZeros()
                .toPlainString();
        String message = "the job timed out after " + seconds + " s, with " + named(state.running()) + " still running";
        return new Fault(Kind.STOPPED, new Failure(TIMEOUT_STATUS, message));
    }

    /** Names ranks briefly, as in "ranks 0-3, 7". */
    private static String named(BitSet ranks) {
        StringJoiner text = new StringJoiner(", ", ranks.cardinality() == 1 ? "rank " : "ranks ", "");
        int first = ranks.nextSetBit(0);
        while (first >= 0) {
            int last = ranks.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = ranks.nextSetBit(last + 1);
        }
        return text.toString();
    }
}
