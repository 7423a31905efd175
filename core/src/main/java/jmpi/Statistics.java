package jmpi;

import java.util.List;
import jmpi.internal.base.stats.Counters;

/** One rank's counters at one moment. Immutable. */
public final class Statistics {
    private final List<String> transports;
    private final long[] values;

    Statistics(List<String> transports, long[] values) {
        this.transports = transports;
        this.values = values;
    }

    /** Describes each transport in use, starting with its name, {@code shm} or {@code ucx}, then its devices. */
    public List<String> transports() {
        return transports;
    }

    /** Returns a counter's value. */
    public long get(Counter counter) {
        return values[counter.ordinal()];
    }

    /** Returns the line that {@code JMPI_STATS=1} prints: the transports, then {@code name=value} for each counter. */
    @Override
    public String toString() {
        return Counters.describe(transports, values);
    }
}
