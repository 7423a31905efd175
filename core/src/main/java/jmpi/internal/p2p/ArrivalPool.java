package jmpi.internal.p2p;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Reuses {@link Arrival}s, in sizes that are powers of two, and keeps a bounded number of each size. */
final class ArrivalPool {
    private static final int SMALLEST_BYTES = 32;
    private static final int KEPT_BYTES_PER_SIZE = 1 << 20;

    private final List<ArrayDeque<Arrival>> bySize = new ArrayList<>();

    ArrivalPool(int maxPayloadBytes) {
        while (bySize.size() <= sizeClass(maxPayloadBytes)) {
            bySize.add(new ArrayDeque<>());
        }
    }

    /** Returns the length of the storage that holds a payload. */
    static int capacityFor(int payloadBytes) {
        return SMALLEST_BYTES << sizeClass(payloadBytes);
    }

    Arrival take(int payloadBytes) {
        int sizeClass = sizeClass(payloadBytes);
        Arrival kept = bySize.get(sizeClass).pollLast();
        return kept != null ? kept : new Arrival(capacityFor(payloadBytes));
    }

    void give(Arrival message) {
        ArrayDeque<Arrival> kept = bySize.get(sizeClass(message.storage.length));
        if (kept.size() * (message.storage.length + Credits.OVERHEAD_BYTES) < KEPT_BYTES_PER_SIZE) {
            kept.addLast(message);
        }
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, bytes - 1) / SMALLEST_BYTES);
    }
}
