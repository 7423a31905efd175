package jmpi;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.LongStream;
import jmpi.internal.base.datatype.BufferViews;

/**
 * Moves the items of primitive arrays to their ranks, straight into the results. It packs one bounded round of them at
 * a time. Items arrive by sender, and in the sender's order.
 */
final class ArrayShuffle {
    /** Few enough that a round stays in the processor's cache. */
    static final int ROUND_ITEMS = 1 << 14;

    /** So few counters share one word. In memory, each increment would wait for the one before it. */
    private static final int PACKED_COUNTERS = Long.SIZE / Character.SIZE;

    private static final int MAX_LENGTH = Integer.MAX_VALUE - 8;

    /** Gives the ranks of a run of at most {@link #ROUND_ITEMS} items. */
    interface Destinations {
        void fill(int from, int count, int[] ranks);
    }

    /** An array in which each item has {@code width} elements. */
    record Column(Object array, int width) {
        Column withItems(int items) {
            return new Column(Array.newInstance(array.getClass().componentType(), items * width), width);
        }

        /** Copies each of a run of items to its place in another column. */
        @SuppressWarnings("SuspiciousSystemArraycopy")
        void scatter(int from, int count, int[] places, Column target) {
            switch (array) {
                case long[] in
                when width == 1 -> {
                    long[] out = (long[]) target.array;
                    for (int i = 0; i < count; i++) {
                        out[places[i]] = in[from + i];
                    }
                }
                case double[] in
                when width == 1 -> {
                    double[] out = (double[]) target.array;
                    for (int i = 0; i < count; i++) {
                        out[places[i]] = in[from + i];
                    }
                }
                case int[] in
                when width == 1 -> {
                    int[] out = (int[]) target.array;
                    for (int i = 0; i < count; i++) {
                        out[places[i]] = in[from + i];
                    }
                }
                default -> {
                    for (int i = 0; i < count; i++) {
                        System.arraycopy(array, (from + i) * width, target.array, places[i] * width, width);
                    }
                }
            }
        }

        Buf buffer() {
            return new Buf(BufferViews.ofRow(array, "values", 0));
        }

        Blocks blocks(long[] counts, long[] offsets) {
            return Blocks.of(scaled(counts), scaled(offsets));
        }

        private long[] scaled(long[] items) {
            long[] elements = new long[items.length];
            Arrays.setAll(elements, i -> items[i] * width);
            return elements;
        }
    }

    private ArrayShuffle() {}

    /** Returns how many of so many items go to each rank. */
    static long[] count(int items, int size, Destinations destinations) {
        long[] counts = new long[size];
        int[] ranks = new int[Math.min(items, ROUND_ITEMS)];
        for (int from = 0; from < items; ) {
            int count = Math.min(ROUND_ITEMS, items - from);
            destinations.fill(from, count, ranks);
            tally(ranks, count, counts);
            from += count;
        }
        return counts;
    }

    /** @param counts what {@link #count} returns */
    static Column[] exchange(Comm comm, Destinations destinations, long[] counts, Column... columns) {
        int items = (int) LongStream.of(counts).sum();
        long[] incoming = new long[comm.size()];
        comm.allToAll(Buf.of(counts), Buf.of(incoming));
        Column[] results = Agreement.run(
                comm, () -> allocate(comm, columns, LongStream.of(incoming).sum()));
        int[] places = new int[Math.min(items, ROUND_ITEMS)];
        Column[] packed = Agreement.run(comm, () -> allocate(comm, columns, places.length));
        long[] filled = offsetsOf(incoming);
        for (long from = 0, end = comm.allReduce(items, Op.MAX); from < end; from += ROUND_ITEMS) {
            int count = Math.clamp(items - from, 0, ROUND_ITEMS);
            long[] outgoing = new long[comm.size()];
            destinations.fill((int) from, count, places);
            tally(places, count, outgoing);
            long[] starts = offsetsOf(outgoing);
            toPlaces(places, count, starts.clone());
            comm.allToAll(Buf.of(outgoing), Buf.of(incoming));
            for (int i = 0; i < columns.length; i++) {
                columns[i].scatter((int) from, count, places, packed[i]);
                comm.allToAllv(
                        packed[i].buffer(),
                        packed[i].blocks(outgoing, starts),
                        results[i].buffer(),
                        results[i].blocks(incoming, filled));
            }
            Arrays.setAll(filled, sender -> filled[sender] + incoming[sender]);
        }
        return results;
    }

    private static Column[] allocate(Comm comm, Column[] like, long items) {
        Column[] columns = new Column[like.length];
        for (int i = 0; i < like.length; i++) {
            if (items * like[i].width > MAX_LENGTH) {
                throw comm.guard.failed(new MpiException(
                        MpiException.Reason.COUNT,
                        "this rank would get " + items + " items, which do not fit one Java array"));
            }
            columns[i] = like[i].withItems((int) items);
        }
        return columns;
    }

    private static void tally(int[] ranks, int count, long[] counts) {
        if (counts.length > PACKED_COUNTERS) {
            for (int i = 0; i < count; i++) {
                counts[ranks[i]]++;
            }
            return;
        }
        long packed = 0;
        for (int i = 0; i < count; i++) {
            packed += 1L << (ranks[i] * Character.SIZE);
        }
        for (int rank = 0; rank < counts.length; rank++) {
            counts[rank] += (char) (packed >>> (rank * Character.SIZE));
        }
    }

    /** Replaces each rank by the next free place of its block. */
    private static void toPlaces(int[] ranks, int count, long[] next) {
        if (next.length > PACKED_COUNTERS) {
            for (int i = 0; i < count; i++) {
                ranks[i] = (int) next[ranks[i]]++;
            }
            return;
        }
        long packed = 0;
        for (int rank = 0; rank < next.length; rank++) {
            packed += next[rank] << (rank * Character.SIZE);
        }
        for (int i = 0; i < count; i++) {
            int shift = ranks[i] * Character.SIZE;
            ranks[i] = (char) (packed >>> shift);
            packed += 1L << shift;
        }
    }

    private static long[] offsetsOf(long[] counts) {
        long[] offsets = new long[counts.length];
        for (int i = 1; i < counts.length; i++) {
            offsets[i] = offsets[i - 1] + counts[i - 1];
        }
        return offsets;
    }
}
