package jmpi.internal.engine.context;

import java.util.ArrayDeque;
import java.util.Arrays;

/**
 * The communicators that this rank freed last, so that late messages for them can be dropped. A message is unlikely to
 * be under way while thousands more are freed, so older ones are forgotten. A look-up allocates nothing.
 */
public final class FreedContexts {
    private static final int REMEMBERED = 4096;

    private final ArrayDeque<Long> oldestFirst = new ArrayDeque<>();
    private long[] sorted = new long[0];
    private int count;

    public void add(long context) {
        if (count == REMEMBERED) {
            int index = Arrays.binarySearch(sorted, 0, count--, oldestFirst.removeFirst());
            System.arraycopy(sorted, index + 1, sorted, index, count - index);
        } else if (count == sorted.length) {
            sorted = Arrays.copyOf(sorted, Math.max(8, 2 * count));
        }
        int index = Arrays.binarySearch(sorted, 0, count, context);
        index = index < 0 ? -index - 1 : index;
        System.arraycopy(sorted, index, sorted, index + 1, count++ - index);
        sorted[index] = context;
        oldestFirst.addLast(context);
    }

    public boolean contains(long context) {
        return Context.isForUser(context) && Arrays.binarySearch(sorted, 0, count, context) >= 0;
    }
}
