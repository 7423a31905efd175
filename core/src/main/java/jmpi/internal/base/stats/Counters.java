package jmpi.internal.base.stats;

import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import jmpi.Counter;

/** One rank's live counters. */
public final class Counters {
    /** By ordinal. */
    public final long[] values = new long[Counter.values().length];

    public void add(Counter counter, long amount) {
        values[counter.ordinal()] += amount;
    }

    /** Raises a peak to {@code value}, if it is lower. */
    public void reach(Counter peak, long value) {
        values[peak.ordinal()] = Math.max(values[peak.ordinal()], value);
    }

    public long get(Counter counter) {
        return values[counter.ordinal()];
    }

    public long[] snapshot() {
        return values.clone();
    }

    /** Returns the transports, then {@code name=value} for each counter of a {@link #snapshot}. */
    public static String describe(List<String> transports, long[] values) {
        StringJoiner line = new StringJoiner(" ");
        line.add("transports=" + transports);
        for (Counter counter : Counter.values()) {
            line.add(counter.name().toLowerCase(Locale.ROOT) + "=" + values[counter.ordinal()]);
        }
        return line.toString();
    }
}
