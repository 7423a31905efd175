package jmpi;

import static jmpi.internal.coll.CollectiveCall.NO_ROOT;

import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import jmpi.internal.base.memory.Element;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommImpl;

/** The collectives of a {@link Comm} that take one value, each for the same five types. */
abstract sealed class ScalarCollectives extends Communicator permits Comm {
    ScalarCollectives(Mpi mpi, CommImpl impl) {
        super(mpi, impl);
    }

    /** {@code MPI_Bcast}: as {@link #bcast(int, int)}. */
    public boolean bcast(boolean value, int root) {
        return impl.collectives.callOnScalar(CollectiveVariant.BCAST, Element.BOOLEAN, value ? 1 : 0, null, root) != 0;
    }

    /** {@code MPI_Bcast}: returns the root's value on every rank. */
    public int bcast(int value, int root) {
        return (int) impl.collectives.callOnScalar(CollectiveVariant.BCAST, Element.INT, value, null, root);
    }

    /** {@code MPI_Bcast}: as {@link #bcast(int, int)}. */
    public long bcast(long value, int root) {
        return impl.collectives.callOnScalar(CollectiveVariant.BCAST, Element.LONG, value, null, root);
    }

    /** {@code MPI_Bcast}: as {@link #bcast(int, int)}. */
    public float bcast(float value, int root) {
        return Float.intBitsToFloat((int) impl.collectives.callOnScalar(
                CollectiveVariant.BCAST, Element.FLOAT, Float.floatToRawIntBits(value), null, root));
    }

    /** {@code MPI_Bcast}: as {@link #bcast(int, int)}. */
    public double bcast(double value, int root) {
        return Double.longBitsToDouble(impl.collectives.callOnScalar(
                CollectiveVariant.BCAST, Element.DOUBLE, Double.doubleToRawLongBits(value), null, root));
    }

    /** {@code MPI_Allreduce}: as {@link #allReduce(int, Op)}. */
    public boolean allReduce(boolean value, Op op) {
        return impl.collectives.allReduce(Element.BOOLEAN, value ? 1 : 0, Op.implOf(op)) != 0;
    }

    /** {@code MPI_Allreduce}: returns the reduction of every rank's value. */
    public int allReduce(int value, Op op) {
        return (int) impl.collectives.allReduce(Element.INT, value, Op.implOf(op));
    }

    /** {@code MPI_Allreduce}: as {@link #allReduce(int, Op)}. */
    public long allReduce(long value, Op op) {
        return impl.collectives.allReduce(Element.LONG, value, Op.implOf(op));
    }

    /** {@code MPI_Allreduce}: as {@link #allReduce(int, Op)}. */
    public float allReduce(float value, Op op) {
        return Float.intBitsToFloat(
                (int) impl.collectives.allReduce(Element.FLOAT, Float.floatToRawIntBits(value), Op.implOf(op)));
    }

    /** {@code MPI_Allreduce}: as {@link #allReduce(int, Op)}. */
    public double allReduce(double value, Op op) {
        return Double.longBitsToDouble(
                impl.collectives.allReduce(Element.DOUBLE, Double.doubleToRawLongBits(value), Op.implOf(op)));
    }

    /** {@code MPI_Reduce}: as {@link #reduce(int, Op, int)}. */
    public Optional<Boolean> reduce(boolean value, Op op, int root) {
        boolean[] result = {value};
        reduce(Buf.of(result), Buf.of(result), op, root);
        return rank() == root ? Optional.of(result[0]) : Optional.empty();
    }

    /** {@code MPI_Reduce}: returns the reduction of every rank's value at the root, and nothing elsewhere. */
    public OptionalInt reduce(int value, Op op, int root) {
        int[] result = {value};
        reduce(Buf.of(result), Buf.of(result), op, root);
        return rank() == root ? OptionalInt.of(result[0]) : OptionalInt.empty();
    }

    /** {@code MPI_Reduce}: as {@link #reduce(int, Op, int)}. */
    public OptionalLong reduce(long value, Op op, int root) {
        long[] result = {value};
        reduce(Buf.of(result), Buf.of(result), op, root);
        return rank() == root ? OptionalLong.of(result[0]) : OptionalLong.empty();
    }

    /** {@code MPI_Reduce}: as {@link #reduce(int, Op, int)}. */
    public Optional<Float> reduce(float value, Op op, int root) {
        float[] result = {value};
        reduce(Buf.of(result), Buf.of(result), op, root);
        return rank() == root ? Optional.of(result[0]) : Optional.empty();
    }

    /** {@code MPI_Reduce}: as {@link #reduce(int, Op, int)}. */
    public OptionalDouble reduce(double value, Op op, int root) {
        double[] result = {value};
        reduce(Buf.of(result), Buf.of(result), op, root);
        return rank() == root ? OptionalDouble.of(result[0]) : OptionalDouble.empty();
    }

    /** {@code MPI_Scan}: as {@link #scan(int, Op)}. */
    public boolean scan(boolean value, Op op) {
        return reduceBits(CollectiveVariant.SCAN, Element.BOOLEAN, value ? 1 : 0, op) != 0;
    }

    /** {@code MPI_Scan}: returns the reduction of the values of the ranks up to and including this one. */
    public int scan(int value, Op op) {
        return (int) reduceBits(CollectiveVariant.SCAN, Element.INT, value, op);
    }

    /** {@code MPI_Scan}: as {@link #scan(int, Op)}. */
    public long scan(long value, Op op) {
        return reduceBits(CollectiveVariant.SCAN, Element.LONG, value, op);
    }

    /** {@code MPI_Scan}: as {@link #scan(int, Op)}. */
    public float scan(float value, Op op) {
        return Float.intBitsToFloat(
                (int) reduceBits(CollectiveVariant.SCAN, Element.FLOAT, Float.floatToRawIntBits(value), op));
    }

    /** {@code MPI_Scan}: as {@link #scan(int, Op)}. */
    public double scan(double value, Op op) {
        return Double.longBitsToDouble(
                reduceBits(CollectiveVariant.SCAN, Element.DOUBLE, Double.doubleToRawLongBits(value), op));
    }

    /** {@code MPI_Exscan}: as {@link #exScan(int, Op)}. */
    public boolean exScan(boolean value, Op op) {
        return exScanBits(Element.BOOLEAN, value ? 1 : 0, op) != 0;
    }

    /**
     * {@code MPI_Exscan}: returns the reduction of the values of the ranks below this one. Rank 0 gets the operation's
     * identity, such as 0 for a sum; for an operation of your own it gets 0.
     */
    public int exScan(int value, Op op) {
        return (int) exScanBits(Element.INT, value, op);
    }

    /** {@code MPI_Exscan}: as {@link #exScan(int, Op)}. */
    public long exScan(long value, Op op) {
        return exScanBits(Element.LONG, value, op);
    }

    /** {@code MPI_Exscan}: as {@link #exScan(int, Op)}. */
    public float exScan(float value, Op op) {
        return Float.intBitsToFloat((int) exScanBits(Element.FLOAT, Float.floatToRawIntBits(value), op));
    }

    /** {@code MPI_Exscan}: as {@link #exScan(int, Op)}. */
    public double exScan(double value, Op op) {
        return Double.longBitsToDouble(exScanBits(Element.DOUBLE, Double.doubleToRawLongBits(value), op));
    }

    /** {@code MPI_Gather}: as {@link #gather(int, int)}. */
    public boolean[] gather(boolean value, int root) {
        boolean[] all = new boolean[rank() == root ? size() : 0];
        gather(Buf.of(new boolean[] {value}), Buf.of(all), root);
        return all;
    }

    /** {@code MPI_Gather}: returns every rank's value at the root, by rank, and an empty array elsewhere. */
    public int[] gather(int value, int root) {
        int[] all = new int[rank() == root ? size() : 0];
        gather(Buf.of(new int[] {value}), Buf.of(all), root);
        return all;
    }

    /** {@code MPI_Gather}: as {@link #gather(int, int)}. */
    public long[] gather(long value, int root) {
        long[] all = new long[rank() == root ? size() : 0];
        gather(Buf.of(new long[] {value}), Buf.of(all), root);
        return all;
    }

    /** {@code MPI_Gather}: as {@link #gather(int, int)}. */
    public float[] gather(float value, int root) {
        float[] all = new float[rank() == root ? size() : 0];
        gather(Buf.of(new float[] {value}), Buf.of(all), root);
        return all;
    }

    /** {@code MPI_Gather}: as {@link #gather(int, int)}. */
    public double[] gather(double value, int root) {
        double[] all = new double[rank() == root ? size() : 0];
        gather(Buf.of(new double[] {value}), Buf.of(all), root);
        return all;
    }

    /** {@code MPI_Allgather}: as {@link #allGather(int)}. */
    public boolean[] allGather(boolean value) {
        boolean[] all = new boolean[size()];
        allGather(Buf.of(new boolean[] {value}), Buf.of(all));
        return all;
    }

    /** {@code MPI_Allgather}: returns every rank's value, by rank. */
    public int[] allGather(int value) {
        int[] all = new int[size()];
        allGather(Buf.of(new int[] {value}), Buf.of(all));
        return all;
    }

    /** {@code MPI_Allgather}: as {@link #allGather(int)}. */
    public long[] allGather(long value) {
        long[] all = new long[size()];
        allGather(Buf.of(new long[] {value}), Buf.of(all));
        return all;
    }

    /** {@code MPI_Allgather}: as {@link #allGather(int)}. */
    public float[] allGather(float value) {
        float[] all = new float[size()];
        allGather(Buf.of(new float[] {value}), Buf.of(all));
        return all;
    }

    /** {@code MPI_Allgather}: as {@link #allGather(int)}. */
    public double[] allGather(double value) {
        double[] all = new double[size()];
        allGather(Buf.of(new double[] {value}), Buf.of(all));
        return all;
    }

    private long exScanBits(Element element, long bits, Op op) {
        long result = reduceBits(CollectiveVariant.EXSCAN, element, bits, op);
        return rank() > 0 ? result : op.impl.identityBits(element);
    }

    private long reduceBits(CollectiveVariant variant, Element element, long bits, Op op) {
        return impl.collectives.callOnScalar(variant, element, bits, Op.implOf(op), NO_ROOT);
    }
}
