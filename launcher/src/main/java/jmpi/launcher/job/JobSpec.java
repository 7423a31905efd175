package jmpi.launcher.job;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import jmpi.launcher.placement.BindingPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What every host must know to run its part of a job.
 *
 * @param id tells the job from all others
 * @param spawnNumber 0 for the job on the command line
 * @param grace how long a rank has between SIGTERM and SIGKILL
 * @param stallTimeout null if stalls are not watched for
 * @param isTty whether standard output and standard error, in that order, are terminals
 */
public record JobSpec(
        long id,
        int spawnNumber,
        boolean keepsGoing,
        int size,
        List<AppContext> appContexts,
        BindingPolicy binding,
        boolean reportsBindings,
        RemoteShell remoteShell,
        Duration grace,
        @Nullable Duration stallTimeout,
        List<Boolean> isTty)
        implements Serializable {
    public static long newId() {
        return ThreadLocalRandom.current().nextLong(1, Long.MAX_VALUE);
    }

    /** Spawned ranks share their host with others, and so are not bound. */
    public JobSpec spawned(int number, int ranks, List<AppContext> programs) {
        return new JobSpec(
                newId(),
                number,
                keepsGoing,
                ranks,
                programs,
                BindingPolicy.NONE,
                false,
                remoteShell,
                grace,
                stallTimeout,
                isTty);
    }
}
