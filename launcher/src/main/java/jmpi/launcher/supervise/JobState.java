package jmpi.launcher.supervise;

import java.util.BitSet;
import java.util.Objects;
import java.util.Optional;
import jmpi.internal.base.process.Ranges;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.os.Signals;
import jmpi.launcher.os.StandardStreams;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.Failure;
import org.jspecify.annotations.Nullable;

/** What the events so far say about each rank, and which of them mean that the job has failed. */
final class JobState {
    /** Kinds of fault, ordered from the likeliest side effect of another fault to the likeliest root cause. */
    enum Kind {
        OTHER_JOB,
        ABORT,
        EXIT_AFTER_FINALIZE,
        EARLY_EXIT,
        KILLED,
        TIMEOUT,
        FATAL_ERROR
    }

    record Fault(Kind kind, Failure failure) {}

    private final RankMap rankMap;
    private boolean keepsGoing;
    private final StandardStreams streams;
    private final BitSet started = new BitSet();
    private final BitSet dead = new BitSet();
    private final BitSet connected = new BitSet();
    private final BitSet finalized = new BitSet();
    private final BitSet aborted = new BitSet();
    private final BitSet disconnected = new BitSet();
    private final BitSet exited = new BitSet();

    private @Nullable Failure startupFailure;
    private @Nullable Failure lastDeath;
    private @Nullable Fault survivorsFault;

    JobState(JobPlan plan, StandardStreams streams) {
        this.rankMap = plan.rankMap();
        this.keepsGoing = plan.job().keepsGoing();
        this.streams = streams;
    }

    /** Takes note of an event, and returns the fault that it shows, if any. */
    @Nullable
    Fault apply(Event event) {
        switch (event) {
            case Event.Connected(int rank) -> connected.set(rank);
            case Event.Finalized(int rank) -> finalized.set(rank);
            case Event.Started(int rank) -> started.set(rank);
            case Event.OtherJobFailed() -> {
                return new Fault(Kind.OTHER_JOB, new Failure(1, "another job has failed"));
            }
            case Event.HostLost lost -> {
                return onHostLost(lost);
            }
            case Event.Disconnected(int rank) -> disconnected.set(rank);
            case Event.FatalError(Failure failure) -> {
                return new Fault(Kind.FATAL_ERROR, failure);
            }
            case Event.StartupFailed(Failure failure) -> {
                startupFailure = Objects.requireNonNullElse(startupFailure, failure);
                return new Fault(Kind.FATAL_ERROR, failure);
            }
            case Event.Aborted(int rank, int status, String cause) -> {
                aborted.set(rank);
                return fault(Kind.ABORT, rank, status, cause);
            }
            case Event.Exited(int rank, int status) -> {
                exited.set(rank);
                if (status != 0 || connected.get(rank)) {
                    Fault fault = faultOfExit(rank, status);
                    return fault != null && keepsGoing && started.get(rank) ? outlive(rank, fault) : fault;
                }
            }
            default -> {
                return null;
            }
        }
        return faultOfMissingInit();
    }

    /** A JVM's failure to start a program, which explains any failure of a rank. */
    @Nullable
    Failure startupFailure() {
        return startupFailure;
    }

    /** Says that the job is being ended, so that further exits are no deaths to report. */
    void onEnding() {
        keepsGoing = false;
    }

    boolean haveAllStarted() {
        return started.cardinality() == rankMap.size();
    }

    boolean hasSurvivor() {
        return dead.cardinality() < rankMap.size();
    }

    @Nullable
    Failure lastDeath() {
        return lastDeath;
    }

    /** The first rank that closed and then exited with a failure, in a job that keeps going. */
    @Nullable
    Fault survivorsFault() {
        return survivorsFault;
    }

    /** The ranks that are between {@code Mpi.init()} and {@code close()}. */
    BitSet active() {
        BitSet active = running();
        active.and(connected);
        active.andNot(finalized);
        return active;
    }

    /** Says what a rank is doing that did not reply to a query. */
    String describeWithoutReply(int rank) {
        if (exited.get(rank)) {
            return dead.get(rank) ? "died" : "exited";
        }
        if (!connected.get(rank)) {
            return "before Mpi.init()";
        }
        return finalized.get(rank)
                ? "after Mpi.close()"
                : "no answer; suspended, in a debugger or in a long garbage collection";
    }

    /** The ranks that have not exited. */
    BitSet running() {
        BitSet running = new BitSet();
        running.set(0, rankMap.size());
        running.andNot(exited);
        return running;
    }

    /** The ranks whose PMI connection closed without a finalize or an abort, and whose exit has not been seen. */
    BitSet disconnectedEarly() {
        BitSet disconnectedEarly = running();
        disconnectedEarly.and(disconnected);
        disconnectedEarly.andNot(finalized);
        disconnectedEarly.andNot(aborted);
        if (keepsGoing) {
            disconnectedEarly.andNot(started);
        }
        return disconnectedEarly;
    }

    private @Nullable Fault outlive(int rank, Fault fault) {
        if (fault.kind() == Kind.EXIT_AFTER_FINALIZE) {
            survivorsFault = survivorsFault == null ? fault : survivorsFault;
        } else {
            dead.set(rank);
            lastDeath = fault.failure();
            streams.report(fault.failure().message() + "; the job goes on");
        }
        return null;
    }

    private @Nullable Fault onHostLost(Event.HostLost lost) {
        BitSet ranks = new BitSet();
        lost.ranks().forEach(ranks::set);
        ranks.and(running());
        if (!keepsGoing || !ranks.stream().allMatch(started::get)) {
            return new Fault(Kind.FATAL_ERROR, lost.failure());
        }
        exited.or(ranks);
        dead.or(ranks);
        lastDeath = lost.failure();
        streams.report(lost.failure().message()
                + (ranks.isEmpty()
                        ? ""
                        : "\nThe job goes on without " + Ranges.format("rank", ranks) + rankMap.ofJob() + "."));
        return null;
    }

    private @Nullable Fault faultOfExit(int rank, int status) {
        if (aborted.get(rank) || (status == 0 && finalized.get(rank))) {
            return null;
        }
        Optional<String> signal = Signals.nameOf(status);
        if (signal.isPresent()) {
            return fault(Kind.KILLED, rank, status, "was killed by " + signal.get() + " (exit status " + status + ")");
        }
        String exit = "exited with status " + status;
        if (finalized.get(rank)) {
            return fault(Kind.EXIT_AFTER_FINALIZE, rank, status, exit);
        }
        return fault(
                Kind.EARLY_EXIT,
                rank,
                status,
                connected.get(rank) ? exit + " without calling Mpi.close() or MPI.Finalize()" : exit);
    }

    /** A rank that never connects is harmless only if no other rank does. */
    private @Nullable Fault faultOfMissingInit() {
        BitSet absent = (BitSet) exited.clone();
        absent.andNot(connected);
        if (absent.isEmpty() || connected.isEmpty()) {
            return null;
        }
        String cause = "exited without calling Mpi.init(), in which other ranks wait for it";
        return fault(Kind.EARLY_EXIT, absent.nextSetBit(0), 1, cause);
    }

    Fault fault(Kind kind, int rank, int status, String cause) {
        return new Fault(kind, Failure.ofRank(rankMap.describe(rank), status, cause));
    }
}
