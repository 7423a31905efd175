package jmpi.internal.p2p;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is queued under the patterns that match it, so any look-up is one hash.
 *
 * <p>A deep queue misses the processor's caches once or more for each pattern. So a shape of pattern with wildcards is
 * only indexed from the first time that one is looked up.
 */
final class UnexpectedQueue {
    private final KeyedQueues<UnexpectedMessage> indexed = new KeyedQueues<>();
    private final boolean[] isIndexed = new boolean[Envelopes.SHAPES];
    /** Kept out of the index, so that a sender who is one message ahead costs no hashing. */
    private @Nullable UnexpectedMessage newest;

    private long arrivals;

    UnexpectedQueue() {
        isIndexed[Envelopes.EXACT] = true;
    }

    void add(UnexpectedMessage message) {
        UnexpectedMessage previous = newest;
        if (previous != null) {
            previous.sequence = arrivals++;
            for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
                if (isIndexed[shape]) {
                    index(previous, shape);
                }
            }
        }
        newest = message;
    }

    /** Returns the oldest message that matches a pattern. */
    @Nullable
    UnexpectedMessage find(long context, long pattern) {
        UnexpectedMessage found = indexed.isEmpty() ? null : oldestIndexed(context, pattern);
        if (found != null) {
            return found;
        }
        found = newest;
        return found != null && found.context == context && Envelopes.matches(pattern, found.envelope) ? found : null;
    }

    /** Removes and returns some messages. It looks at all, and so is for rare events. */
    List<UnexpectedMessage> removeIf(Predicate<UnexpectedMessage> unwanted) {
        if (newest == null && indexed.isEmpty()) {
            return List.of();
        }
        List<UnexpectedMessage> found = Stream.concat(indexed.entries().stream(), Stream.ofNullable(newest))
                .filter(unwanted)
                .distinct()
                .toList();
        found.forEach(this::remove);
        return found;
    }

    /** Returns the messages, oldest first. */
    Stream<UnexpectedMessage> stream() {
        return Stream.concat(indexedInOrder(), Stream.ofNullable(newest));
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(UnexpectedMessage message) {
        if (message == newest) {
            newest = null;
            return;
        }
        for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
            if (isIndexed[shape]) {
                indexed.remove(message.link(shape));
            }
        }
    }

    private @Nullable UnexpectedMessage oldestIndexed(long context, long pattern) {
        int shape = Envelopes.shape(pattern);
        if (!isIndexed[shape]) {
            startIndexing(shape);
        }
        return indexed.oldest(context, pattern);
    }

    private void startIndexing(int shape) {
        isIndexed[shape] = true;
        indexedInOrder().forEachOrdered(message -> index(message, shape));
    }

    private Stream<UnexpectedMessage> indexedInOrder() {
        return indexed.entries().stream().distinct().sorted(Comparator.comparingLong(each -> each.sequence));
    }

    private void index(UnexpectedMessage message, int shape) {
        indexed.add(message.link(shape), message.context, Envelopes.pattern(message.envelope, shape));
    }
}
