package jmpi.internal.profile;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.internal.profile.RankProfile.Span;

/** The longest calls of a whole run. When it is full, it drops the shorter half and takes no more of those. */
final class Timeline {
    private static final int SPANS_OF_JOB = 200_000;
    private static final int MIN_SPANS = 20;
    private static final int MAX_SPANS = 4096;

    long shortestNs;

    private final int capacity;
    private final List<Span> spans = new ArrayList<>();

    Timeline(int ranks) {
        this.capacity = Math.clamp(SPANS_OF_JOB / ranks, MIN_SPANS, MAX_SPANS);
    }

    synchronized void add(Span span) {
        spans.add(span);
        if (spans.size() < capacity) {
            return;
        }
        long[] lengths = new long[capacity];
        for (int i = 0; i < capacity; i++) {
            lengths[i] = spans.get(i).ns();
        }
        Arrays.sort(lengths);
        shortestNs = lengths[capacity / 2] + 1;
        spans.removeIf(each -> each.ns() < shortestNs);
    }

    synchronized List<Span> snapshot() {
        return new ArrayList<>(spans);
    }
}
