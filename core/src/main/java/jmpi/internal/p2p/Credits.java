package jmpi.internal.p2p;

import java.util.Arrays;

/**
 * Bounds the eager messages that a sender may have waiting at a receiver. Past its credit a sender sends only
 * envelopes, one for each of its unfinished requests.
 */
final class Credits {
    /** About what a waiting message takes beside its payload. */
    private static final int OVERHEAD_BYTES = 256;

    private static final int BYTES_FOR_ALL_PEERS = 64 << 20;
    private static final int MAX_WINDOW_BYTES = 1 << 20;

    private final int[] available;
    private final int[] owed;
    private final int returnThreshold;

    Credits(int peers, int maxPayloadBytes) {
        int least = 4 * cost(maxPayloadBytes);
        int window = Math.clamp(BYTES_FOR_ALL_PEERS / peers, least, Math.max(least, MAX_WINDOW_BYTES));
        available = new int[peers];
        Arrays.fill(available, window);
        owed = new int[peers];
        returnThreshold = window / 4;
    }

    static int cost(int payloadBytes) {
        return payloadBytes + OVERHEAD_BYTES;
    }

    boolean trySpend(int peer, int payloadBytes) {
        if (available[peer] < cost(payloadBytes)) {
            return false;
        }
        available[peer] -= cost(payloadBytes);
        return true;
    }

    void regain(int peer, int credit) {
        available[peer] += credit;
    }

    /** Notes that a peer's message has been received, and returns the credit to send it now, which is mostly 0. */
    int consume(int peer, int payloadBytes) {
        int total = owed[peer] + cost(payloadBytes);
        boolean due = total >= returnThreshold;
        owed[peer] = due ? 0 : total;
        return due ? total : 0;
    }
}
