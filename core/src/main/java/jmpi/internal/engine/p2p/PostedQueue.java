package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.Predicate;
import jmpi.internal.base.process.Ranks;
import org.jspecify.annotations.Nullable;

/**
 * Receives that wait for a message. Most messages match one of the first few, so those are searched. Receives that a
 * search has had to pass are hashed, so finding the oldest that matches costs the same at any depth.
 */
final class PostedQueue {
    private final KeyedQueues<Transfer> indexed = new KeyedQueues<>();
    private final int[] indexedByShape = new int[Envelopes.SHAPES];
    private int indexedCount;
    private long indexings;

    /** The ends of the list of receives that are not hashed. All of them are newer than any hashed receive. */
    private @Nullable Transfer oldest;

    private @Nullable Transfer newest;

    void add(Transfer receive) {
        long pattern = receive.envelope;
        receive.wildcards =
                (pattern < 0 ? Envelopes.ANY_SOURCE : 0) | ((int) pattern == Ranks.ANY ? Envelopes.ANY_TAG : 0);
        receive.posted = true;
        receive.postOrder = Transfer.NOT_INDEXED;
        if (newest == null) {
            oldest = receive;
        } else {
            newest.newer = receive;
            receive.older = newest;
        }
        newest = receive;
    }

    /** Removes and returns the oldest receive that matches a message. */
    @Nullable
    Transfer take(long context, long envelope) {
        Transfer found = oldest;
        if (found == null
                || indexedCount > 0
                || found.context != context
                || (envelope | found.wildcards) != found.envelope) {
            return found == null && indexedCount == 0 ? null : takeAny(context, envelope);
        }
        Transfer next = found.newer;
        oldest = next;
        if (next == null) {
            newest = null;
        } else {
            next.older = null;
            found.newer = null;
        }
        found.posted = false;
        return found;
    }

    void remove(Transfer receive) {
        receive.posted = false;
        if (receive.postOrder != Transfer.NOT_INDEXED) {
            indexed.remove(requireNonNull(receive.link));
            indexedByShape[Envelopes.shape(receive.envelope)]--;
            indexedCount--;
            return;
        }
        Transfer older = receive.older;
        Transfer newer = receive.newer;
        if (older == null) {
            oldest = newer;
        } else {
            older.newer = newer;
        }
        if (newer == null) {
            newest = older;
        } else {
            newer.older = older;
        }
        receive.older = null;
        receive.newer = null;
    }

    /** Removes and returns the receives that pass the test. It scans the whole queue, so use it only rarely. */
    List<Transfer> removeIf(Predicate<Transfer> unwanted) {
        List<Transfer> found = indexed.entries();
        for (Transfer receive = oldest; receive != null; receive = receive.newer) {
            found.add(receive);
        }
        found.removeIf(unwanted.negate());
        found.forEach(this::remove);
        return found;
    }

    private @Nullable Transfer takeAny(long context, long envelope) {
        Transfer found = search(context, envelope);
        if (found != null) {
            remove(found);
        }
        return found;
    }

    private @Nullable Transfer search(long context, long envelope) {
        if (indexedCount > 0 && oldestIndexed(context, envelope) instanceof Transfer found) {
            return found;
        }
        int passed = 0;
        for (Transfer receive = oldest; receive != null; ) {
            if (receive.context == context && (envelope | receive.wildcards) == receive.envelope) {
                return receive;
            }
            receive = receive.newer;
            if (++passed == KeyedQueues.MAX_SEARCHED) {
                indexOldest(passed);
                passed = 0;
            }
        }
        return null;
    }

    private void indexOldest(int count) {
        for (int i = 0; i < count; i++) {
            Transfer receive = requireNonNull(oldest);
            remove(receive);
            receive.posted = true;
            receive.postOrder = indexings++;
            receive.link = receive.link == null ? new KeyedQueues.Link<>(receive) : receive.link;
            indexed.add(receive.link, receive.context, receive.envelope);
            indexedByShape[Envelopes.shape(receive.envelope)]++;
            indexedCount++;
        }
    }

    private @Nullable Transfer oldestIndexed(long context, long envelope) {
        Transfer first = null;
        for (int shape = 0; shape < Envelopes.SHAPES; shape++) {
            Transfer candidate =
                    indexedByShape[shape] == 0 ? null : indexed.oldest(context, Envelopes.pattern(envelope, shape));
            if (candidate != null && (first == null || candidate.postOrder < first.postOrder)) {
                first = candidate;
            }
        }
        return first;
    }
}
