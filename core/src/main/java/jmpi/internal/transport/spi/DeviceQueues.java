package jmpi.internal.transport.spi;

import java.util.function.Predicate;

/**
 * The lengths of an RDMA transport's queues, each of whose entries pins a packet buffer.
 *
 * @param receives the receive queue, which all peers share
 * @param sends how many sends may await their completion, to all peers together
 * @param sendsPerPeer how many packets a peer may be sent before it has polled
 * @param unsignaledSends how many sends to a peer may pass before one asks for a completion. Until then they keep their
 *     buffers, so anything but 0 lets enough peers hold all of {@code sends} for good
 */
public record DeviceQueues(int receives, int sends, int sendsPerPeer, int unsignaledSends) {
    /** UCX's own tests hang with a receive queue of 64. */
    public static final DeviceQueues SHORTEST = withReceives(128);

    private static final int MAX_RECEIVES = 4095;
    private static final int MAX_SENDS_PER_PEER = 512;

    /** Returns the longest queues that fit, or the shortest. Short queues cost message rate. */
    public static DeviceQueues longestThat(Predicate<DeviceQueues> fit) {
        // A ConnectX device adds one entry to a receive queue, and rounds that up to a power of two.
        for (int receives = MAX_RECEIVES; receives > SHORTEST.receives; receives /= 2) {
            DeviceQueues queues = withReceives(receives);
            if (fit.test(queues)) {
                return queues;
            }
        }
        return SHORTEST;
    }

    private static DeviceQueues withReceives(int receives) {
        int sends = Math.ceilDiv(receives, 2);
        return new DeviceQueues(receives, sends, Math.min(sends / 2, MAX_SENDS_PER_PEER), 0);
    }
}
