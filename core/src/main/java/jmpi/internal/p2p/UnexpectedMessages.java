package jmpi.internal.p2p;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Messages that wait for a receive. Each is queued under all four patterns that match it, so any look-up is one hash.
 */
final class UnexpectedMessages {
    private final KeyedQueues<Arrival> indexed = new KeyedQueues<>();
    /** Kept out of the index, so that a sender who is one message ahead costs no hashing. */
    private @Nullable Arrival newest;

    void add(Arrival message) {
        Arrival previous = newest;
        if (previous != null) {
            for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
                indexed.add(previous.link(shape), previous.context, Envelopes.pattern(previous.envelope, shape));
            }
        }
        newest = message;
    }

    /** Returns the oldest message that matches a pattern. */
    @Nullable
    Arrival find(long context, long pattern) {
        Arrival found = indexed.isEmpty() ? null : indexed.oldest(context, pattern);
        if (found != null) {
            return found;
        }
        found = newest;
        return found != null && found.context == context && Envelopes.matches(pattern, found.envelope) ? found : null;
    }

    /** Returns at least one message for each context and envelope. */
    Stream<Arrival> stream() {
        return Stream.concat(indexed.heads(), Stream.ofNullable(newest));
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Arrival message) {
        if (message == newest) {
            newest = null;
            return;
        }
        for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
            indexed.remove(message.link(shape));
        }
    }
}
