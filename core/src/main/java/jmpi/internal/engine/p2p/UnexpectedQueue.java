package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. As in {@link PostedQueue}, the first few are searched. Each that a search has had
 * to pass is queued under the patterns that match it, so a look-up among those is one hash.
 *
 * <p>A deep queue misses the processor's caches once or more for each pattern. So a shape of pattern with wildcards is
 * only indexed from the first time that one is looked up.
 */
final class UnexpectedQueue {
    private final KeyedQueues<UnexpectedMessage> indexed = new KeyedQueues<>();
    private final boolean[] isIndexed = new boolean[Envelopes.SHAPES];
    /** The messages that are searched as a list. All are newer than any indexed message. */
    private final KeyedQueues.Unkeyed<UnexpectedMessage> listed = new KeyedQueues.Unkeyed<>();

    private long arrivals;

    /** The number of waiting messages. Most receives read 0 here, and skip the search. */
    int size;

    UnexpectedQueue() {
        isIndexed[Envelopes.EXACT] = true;
    }

    void add(UnexpectedMessage message) {
        size++;
        message.sequence = Transfer.NOT_INDEXED;
        listed.add(message.exact);
    }

    /** Returns the oldest message that matches a pattern. */
    @Nullable
    UnexpectedMessage find(long context, long pattern) {
        UnexpectedMessage found = indexed.isEmpty() ? null : oldestIndexed(context, pattern);
        if (found != null) {
            return found;
        }
        long wildcards = Envelopes.wildcards(pattern);
        int passed = 0;
        for (KeyedQueues.Link<UnexpectedMessage> link = listed.oldest(); link != null; ) {
            UnexpectedMessage message = link.entry;
            if (message.context == context && (message.envelope | wildcards) == pattern) {
                return message;
            }
            link = listed.after(link);
            if (++passed == KeyedQueues.MAX_SEARCHED) {
                indexOldest(passed);
                passed = 0;
            }
        }
        return null;
    }

    /** Removes and returns the messages that pass the test. It scans the whole queue, so use it only rarely. */
    List<UnexpectedMessage> removeIf(Predicate<UnexpectedMessage> unwanted) {
        if (size == 0) {
            return List.of();
        }
        List<UnexpectedMessage> found = Stream.concat(indexed.entries().stream(), listedInOrder())
                .filter(unwanted)
                .distinct()
                .toList();
        found.forEach(this::remove);
        return found;
    }

    /** Returns the messages, oldest first. */
    Stream<UnexpectedMessage> stream() {
        return Stream.concat(indexedInOrder(), listedInOrder());
    }

    void remove(UnexpectedMessage message) {
        size--;
        if (message.sequence == Transfer.NOT_INDEXED) {
            listed.remove(message.exact);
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

    private void indexOldest(int count) {
        for (int i = 0; i < count; i++) {
            KeyedQueues.Link<UnexpectedMessage> link = requireNonNull(listed.oldest());
            listed.remove(link);
            link.entry.sequence = arrivals++;
            for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
                if (isIndexed[shape]) {
                    index(link.entry, shape);
                }
            }
        }
    }

    private Stream<UnexpectedMessage> listedInOrder() {
        Stream.Builder<UnexpectedMessage> messages = Stream.builder();
        for (KeyedQueues.Link<UnexpectedMessage> link = listed.oldest(); link != null; link = listed.after(link)) {
            messages.add(link.entry);
        }
        return messages.build();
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
