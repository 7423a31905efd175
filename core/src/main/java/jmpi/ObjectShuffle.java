package jmpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.RandomAccess;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import jmpi.internal.services.objects.ObjectCodec;
import jmpi.internal.services.objects.ObjectMessages;
import jmpi.internal.services.records.KeyHash;
import org.jspecify.annotations.Nullable;

/**
 * Moves objects to the ranks that their keys or their order give them. It does so in rounds, so that few are encoded at
 * a time.
 */
final class ObjectShuffle<T> {
    private static final long ROUND_BYTES = 1 << 20;
    private static final int FIRST_ROUND_ITEMS = 16;

    /** Bounds a round whose items turn out far larger than those before it. */
    private static final int MAX_ROUND_ITEMS = 1 << 14;

    private final Comm comm;
    private final ObjectCodec<T> codec;

    ObjectShuffle(Communicator comm, ObjectCodec<T> codec) {
        this.comm = Agreement.intra(comm);
        this.codec = codec;
    }

    List<T> sort(Collection<? extends T> given, Comparator<? super T> order) {
        requireNonNull(order, "order");
        List<? extends T> items = checked(given);
        Splitters<T> splitters = Splitters.choose(comm, codec, items.size(), items::get, order, tried -> {
                    long[] counts = new long[comm.size()];
                    for (int i = 0; i < items.size(); i++) {
                        counts[tried.rankOf(items.get(i), i, order)]++;
                    }
                    return counts;
                })
                .splitters();
        List<T> own = exchange(items, index -> splitters.rankOf(items.get(index), index, order));
        return Agreement.run(comm, () -> {
            own.sort(order);
            return own;
        });
    }

    List<T> shuffle(Collection<? extends T> given, Function<? super T, ? extends @Nullable Object> key) {
        requireNonNull(key, "key");
        List<? extends T> items = checked(given);
        int ranks = comm.size();
        return exchange(items, index -> KeyHash.rankOf(key.apply(items.get(index)), ranks));
    }

    <K extends @Nullable Object> Map<K, T> reduceByKey(
            Collection<? extends T> given, Function<? super T, ? extends K> key, BinaryOperator<T> op) {
        requireNonNull(key, "key");
        requireNonNull(op, "op");
        List<T> partial = shuffle(combine(checked(given), key, op).values(), key);
        return combine(partial, key, op);
    }

    private <K extends @Nullable Object> Map<K, T> combine(
            List<? extends T> items, Function<? super T, ? extends K> key, BinaryOperator<T> op) {
        return Agreement.run(comm, () -> {
            Map<K, T> byKey = new LinkedHashMap<>();
            BinaryOperator<T> keepsKey = (left, right) -> requireNonNull(op.apply(left, right), "op's result");
            for (T item : items) {
                byKey.merge(key.apply(item), item, keepsKey);
            }
            return byKey;
        });
    }

    private List<? extends T> checked(Collection<? extends T> given) {
        return Agreement.run(comm, () -> {
            List<? extends T> items = given instanceof List<? extends T> list && list instanceof RandomAccess
                    ? list
                    : new ArrayList<>(given);
            for (T item : items) {
                if (item == null) {
                    throw comm.guard.failed(
                            new MpiException(MpiException.Reason.CODEC, "items holds null, which cannot be sent"));
                }
            }
            return items;
        });
    }

    private List<T> exchange(List<? extends T> items, IntUnaryOperator rankOf) {
        ObjectMessages<List<T>> lists = new ObjectMessages<>(comm.impl, codec.forLists());
        List<List<List<T>>> rounds = new ArrayList<>();
        int done = 0;
        long roundItems = FIRST_ROUND_ITEMS;
        while (comm.allReduce(done < items.size(), Op.LOR)) {
            int from = done;
            int to = (int) Math.min(items.size(), from + roundItems);
            List<List<T>> byReceiver = Agreement.run(comm, () -> {
                List<List<T>> parts = listForEachRank((to - from) / comm.size());
                for (int index = from; index < to; index++) {
                    parts.get(rankOf.applyAsInt(index)).add(items.get(index));
                }
                return parts;
            });
            List<T> kept = byReceiver.set(comm.rank(), List.of());
            ObjectMessages.Exchanged<List<T>> round = lists.allToAllUndecoded(byReceiver);
            rounds.add(new ArrayList<>(Agreement.run(comm, round.received())));
            rounds.getLast().set(comm.rank(), kept);
            done = to;
            roundItems = Math.clamp(
                    roundItems * ROUND_BYTES / Math.max(1, round.sentBytes()),
                    1,
                    Math.min(4 * roundItems, MAX_ROUND_ITEMS));
        }
        List<T> all = new ArrayList<>(
                rounds.stream().flatMap(List::stream).mapToInt(List::size).sum());
        for (int sender = 0; sender < comm.size(); sender++) {
            for (List<List<T>> round : rounds) {
                all.addAll(round.get(sender));
            }
        }
        return all;
    }

    private List<List<T>> listForEachRank(int expectedItems) {
        List<List<T>> lists = new ArrayList<>(comm.size());
        for (int rank = 0; rank < comm.size(); rank++) {
            lists.add(new ArrayList<>(expectedItems + expectedItems / 8));
        }
        return lists;
    }
}
