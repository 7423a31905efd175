package jmpi;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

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
        StringJoiner line = new StringJoiner(" ");
        line.add("transports=" + transports);
        for (Counter counter : Counter.values()) {
            line.add(counter.name().toLowerCase(Locale.ROOT) + "=" + get(counter));
        }
        return line.toString();
    }
}
