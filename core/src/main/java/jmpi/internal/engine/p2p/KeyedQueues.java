package jmpi.internal.engine.p2p;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** First-in, first-out queues in a hash table, keyed by context and pattern. Entries bring their own links. */
final class KeyedQueues<T> {
    private static final int FIRST_BUCKETS = 64;

    /** A search of an {@link Unkeyed} queue that has passed this many entries moves them here. */
    static final int MAX_SEARCHED = 8;

    /** Runs of 128 tags get adjacent buckets, so consecutive tags share cache lines and GC card-table entries. */
    private static final int RUN_SHIFT = 7;

    /** An entry's place in one queue. A queue is a ring, and its oldest link is also in a bucket's chain. */
    static final class Link<T> {
        final T entry;
        private long context;
        private long pattern;
        private Link<T> older = this;
        private Link<T> newer = this;
        private @Nullable Link<T> nextInBucket;

        Link(T entry) {
            this.entry = entry;
        }

        private void unlink() {
            older.newer = newer;
            newer.older = older;
            older = this;
            newer = this;
        }

        private void linkBefore(Link<T> head) {
            older = head.older;
            newer = head;
            head.older.newer = this;
            head.older = this;
        }
    }

    /** One queue with no key, of links that are in no other. Short queues are searched faster than they are hashed. */
    @SuppressWarnings("ReferenceEquality")
    static final class Unkeyed<T> {
        private @Nullable Link<T> oldest;

        @Nullable
        Link<T> oldest() {
            return oldest;
        }

        @Nullable
        Link<T> after(Link<T> link) {
            return link.newer == oldest ? null : link.newer;
        }

        void add(Link<T> link) {
            if (oldest == null) {
                oldest = link;
            } else {
                link.linkBefore(oldest);
            }
        }

        void remove(Link<T> link) {
            if (link == oldest) {
                oldest = after(link);
            }
            link.unlink();
        }
    }

    private @Nullable Link<T>[] buckets = newLinks(FIRST_BUCKETS);
    private int queues;

    boolean isEmpty() {
        return queues == 0;
    }

    @Nullable
    T oldest(long context, long pattern) {
        Link<T> head = head(context, pattern);
        return head == null ? null : head.entry;
    }

    /** Returns every link's entry, in no order. */
    @SuppressWarnings("ReferenceEquality")
    List<T> entries() {
        List<T> entries = new ArrayList<>();
        for (Link<T> first : buckets) {
            for (Link<T> head = first; head != null; head = head.nextInBucket) {
                Link<T> link = head;
                do {
                    entries.add(link.entry);
                    link = link.newer;
                } while (link != head);
            }
        }
        return entries;
    }

    void add(Link<T> link, long context, long pattern) {
        link.context = context;
        link.pattern = pattern;
        Link<T> head = head(context, pattern);
        if (head == null) {
            chain(link);
            if (++queues > buckets.length) {
                grow();
            }
            return;
        }
        link.linkBefore(head);
    }

    @SuppressWarnings("ReferenceEquality")
    void remove(Link<T> link) {
        if (unchain(link)) {
            if (link.newer == link) {
                queues--;
            } else {
                chain(link.newer);
            }
        }
        link.unlink();
    }

    private @Nullable Link<T> head(long context, long pattern) {
        Link<T> head = buckets[bucket(context, pattern)];
        while (head != null && (head.context != context || head.pattern != pattern)) {
            head = head.nextInBucket;
        }
        return head;
    }

    private void chain(Link<T> head) {
        int bucket = bucket(head.context, head.pattern);
        head.nextInBucket = buckets[bucket];
        buckets[bucket] = head;
    }

    /** Takes a link out of its bucket's chain, and tells whether it was there. */
    @SuppressWarnings("ReferenceEquality")
    private boolean unchain(Link<T> link) {
        int bucket = bucket(link.context, link.pattern);
        Link<T> before = null;
        for (Link<T> head = buckets[bucket]; head != null; before = head, head = head.nextInBucket) {
            if (head == link) {
                if (before == null) {
                    buckets[bucket] = link.nextInBucket;
                } else {
                    before.nextInBucket = link.nextInBucket;
                }
                link.nextInBucket = null;
                return true;
            }
        }
        return false;
    }

    private void grow() {
        @Nullable Link<T>[] old = buckets;
        buckets = newLinks(2 * old.length);
        for (Link<T> first : old) {
            for (Link<T> head = first; head != null; ) {
                Link<T> next = head.nextInBucket;
                chain(head);
                head = next;
            }
        }
    }

    private int bucket(long context, long pattern) {
        int mask = buckets.length - 1;
        long mixed = ((pattern >>> RUN_SHIFT) + context * 0xD6E8_FEB8_6659_FD93L) * 0x9E37_79B9_7F4A_7C15L;
        return (int) ((mixed >>> Long.numberOfLeadingZeros(mask)) + (pattern & ((1 << RUN_SHIFT) - 1))) & mask;
    }

    @SuppressWarnings("unchecked")
    static <T> @Nullable Link<T>[] newLinks(int count) {
        return (@Nullable Link<T>[]) new Link<?>[count];
    }
}
