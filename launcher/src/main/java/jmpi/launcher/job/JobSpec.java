package jmpi.launcher.job;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import jmpi.launcher.placement.BindingPolicy;
import org.jspecify.annotations.Nullable;

/**
 * What every host must know to run its part of a job.
 *
 * @param grace how long a rank has between SIGTERM and SIGKILL
 * @param stallTimeout null if stalls are not watched for
 * @param isTty whether standard output and standard error, in that order, are terminals
 */
public record JobSpec(
        int size,
        List<AppContext> appContexts,
        BindingPolicy binding,
        boolean reportsBindings,
        RemoteShell remoteShell,
        Duration grace,
        @Nullable Duration stallTimeout,
        List<Boolean> isTty)
        implements Serializable {}
