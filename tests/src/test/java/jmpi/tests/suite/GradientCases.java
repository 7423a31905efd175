package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Type;

/** Half precision and averages, in every reduction, against a model that accumulates in float and rounds once. */
final class GradientCases extends Cases {
    private static final List<Type> HALVES = List.of(Type.FLOAT16, Type.BFLOAT16);

    @Case
    void halvesAreRoundedOnce() {
        for (Type type : HALVES) {
            for (Op op : List.of(Op.SUM, Op.AVG, Op.PROD, Op.MAX)) {
                for (int count : new int[] {1, 100, op == Op.AVG ? 40_000 : 3000}) {
                    checkEveryReduction(type, op, count * size);
                }
            }
        }
    }

    @Case
    void averagesDivideByTheRanksThatContributed() {
        for (int count : new int[] {size, 5000 * size}) {
            float[] bias = new float[count / 3];
            float[][] weights = {new float[count - count / 3], {}};
            Arrays.fill(bias, rank);
            Arrays.fill(weights[0], 2 * rank);
            Buf all = Buf.concat(Buf.of(bias), Buf.ofRows(weights));
            comm.nonblocking().allReduce(all, Op.AVG).waitFor();
            check(
                    weights[0][0] == size - 1 && weights[0][weights[0].length - 1] == size - 1,
                    "the weights are averaged");
            check(bias.length == 0 || bias[0] == (size - 1) / 2f, "the bias is averaged");

            double[] values = new double[2 * count];
            Arrays.fill(values, rank);
            double[] result = new double[2 * count];
            comm.reduce(Buf.of(values).as(Type.DOUBLE_COMPLEX), Buf.of(result).as(Type.DOUBLE_COMPLEX), Op.AVG, 0);
            same(result[2 * count - 1], rank == 0 ? (size - 1) / 2.0 : 0.0);
            comm.reduceScatterBlock(Buf.of(values), Buf.of(result).slice(0, 2L * count / size), Op.AVG);
            same(result[2 * count / size - 1], (size - 1) / 2.0);
        }
        same(comm.allReduce((double) rank, Op.AVG), (size - 1) / 2.0);
        same(comm.scan((double) rank, Op.AVG), rank / 2.0);
        same(comm.exScan((double) rank, Op.AVG), Math.max(0, rank - 1) / 2.0);
        refused(Reason.OPERATION, "does not apply to INT", () -> comm.allReduce(1, Op.AVG));
        refused(
                Reason.OPERATION,
                "for collectives only",
                () -> mpi.reduceLocal(Buf.of(new float[1]), Buf.of(new float[1]), Op.AVG));
        refused(
                Reason.OPERATION,
                "does not apply",
                () -> comm.allReduce(Buf.concat(Buf.of(new float[1]), Buf.of(new double[1])), Op.SUM));
    }

    @Case(minRanks = 3)
    void betweenGroupsTheOtherGroupIsAveraged() {
        try (Comm side = comm.split(rank == 0 ? 0 : 1, rank);
                InterComm between = side.createInter(0, comm, rank == 0 ? 1 : 0, 0)) {
            float[] result = new float[1];
            between.allReduce(Buf.of(new float[] {rank + 1}), Buf.of(result), Op.AVG);
            same(result[0], rank == 0 ? (size + 2) / 2f : 1f);
            short[] half = new short[1];
            between.allReduce(
                    Buf.of(new short[] {Float.floatToFloat16(rank + 1)}).as(Type.FLOAT16),
                    Buf.of(half).as(Type.FLOAT16),
                    Op.AVG);
            same(Float.float16ToFloat(half[0]), result[0]);
        }
    }

    private void checkEveryReduction(Type type, Op op, int count) {
        SplittableRandom random = common.split();
        short[][] inputs = new short[size][count];
        for (short[] input : inputs) {
            for (int i = 0; i < count; i++) {
                // Any bits include NaNs, infinities, and numbers whose sum overflows though their average does not.
                input[i] = i % 2 == 0 ? (short) random.nextInt() : round(type, (float) random.nextGaussian());
            }
        }
        Buf send = Buf.of(inputs[rank]).as(type);
        short[] whole = model(type, op, inputs, size);
        short[] result = inputs[rank].clone();
        Buf recv = Buf.of(result).as(type);
        comm.allReduce(recv, op);
        checkSame(type, result, whole, 0, count);
        Arrays.fill(result, (short) 0);
        comm.nonblocking().allReduce(send, recv, op).waitFor();
        checkSame(type, result, whole, 0, count);
        Arrays.fill(result, (short) 0);
        comm.reduce(send, recv, op, size - 1);
        checkSame(type, result, rank == size - 1 ? whole : new short[count], 0, count);
        comm.reduceScatterBlock(send, recv.slice(0, count / size), op);
        checkSame(type, result, whole, rank * (count / size), count / size);
        comm.scan(send, recv, op);
        checkSame(type, result, model(type, op, inputs, rank + 1), 0, count);
        comm.exScan(send, recv, op);
        checkSame(type, result, model(type, op, inputs, Math.max(1, rank)), 0, count);
        if (op != Op.AVG && size > 1) {
            short[] second = inputs[1].clone();
            mpi.reduceLocal(Buf.of(inputs[0]).as(type), Buf.of(second).as(type), op);
            checkSame(type, second, model(type, op, inputs, 2), 0, count);
        }
    }

    private static void checkSame(Type type, short[] actual, short[] expected, int from, int count) {
        for (int i = 0; i < count; i++) {
            if (Float.compare(widen(type, actual[i]), widen(type, expected[from + i])) != 0) {
                throw new AssertionError(type + "[" + i + "] is " + actual[i] + ", not " + expected[from + i]);
            }
        }
    }

    private static short[] model(Type type, Op op, short[][] inputs, int operands) {
        short[] result = new short[inputs[0].length];
        for (int i = 0; i < result.length; i++) {
            float value = widen(type, inputs[0][i]);
            for (int member = 1; member < operands; member++) {
                float operand = widen(type, inputs[member][i]);
                value = op == Op.PROD ? value * operand : op == Op.MAX ? Math.max(value, operand) : value + operand;
            }
            result[i] = round(type, op == Op.AVG ? value / operands : value);
        }
        return result;
    }

    private static float widen(Type type, short bits) {
        return type.equals(Type.FLOAT16) ? Float.float16ToFloat(bits) : Float.intBitsToFloat(bits << 16);
    }

    private static short round(Type type, float value) {
        if (type.equals(Type.FLOAT16)) {
            return Float.floatToFloat16(value);
        }
        double step = Math.scalb(1.0, Math.max(Math.getExponent(value), Float.MIN_EXPONENT) - 7);
        return (short) (Float.floatToIntBits((float) (Math.rint(value / step) * step)) >> 16);
    }
}
