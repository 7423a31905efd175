package jmpi.internal.p2p;

import org.jspecify.annotations.Nullable;

/** Receives that wait for a message. Finding the oldest that matches costs the same at any depth. */
final class PostedQueue {
    private final KeyedQueues<Transfer> indexed = new KeyedQueues<>();
    private final int[] indexedByShape = new int[Envelopes.SHAPES];
    /** Kept out of the index, so that a program with one receive at a time never hashes. */
    private @Nullable Transfer newest;

    private long posts;

    void add(Transfer receive) {
        Transfer previous = newest;
        if (previous != null) {
            previous.postOrder = posts++;
            indexed.add(previous.link, previous.context, previous.envelope);
            indexedByShape[Envelopes.shape(previous.envelope)]++;
        }
        receive.posted = true;
        newest = receive;
    }

    /** Removes and returns the oldest receive that matches a message. */
    @Nullable
    Transfer take(long context, long envelope) {
        Transfer found = indexed.isEmpty() ? null : oldestIndexed(context, envelope);
        if (found == null) {
            found = newest;
            if (found == null || found.context != context || !Envelopes.matches(found.envelope, envelope)) {
                return null;
            }
        }
        remove(found);
        return found;
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Transfer receive) {
        receive.posted = false;
        if (receive == newest) {
            newest = null;
        } else {
            indexed.remove(receive.link);
            indexedByShape[Envelopes.shape(receive.envelope)]--;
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
