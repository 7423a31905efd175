package jmpi.launcher.supervise;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import jmpi.internal.diagnosis.RankState;
import jmpi.launcher.job.JobPlan;
import jmpi.launcher.node.LaunchNode;
import jmpi.launcher.util.Deadline;
import jmpi.launcher.util.Durations;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import org.jspecify.annotations.Nullable;

/** Decides when a job has stalled, and gathers what its ranks are doing. It runs on the supervisor's thread. */
final class StallDetector {
    /** A stalled rank repeats itself more often than this. */
    private static final Duration NOTICE_HOLDS = Duration.ofMillis(1500);

    private static final Duration TIME_TO_ANSWER = Duration.ofSeconds(3);

    private final JobPlan plan;
    private final JobState state;
    private final LaunchNode site;
    private final Deadline[] stalledUntil;
    private final Map<Integer, RankState> answers = new HashMap<>();
    private final BitSet unanswered = new BitSet();
    private @Nullable String heading;
    private Deadline answersDue = Deadline.NEVER;
    private boolean hasReportedStall;

    StallDetector(JobPlan plan, JobState state, LaunchNode site) {
        this.plan = plan;
        this.state = state;
        this.site = site;
        this.stalledUntil = new Deadline[plan.job().size()];
        Arrays.fill(stalledUntil, Deadline.PASSED);
    }

    void note(Event event) {
        if (event instanceof Event.Described(int rank, RankState answer)) {
            answers.put(rank, answer);
            unanswered.clear(rank);
        } else if (event instanceof Event.ReportWanted && heading == null) {
            ask("what the ranks are doing:");
        } else if (event instanceof Event.Stalled(int rank) && !hasReportedStall && heading == null) {
            stalledUntil[rank] = Deadline.after(NOTICE_HOLDS);
            boolean isOneEnough = plan.oneRankMakesAStall();
            if (isOneEnough || state.communicating().stream().noneMatch(other -> stalledUntil[other].hasPassed())) {
                hasReportedStall = true;
                ask((isOneEnough ? plan.mapping().describe(rank) : "every rank") + " has been blocked for "
                        + Durations.text(requireNonNull(plan.job().stallTimeout()))
                        + " with nothing moving; the job is left running");
            }
        }
    }

    /** Starts a report. */
    void ask(String firstLine) {
        heading = firstLine;
        answers.clear();
        unanswered.clear();
        unanswered.or(state.communicating());
        answersDue = Deadline.after(TIME_TO_ANSWER);
        site.obey(new Command.Query());
    }

    /** When {@link #takeReport} will have one at the latest. */
    Deadline due() {
        return answersDue;
    }

    Optional<String> takeReport() {
        if (heading == null || (unanswered.intersects(state.communicating()) && !answersDue.hasPassed())) {
            return Optional.empty();
        }
        String report = heading + new StallReport(plan.mapping(), answers, state::describeSilent).text();
        heading = null;
        answersDue = Deadline.NEVER;
        return Optional.of(report);
    }
}
