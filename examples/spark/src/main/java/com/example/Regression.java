package com.example;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Logistic regression by gradient descent, on made-up data. It knows neither Spark nor jmpi. */
public final class Regression {
    static final int FEATURES = 8;

    private static final int STEPS = 200;
    private static final double RATE = 1;

    private Regression() {}

    /** Returns rows of features, each followed by its label, 0 or 1. */
    static List<double[]> samples(int count) {
        SplittableRandom random = new SplittableRandom(1);
        return Stream.generate(() -> {
                    double[] row = random.doubles(FEATURES + 1, -1, 1).toArray();
                    row[FEATURES] = 2 * row[0] - row[1] + row[FEATURES] > 0 ? 1 : 0;
                    return row;
                })
                .limit(count)
                .toList();
    }

    /**
     * Returns the weights.
     *
     * @param sum adds to each element of an array those of the processes that have the other rows
     */
    static double[] train(List<double[]> rows, Consumer<double[]> sum) {
        double[] weights = new double[FEATURES];
        // The last element counts the rows.
        double[] gradient = new double[FEATURES + 1];
        for (int step = 0; step < STEPS; step++) {
            Arrays.fill(gradient, 0);
            for (double[] row : rows) {
                double error = predict(weights, row) - row[FEATURES];
                for (int i = 0; i < FEATURES; i++) {
                    gradient[i] += error * row[i];
                }
            }
            gradient[FEATURES] = rows.size();
            sum.accept(gradient);
            for (int i = 0; i < FEATURES; i++) {
                weights[i] -= RATE * gradient[i] / gradient[FEATURES];
            }
        }
        return weights;
    }

    private static double predict(double[] weights, double[] row) {
        double score = 0;
        for (int i = 0; i < FEATURES; i++) {
            score += weights[i] * row[i];
        }
        return 1 / (1 + Math.exp(-score));
    }
}
