package jmpi.perf.util;

import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.StatUtils;

/** The two averages that timings call for. */
public final class Averages {
    private Averages() {}

    public static double median(DoubleStream values) {
        return StatUtils.percentile(values.toArray(), 50);
    }

    public static double geometricMean(DoubleStream values) {
        return StatUtils.geometricMean(values.toArray());
    }
}
