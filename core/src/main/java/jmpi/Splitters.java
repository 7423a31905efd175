package jmpi;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.internal.services.objects.ObjectCodec;
import jmpi.internal.services.objects.ObjectMessages;
import jmpi.internal.services.records.KeyHash;

/**
 * The items at which each rank's part of a sort begins, from rank 1 on. An item's position among all ranks' inputs
 * breaks ties, so that equal keys are shared out too.
 *
 * @param first the position of this rank's first input
 */
@SuppressWarnings("ArrayRecordComponent")
record Splitters<T>(List<T> items, long[] positions, long first) {
    /** A part's size then has a standard deviation of about 2%. */
    private static final int SAMPLES_PER_RANK = 2048;

    private static final double TOLERANCE = 0.1;

    /** The splitters, and how many of this rank's items they give to each rank. */
    record Partition<T>(Splitters<T> splitters, long[] counts) {}

    /** Collectively chooses them from a sample, and from a larger one for as long as a part is too far from even. */
    static <T> Partition<T> choose(
            Comm comm,
            ObjectCodec<T> codec,
            int count,
            IntFunction<T> itemAt,
            Comparator<? super T> order,
            Function<Splitters<T>, long[]> counter) {
        long first = comm.exScan((long) count, Op.SUM);
        long total = comm.allReduce((long) count, Op.SUM);
        ObjectMessages<List<T>> lists = new ObjectMessages<>(comm.impl, codec.forLists());
        for (long wanted = (long) SAMPLES_PER_RANK * comm.size(); ; wanted *= 2) {
            Sample sample = new Sample(total, (int) Math.min(total, wanted));
            List<T> own = IntStream.range(0, sample.size)
                    .mapToLong(sample::positionOf)
                    .filter(position -> position >= first && position < first + count)
                    .mapToObj(position -> itemAt.apply((int) (position - first)))
                    .toList();
            Splitters<T> splitters = pick(comm, lists, sample, own, order, first);
            long[] counts = Agreement.run(comm, () -> counter.apply(splitters));
            long[] sizes = counts.clone();
            comm.allReduce(Buf.of(sizes), Op.SUM);
            double even = (double) total / comm.size();
            if (sample.size == total
                    || LongStream.of(sizes).allMatch(size -> Math.abs(size - even) <= TOLERANCE * even)) {
                return new Partition<>(splitters, counts);
            }
        }
    }

    /** Returns the rank for this rank's input with the given index. */
    int rankOf(T item, int index, Comparator<? super T> order) {
        int low = 0;
        for (int high = items.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            int sign = order.compare(item, items.get(middle));
            if (sign > 0 || (sign == 0 && first + index >= positions[middle])) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    /** One item at random from each of so many equal ranges of positions. Every rank can work out which. */
    private record Sample(long total, int size) {
        long positionOf(int index) {
            long start = startOf(index);
            return start + Math.floorMod(KeyHash.mix(total * size + index), startOf(index + 1) - start);
        }

        private long startOf(int index) {
            return total / size * index + total % size * index / size;
        }
    }

    private static <T> Splitters<T> pick(
            Comm comm,
            ObjectMessages<List<T>> lists,
            Sample sample,
            List<T> own,
            Comparator<? super T> order,
            long first) {
        long[] positions = new long[sample.size == 0 ? 0 : comm.size() - 1];
        var gathered = lists.gatherUndecoded(own, 0);
        List<T> picked = Agreement.run(comm, () -> {
            List<T> all = gathered.get().stream().flatMap(List::stream).toList();
            List<Integer> sorted = IntStream.range(0, all.size())
                    .boxed()
                    .sorted(Comparator.comparing(all::get, order))
                    .toList();
            List<T> items = new ArrayList<>();
            for (int i = 0; i < positions.length && comm.rank() == 0; i++) {
                int index = sorted.get((int) ((i + 1L) * sample.size / comm.size()));
                items.add(all.get(index));
                positions[i] = sample.positionOf(index);
            }
            return items;
        });
        comm.bcast(Buf.of(positions), 0);
        var received = lists.bcastUndecoded(picked, 0);
        return new Splitters<>(Agreement.run(comm, received), positions, first);
    }
}
