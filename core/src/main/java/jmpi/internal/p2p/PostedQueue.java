package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. Most messages match one of the first few, so those are searched. Receives that a
 * search has had to pass are hashed, so finding the oldest that matches costs the same at any depth.
 */
final class PostedQueue {
    private final KeyedQueues<Transfer> indexed = new KeyedQueues<>();

    private final int[] indexedByShape = new int[Envelopes.SHAPES];

    /** All of these are newer than all that are indexed. */
    private final KeyedQueues.Unkeyed<Transfer> listed = new KeyedQueues.Unkeyed<>();

    private long indexings;

    void add(Transfer receive) {
        receive.posted = true;
        receive.postOrder = Transfer.NOT_INDEXED;
        listed.add(receive.link);
    }

    /** Removes and returns the oldest receive that matches a message. */
    @Nullable
    Transfer take(long context, long envelope) {
        Transfer found = indexed.isEmpty() ? null : oldestIndexed(context, envelope);
        if (found == null) {
            found = oldestListed(context, envelope);
        }
        if (found != null) {
            remove(found);
        }
        return found;
    }

    void remove(Transfer receive) {
        receive.posted = false;
        if (receive.postOrder == Transfer.NOT_INDEXED) {
            listed.remove(receive.link);
        } else {
            indexed.remove(receive.link);
            indexedByShape[Envelopes.shape(receive.envelope)]--;
        }
    }

    /** Removes and returns some receives. It looks at all, and so is for rare events. */
    List<Transfer> removeIf(Predicate<Transfer> unwanted) {
        List<Transfer> found = indexed.entries();
        for (KeyedQueues.Link<Transfer> link = listed.oldest(); link != null; link = listed.after(link)) {
            found.add(link.entry);
        }
        found.removeIf(unwanted.negate());
        found.forEach(this::remove);
        return found;
    }

    private @Nullable Transfer oldestListed(long context, long envelope) {
        int passed = 0;
        for (KeyedQueues.Link<Transfer> link = listed.oldest(); link != null; ) {
            Transfer receive = link.entry;
            if (receive.context == context && Envelopes.matches(receive.envelope, envelope)) {
                return receive;
            }
            link = listed.after(link);
            if (++passed == KeyedQueues.MAX_SEARCHED) {
                indexOldest(passed);
                passed = 0;
            }
        }
        return null;
    }

    private void indexOldest(int count) {
        for (int i = 0; i < count; i++) {
            Transfer receive = requireNonNull(listed.oldest()).entry;
            listed.remove(receive.link);
            receive.postOrder = indexings++;
            indexed.add(receive.link, receive.context, receive.envelope);
            indexedByShape[Envelopes.shape(receive.envelope)]++;
        }
    }

    private @Nullable Transfer oldestIndexed(long context, long envelope) {
        Transfer oldest = null;
        for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
            Transfer candidate =
                    indexedByShape[shape] == 0 ? null : indexed.oldest(context, Envelopes.pattern(envelope, shape));
            if (candidate != null && (oldest == null || candidate.postOrder < oldest.postOrder)) {
                oldest = candidate;
            }
        }
        return oldest;
    }
}
