package jmpi.launcher.supervise;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jmpi.internal.startup.diagnosis.RankState;
import jmpi.internal.startup.diagnosis.StallReport;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.util.Durations;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import org.jspecify.annotations.Nullable;

/** Decides when a job has stalled, and gathers what its ranks are doing. It runs on the supervisor's thread. */
final class StallDetector {
    /** A stalled rank repeats its event more often than this. */
    private static final Duration STALL_EVENT_LIFETIME = Duration.ofMillis(1500);

    private static final Duration REPLY_TIMEOUT = Duration.ofSeconds(3);

    private final JobPlan plan;
    private final JobSet jobs;
    private final JobState state;
    private final LaunchNode node;
    private final Deadline[] stalledUntil;
    private final Map<Integer, StallReport.Reply> replies = new HashMap<>();
    private final BitSet awaitedRanks = new BitSet();
    private @Nullable String heading;
    private Deadline replyDeadline = Deadline.NEVER;
    private long askedNs;
    private boolean hasReportedStall;
    private volatile Deadline allStalledUntil = Deadline.PASSED;

    StallDetector(JobPlan plan, JobSet jobs, JobState state, LaunchNode node) {
        this.jobs = jobs;
        this.plan = plan;
        this.state = state;
        this.node = node;
        this.stalledUntil = new Deadline[plan.job().size()];
        Arrays.fill(stalledUntil, Deadline.PASSED);
    }

    void onEvent(Event event) {
        if (event instanceof Event.StateReported(int rank, RankState reply)) {
            replies.put(rank, new StallReport.Reply(reply, askedNs, System.nanoTime()));
            awaitedRanks.clear(rank);
        } else if (event instanceof Event.ReportRequested && heading == null) {
            startReport("what the ranks" + plan.rankMap().ofJob() + " are doing:");
        } else if (event instanceof Event.Stalled(int rank)) {
            stalledUntil[rank] = Deadline.after(STALL_EVENT_LIFETIME);
            allStalledUntil = state.active().stream()
                    .mapToObj(other -> stalledUntil[other])
                    .reduce(Deadline.NEVER, Deadline::min);
            boolean anyRank = plan.reportsAnyStalledRank();
            if (!hasReportedStall && heading == null && (anyRank || jobs.areAllStalled())) {
                hasReportedStall = true;
                startReport((anyRank
                                ? plan.rankMap().describe(rank)
                                : "every rank" + plan.rankMap().ofJob()) + " has been blocked for "
                        + Durations.format(requireNonNull(plan.job().stallTimeout()))
                        + " with nothing moving; the job is left running");
            }
        }
    }

    /** Any thread may call it. */
    boolean isStalled() {
        return !allStalledUntil.hasPassed();
    }

    /** Asks the ranks for their state. */
    void startReport(String firstLine) {
        heading = firstLine;
        replies.clear();
        awaitedRanks.clear();
        awaitedRanks.or(state.active());
        replyDeadline = Deadline.after(REPLY_TIMEOUT);
        askedNs = System.nanoTime();
        node.execute(new Command.QueryState());
    }

    /** Returns the time by which {@link #takeReport} has a report, even if some ranks have not replied. */
    Deadline replyDeadline() {
        return replyDeadline;
    }

    Optional<String> takeReport() {
        if (heading == null || (awaitedRanks.intersects(state.active()) && !replyDeadline.hasPassed())) {
            return Optional.empty();
        }
        RankMap ranks = plan.rankMap();
        String report = heading
                + new StallReport(
                                ranks.size(),
                                ranks.usesAgents() ? ranks::hostName : null,
                                replies,
                                state::describeWithoutReply)
                        .text();
        heading = null;
        replyDeadline = Deadline.NEVER;
        return Optional.of(report);
    }
}
