package jmpi.internal.engine.p2p;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** Reuses {@link UnexpectedMessage}s, in sizes that are powers of two, and keeps a bounded number of each size. */
final class UnexpectedMessagePool {
    private static final int SMALLEST_BYTES = 32;
    private static final int KEPT_BYTES_PER_SIZE = 1 << 20;

    private final List<ArrayDeque<UnexpectedMessage>> bySize = new ArrayList<>();

    UnexpectedMessagePool(int maxPayloadBytes) {
        while (bySize.size() <= sizeClass(maxPayloadBytes)) {
            bySize.add(new ArrayDeque<>());
        }
    }

    /** Returns the length of the storage that holds a payload. */
    static int capacityFor(int payloadBytes) {
        return SMALLEST_BYTES << sizeClass(payloadBytes);
    }

    UnexpectedMessage take(int payloadBytes) {
        int sizeClass = sizeClass(payloadBytes);
        UnexpectedMessage kept = bySize.get(sizeClass).pollLast();
        return kept != null ? kept : new UnexpectedMessage(capacityFor(payloadBytes));
    }

    void give(UnexpectedMessage message) {
        ArrayDeque<UnexpectedMessage> kept = bySize.get(sizeClass(message.storage.length));
        if (kept.size() * (message.storage.length + FlowControl.OVERHEAD_BYTES) < KEPT_BYTES_PER_SIZE) {
            kept.addLast(message);
        }
    }

    private static int sizeClass(int bytes) {
        return Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(0, bytes - 1) / SMALLEST_BYTES);
    }
}
