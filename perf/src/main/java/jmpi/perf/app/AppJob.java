package jmpi.perf.app;

import java.util.List;
import java.util.function.IntConsumer;
import java.util.stream.DoubleStream;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.bench.BufferKind;
import jmpi.perf.util.Averages;

/** Times one {@link Pattern} from its first step on, with no rehearsal, and then in the steady state. */
final class AppJob {
    /** Starts the line of rank 0's results: milliseconds for each count of first steps, then microseconds a step. */
    static final String RESULT = "result:";

    static final int COLD_BYTES = 512;
    static final List<Integer> FIRST_STEPS = List.of(100, 10_000, 100_000);
    static final List<Integer> STEADY_BYTES = List.of(64, 4 << 10, 32 << 10, 256 << 10, 2 << 20);

    private static final int ROUNDS = 10;
    private static final long ROUND_NS = 30_000_000;

    private AppJob() {}

    /** The arguments are a pattern and a kind of buffer. */
    static void main(String[] args) {
        Pattern pattern = Pattern.valueOf(args[0]);
        BufferKind kind = BufferKind.valueOf(args[1]);
        try (Mpi mpi = Mpi.init()) {
            IntConsumer cold = pattern.prepare(mpi, kind, COLD_BYTES);
            long[] marksNs = new long[FIRST_STEPS.size()];
            long startNs = System.nanoTime();
            for (int mark = 0, step = 0; mark < marksNs.length; mark++) {
                for (int end = FIRST_STEPS.get(mark); step < end; step++) {
                    cold.accept(step);
                }
                marksNs[mark] = System.nanoTime() - startNs;
            }
            StringBuilder line = new StringBuilder(RESULT);
            for (long ns : marksNs) {
                line.append(' ').append(ns / 1e6);
            }
            for (int bytes : STEADY_BYTES) {
                line.append(' ').append(steadyNs(mpi.world(), pattern.prepare(mpi, kind, bytes)) / 1e3);
            }
            if (mpi.world().rank() == 0) {
                System.out.println(line);
            }
        }
    }

    /** Returns the median of the later rounds. Each round's time sets the number of steps in the next. */
    private static double steadyNs(Comm world, IntConsumer step) {
        double[] stepNs = new double[ROUNDS];
        for (int round = 0, steps = world.size(); round < ROUNDS; round++) {
            world.barrier();
            long startNs = System.nanoTime();
            for (int i = 0; i < steps; i++) {
                step.accept(i);
            }
            stepNs[round] = (double) world.allReduce(System.nanoTime() - startNs, Op.MAX) / steps;
            steps = Math.max(world.size(), (int) (ROUND_NS / stepNs[round]));
        }
        return Averages.median(DoubleStream.of(stepNs).skip(ROUNDS / 2));
    }
}
