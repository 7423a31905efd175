package jmpi;

import java.lang.reflect.Array;
import java.util.Arrays;
import jmpi.ArrayShuffle.Column;
import jmpi.internal.services.records.RecordCodec;

/** The steps of sorting by primitive keys. Any such key is handled as a {@code long} that has its order. */
final class ArraySort implements ArrayShuffle.Destinations {
    private final Object keys;
    private final long[] splitters;
    private final long[] positions;
    private final long first;

    /** The keys of one round, unless they are longs already. */
    private final long[] widened;

    private ArraySort(Object keys, Splitters<Long> chosen) {
        this.keys = keys;
        this.splitters = chosen.items().stream().mapToLong(Long::longValue).toArray();
        this.positions = chosen.positions();
        this.first = chosen.first();
        this.widened = new long[keys instanceof long[] ? 0 : Math.min(Array.getLength(keys), ArrayShuffle.ROUND_ITEMS)];
    }

    /** Collectively gives each rank its part of the items, still unsorted. The first column has the keys. */
    static Column[] partition(Comm comm, Column... columns) {
        Object keys = columns[0].array();
        int items = Array.getLength(keys);
        Splitters.Partition<Long> partition = Splitters.choose(
                comm,
                RecordCodec.of(Long.class),
                items,
                index -> keyAt(keys, index),
                Long::compare,
                tried -> ArrayShuffle.count(items, comm.size(), new ArraySort(keys, tried)));
        return ArrayShuffle.exchange(comm, new ArraySort(keys, partition.splitters()), partition.counts(), columns);
    }

    /** Returns the place of each key in a stable order. */
    static int[] placesOf(long[] keys) {
        int[] order = new int[keys.length];
        Arrays.setAll(order, index -> index);
        int[] spare = order.clone();
        mergeSort(keys, spare, order, 0, keys.length);
        for (int place = 0; place < order.length; place++) {
            spare[order[place]] = place;
        }
        return spare;
    }

    @Override
    public void fill(int from, int count, int[] ranks) {
        long[] source = keys instanceof long[] longs ? longs : widened;
        int start = widened.length == 0 ? from : 0;
        for (int i = 0; i < count && widened.length > 0; i++) {
            widened[i] = keyAt(keys, from + i);
        }
        Arrays.fill(ranks, 0, count, 0);
        for (int left = splitters.length + 1; left > 1; left -= left >> 1) {
            halve(source, start, count, first + from, left >> 1, ranks);
        }
    }

    /** Takes one step of a binary search for all keys, with no branch that random ones would mispredict. */
    private void halve(long[] source, int start, int count, long position, int step, int[] ranks) {
        for (int i = 0; i < count; i++) {
            int middle = ranks[i] + step - 1;
            long key = source[start + i];
            long splitter = splitters[middle];
            // This is the difference's sign, even if that overflows.
            long sign = key == splitter
                    ? position + i - positions[middle]
                    : (key - splitter) ^ ((key ^ splitter) & ((key - splitter) ^ key));
            ranks[i] += step & (int) ~(sign >> (Long.SIZE - 1));
        }
    }

    private static long keyAt(Object keys, int index) {
        return switch (keys) {
            case long[] longs -> longs[index];
            case int[] ints -> ints[index];
            case float[] floats -> ordered(floats[index]);
            default -> ordered(((double[]) keys)[index]);
        };
    }

    /** Returns a number that has the order of {@link Double#compare}. */
    private static long ordered(double key) {
        long bits = Double.doubleToLongBits(key);
        return bits < 0 ? bits ^ Long.MAX_VALUE : bits;
    }

    /** Sorts a range of indices into {@code to}. Both arrays start with the same ones. */
    private static void mergeSort(long[] keys, int[] from, int[] to, int start, int end) {
        if (end - start < 2) {
            return;
        }
        int middle = (start + end) >>> 1;
        mergeSort(keys, to, from, start, middle);
        mergeSort(keys, to, from, middle, end);
        for (int at = start, left = start, right = middle; at < end; at++) {
            to[at] = right == end || (left < middle && keys[from[left]] <= keys[from[right]])
                    ? from[left++]
                    : from[right++];
        }
    }
}
