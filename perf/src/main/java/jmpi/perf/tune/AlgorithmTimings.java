package jmpi.perf.tune;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import jmpi.perf.util.Averages;

/** The timings of the algorithms that can serve one collective at one length, and the verdict on them. */
record AlgorithmTimings(String usual, Map<String, double[]> secondsByRound) {
    /** Less of a gain than this is taken for noise. */
    private static final double MOST_SHARE_TO_WIN = 0.95;

    /** Returns the usual algorithm unless another clearly beats it, and in three rounds of four. */
    String winner() {
        String best = Collections.min(secondsByRound.keySet(), Comparator.comparingDouble(this::shareOfUsual));
        long lostRounds = shares(best).filter(share -> share >= 1).count();
        return shareOfUsual(best) <= MOST_SHARE_TO_WIN
                        && 4 * lostRounds <= shares(best).count()
                ? best
                : usual;
    }

    private double shareOfUsual(String algorithm) {
        return Averages.median(shares(algorithm));
    }

    /** Compares round by round, so that a change in the machine's speed cancels out. */
    private DoubleStream shares(String algorithm) {
        double[] own = requireNonNull(secondsByRound.get(algorithm));
        double[] base = requireNonNull(secondsByRound.get(usual));
        return IntStream.range(0, own.length).mapToDouble(round -> own[round] / base[round]);
    }

    String describe() {
        StringJoiner text = new StringJoiner(", ");
        double usualMicros = 1e6 * Averages.median(DoubleStream.of(requireNonNull(secondsByRound.get(usual))));
        for (String algorithm : secondsByRound.keySet()) {
            text.add(String.format(Locale.ROOT, "%s %.2f", algorithm, usualMicros * shareOfUsual(algorithm)));
        }
        return text + " us: " + winner() + (winner().equals(usual) ? "" : ", instead of " + usual);
    }
}
