package jmpi;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.function.DoubleBinaryOperator;
import java.util.function.LongBinaryOperator;
import jmpi.ArrayShuffle.Column;
import jmpi.internal.services.records.KeyHash;

/**
 * A communicator's collective sorts and shuffles of primitive arrays, as {@link ObjectCalls} has for objects. They
 * leave the given arrays alone, and return this rank's part in new ones.
 */
public final class ArrayCalls {
    /**
     * Keys, and their values in the same order.
     *
     * @param <V> the type of a primitive array
     * @param keys the keys
     * @param values the same number of elements for each key
     */
    @SuppressWarnings("ArrayRecordComponent")
    public record Keyed<V>(long[] keys, V values) {}

    private interface Combiner<V> {
        void combine(V values, int into, int from);
    }

    private final Comm comm;

    ArrayCalls(Comm comm) {
        this.comm = comm;
    }

    /**
     * Sorts all ranks' keys. Each rank's part follows those of the lower ranks, and is within 10%, or one key, of an
     * even share.
     */
    public long[] sort(long[] keys) {
        return sortKeys(keys, Arrays::sort);
    }

    /** As {@link #sort(long[])}. */
    public int[] sort(int[] keys) {
        return sortKeys(keys, Arrays::sort);
    }

    /** As {@link #sort(long[])}, in the order of {@link Float#compare}. */
    public float[] sort(float[] keys) {
        return sortKeys(keys, Arrays::sort);
    }

    /** As {@link #sort(long[])}, in the order of {@link Double#compare}. */
    public double[] sort(double[] keys) {
        return sortKeys(keys, Arrays::sort);
    }

    /**
     * As {@link #sort(long[])}, and takes each key's values along. Equal keys keep their order, by rank and then by
     * place.
     *
     * @param values a primitive array with the same number of elements for each key
     */
    public <V> Keyed<V> sort(long[] keys, V values) {
        return Agreement.asOneCall(comm, "ArrayCalls.sort", () -> {
            Column[] own = ArraySort.partition(comm, column(keys), valuesOf(keys, values));
            return Agreement.run(comm, () -> keyed(sorted(own)));
        });
    }

    /** Brings equal keys together, on the rank that {@link ObjectCalls#shuffle} gives a {@code Long}. */
    public long[] shuffle(long[] keys) {
        return Agreement.asOneCall(comm, "ArrayCalls.shuffle", () -> (long[]) shuffled(column(keys))[0].array());
    }

    /** As {@link #shuffle(long[])}, and takes each key's values along, as {@link #sort(long[], Object)} does. */
    public <V> Keyed<V> shuffle(long[] keys, V values) {
        return Agreement.asOneCall(
                comm, "ArrayCalls.shuffle", () -> keyed(shuffled(column(keys), valuesOf(keys, values))));
    }

    /**
     * As {@link #shuffle(long[], Object)}, but combines the values of each key, in rank order. The result's keys rise.
     */
    public Keyed<double[]> reduceByKey(long[] keys, double[] values, DoubleBinaryOperator op) {
        requireNonNull(op, "op");
        return reduce(keys, values, (all, into, from) -> all[into] = op.applyAsDouble(all[into], all[from]));
    }

    /** As {@link #reduceByKey(long[], double[], DoubleBinaryOperator)}. */
    public Keyed<long[]> reduceByKey(long[] keys, long[] values, LongBinaryOperator op) {
        requireNonNull(op, "op");
        return reduce(keys, values, (all, into, from) -> all[into] = op.applyAsLong(all[into], all[from]));
    }

    @SuppressWarnings("unchecked")
    private <K> K sortKeys(K keys, Consumer<K> localSort) {
        return Agreement.asOneCall(comm, "ArrayCalls.sort", () -> {
            K own = (K) ArraySort.partition(comm, column(keys))[0].array();
            localSort.accept(own);
            return own;
        });
    }

    private <V> Keyed<V> reduce(long[] keys, V values, Combiner<V> combiner) {
        return Agreement.asOneCall(comm, "ArrayCalls.reduceByKey", () -> {
            Column[] given = {column(keys), valuesOf(keys, values)};
            Column[] partial = shuffled(Agreement.run(comm, () -> combined(sorted(given), combiner)));
            return keyed(Agreement.run(comm, () -> combined(sorted(partial), combiner)));
        });
    }

    @SuppressWarnings({"unchecked", "SuspiciousSystemArraycopy"})
    private static <V> Column[] combined(Column[] sorted, Combiner<V> combiner) {
        long[] keys = (long[]) sorted[0].array();
        V values = (V) sorted[1].array();
        int width = sorted[1].width();
        int distinct = 0;
        for (int i = 0; i < keys.length; i++) {
            if (distinct == 0 || keys[i] != keys[distinct - 1]) {
                keys[distinct] = keys[i];
                System.arraycopy(values, i * width, values, distinct++ * width, width);
                continue;
            }
            for (int element = 0; element < width; element++) {
                combiner.combine(values, (distinct - 1) * width + element, i * width + element);
            }
        }
        Column results = sorted[1].withItems(distinct);
        System.arraycopy(values, 0, results.array(), 0, distinct * width);
        return new Column[] {column(Arrays.copyOf(keys, distinct)), results};
    }

    private Column[] shuffled(Column... columns) {
        long[] keys = (long[]) columns[0].array();
        int size = comm.size();
        ArrayShuffle.Destinations byHash = (from, count, ranks) -> {
            for (int i = 0; i < count; i++) {
                ranks[i] = KeyHash.rankOf(keys[from + i], size);
            }
        };
        return ArrayShuffle.exchange(comm, byHash, ArrayShuffle.count(keys.length, size, byHash), columns);
    }

    private static Column[] sorted(Column[] columns) {
        int[] places = ArraySort.placesOf((long[]) columns[0].array());
        Column[] results = new Column[columns.length];
        for (int i = 0; i < columns.length; i++) {
            results[i] = columns[i].withItems(places.length);
            columns[i].scatter(0, places.length, places, results[i]);
        }
        return results;
    }

    /** A rank that has no keys learns from the others how many values each has. */
    private Column valuesOf(long[] keys, Object values) {
        boolean isPrimitiveArray =
                requireNonNull(values, "values").getClass().isArray() && !(values instanceof Object[]);
        int length = isPrimitiveArray ? Array.getLength(values) : -1;
        int width = comm.allReduce(keys.length == 0 ? 0 : length / keys.length, Op.MAX);
        return Agreement.run(comm, () -> {
            if (length != (long) width * keys.length) {
                throw comm.guard.failed(new MpiException(
                        isPrimitiveArray ? MpiException.Reason.COUNT : MpiException.Reason.TYPE,
                        "values is a " + values.getClass().getTypeName() + (isPrimitiveArray ? " of " + length : "")
                                + ", but must be a primitive array with the same number of elements for each key on all ranks; this rank has "
                                + keys.length + " keys"));
            }
            return new Column(values, width);
        });
    }

    private static Column column(Object keys) {
        return new Column(requireNonNull(keys, "keys"), 1);
    }

    @SuppressWarnings("unchecked")
    private static <V> Keyed<V> keyed(Column[] columns) {
        return new Keyed<>((long[]) columns[0].array(), (V) columns[1].array());
    }
}
