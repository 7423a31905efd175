package jmpi.launcher;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What every host must know to run its part of a job.
 *
 * @param grace how long a rank has between SIGTERM and SIGKILL
 * @param stallTimeout null if stalls are not watched for
 * @param showsPrompts whether standard output and standard error, in that order, are terminals
 */
record JobSpec(
        int size,
        List<Section> sections,
        Binding binding,
        boolean reportsBindings,
        Carrier carrier,
        Duration grace,
        @Nullable Duration stallTimeout,
        List<Boolean> showsPrompts)
        implements Serializable {}
