package jmpi.launcher.job;

import java.time.Duration;
import java.util.Optional;
import jmpi.launcher.placement.RankMap;

/**
 * A checked command line: what runs, where, and how it is supervised. Only {@code job} is sent to other hosts.
 *
 * @param reportsAnyStalledRank whether a stall is reported when any rank is blocked, rather than when all are
 */
public record JobPlan(
        JobSpec job,
        RankMap rankMap,
        boolean tagsOutput,
        Optional<Duration> timeLimit,
        boolean reportsAnyStalledRank) {}
