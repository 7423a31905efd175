package jmpi.ucx;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import jmpi.ffi.SharedFiles;
import jmpi.ffi.ucx.UcpContext.Resource;
import jmpi.internal.transport.spi.DeviceQueues;

/**
 * Which RDMA transports and ports a rank opens, and how long their queues are. UCX pins pools for every transport on
 * every port, so a small budget allows only some.
 *
 * @param peers how many ranks this one may connect to
 * @param udWindow how many datagrams each peer may leave unacknowledged. Nothing else bounds UD's send pool
 */
record RdmaPlan(List<Resource> resources, DeviceQueues queues, int peers, int udWindow) {
    /** The most ports to use, as in UCX's rendezvous. A further port would pin each page again, and carry no data. */
    static final int RAILS = 2;

    /** The length of a packet buffer, with its descriptor. */
    private static final int BUFFER_BYTES = 8256 + 192;

    private static final int DATAGRAM_BYTES = 4096 + 192;

    /** A send queue on a ConnectX device has four slots for each entry asked for, and a packet takes only one. */
    private static final int SLOTS_PER_ENTRY = 4;

    private static final int SLOT_BYTES = 64;
    private static final int COMPLETION_QUEUE_BYTES = 64 << 10;
    private static final int MIN_SEND_QUEUE = 16;
    private static final int MAX_SEND_QUEUE = 256;
    private static final int MIN_DC_INITIATORS = 4;
    private static final int MAX_DC_INITIATORS = 32;

    /** In a job of more than 256 ranks UCX uses DC, or else UD. */
    private static final int MAX_RC_PEERS = 255;

    private static final int MIN_UD_WINDOW = 2;

    /** UCX's default. */
    private static final int MAX_UD_WINDOW = 1025;

    /** What the smallest plan must leave for registrations. */
    private static final long LEAST_SPARE_BYTES = 512 << 10;

    /**
     * Returns the plan with the most transports on the two nearest ports that takes at most half of the budget, or else
     * the smallest.
     *
     * @param found sorted with the nearest port first
     */
    static RdmaPlan within(long budgetBytes, List<Resource> found, int peers) {
        List<String> ports = found.stream().map(Resource::device).distinct().toList();
        List<RdmaPlan> plans = new ArrayList<>();
        for (int count : new int[] {RAILS, 1}) {
            List<Resource> onPorts = keep(found, each -> ports.indexOf(each.device()) < count);
            List<Resource> fastest = keep(onPorts, each -> !isRedundant(each, onPorts));
            for (List<Resource> resources : List.of(onPorts, fastest, withOneOfRcAndDc(fastest, peers))) {
                plans.add(new RdmaPlan(resources, DeviceQueues.SHORTEST, peers, MIN_UD_WINDOW));
            }
        }
        RdmaPlan chosen = plans.stream()
                .filter(plan -> plan.pinnedBytes() <= budgetBytes / 2)
                .findFirst()
                .orElse(plans.getLast());
        return chosen.with(
                        DeviceQueues.longestThat(queues -> chosen.with(queues).pinnedBytes() <= budgetBytes / 4))
                .withWidestWindowIn(budgetBytes / 2);
    }

    /** Returns the least budget for this plan. Without room, a connection only fails, but UD ends the process. */
    long leastBudgetBytes() {
        return new RdmaPlan(resources, queues, offloadsReads() ? 1 : peers, udWindow).pinnedBytes() + LEAST_SPARE_BYTES;
    }

    /** Tells whether the device performs RDMA reads. If not, UD carries the data, and UCX emulates reads. */
    boolean offloadsReads() {
        return resources.stream()
                .anyMatch(each ->
                        isKind(each, "dc") || isKind(each, "srd") || (isKind(each, "rc") && peers <= MAX_RC_PEERS));
    }

    /** What UCX pins once its pools have grown and all peers are connected. */
    long pinnedBytes() {
        return resources.stream().mapToLong(this::pinnedBytes).sum();
    }

    /** The length of each RC connection's send queue. */
    int rcSendQueue() {
        return Math.clamp(queues.sends() / SLOTS_PER_ENTRY, MIN_SEND_QUEUE, MAX_SEND_QUEUE);
    }

    /** Returns the number of DC send queues, which all peers share. Nothing else bounds DC's outstanding sends. */
    int dcInitiators() {
        return Math.clamp(queues.sends() / (SLOTS_PER_ENTRY * MIN_SEND_QUEUE), MIN_DC_INITIATORS, MAX_DC_INITIATORS);
    }

    int dcSendQueue() {
        return Math.max(MIN_SEND_QUEUE, queues.sends() / dcInitiators());
    }

    private RdmaPlan with(DeviceQueues others) {
        return new RdmaPlan(resources, others, peers, udWindow);
    }

    /** Picks the widest UD window that fits {@code mostBytes}. If UD only sets up connections, any window fits. */
    private RdmaPlan withWidestWindowIn(long mostBytes) {
        RdmaPlan wide = new RdmaPlan(resources, queues, peers, MAX_UD_WINDOW);
        while (wide.udWindow > MIN_UD_WINDOW && !offloadsReads() && wide.pinnedBytes() > mostBytes) {
            wide = new RdmaPlan(resources, queues, peers, wide.udWindow / 2);
        }
        return wide;
    }

    private long pinnedBytes(Resource resource) {
        long buffers = (long) queues.receives() + queues.sends();
        if (isKind(resource, "dc")) {
            buffers = queues.receives() + (long) dcInitiators() * dcSendQueue() * SLOTS_PER_ENTRY;
            return buffers * BUFFER_BYTES + COMPLETION_QUEUE_BYTES;
        }
        if (isKind(resource, "ud") || isKind(resource, "srd")) {
            buffers += offloadsReads() ? 0 : (long) peers * udWindow;
            return buffers * DATAGRAM_BYTES + COMPLETION_QUEUE_BYTES;
        }
        long queuePairBytes = (long) rcSendQueue() * SLOTS_PER_ENTRY * SLOT_BYTES + SharedFiles.PAGE_BYTES;
        return buffers * BUFFER_BYTES + COMPLETION_QUEUE_BYTES + (peers <= MAX_RC_PEERS ? peers * queuePairBytes : 0);
    }

    /** A ConnectX port has each verbs transport again in a faster form, and some that only GPUs and DPUs use. */
    private static boolean isRedundant(Resource resource, List<Resource> all) {
        String faster = resource.transport().replace("_verbs", "_mlx5");
        return !resource.transport().matches("(rc|dc|ud)_(verbs|mlx5)|srd")
                || (!faster.equals(resource.transport())
                        && all.stream()
                                .anyMatch(other -> other.transport().equals(faster)
                                        && other.device().equals(resource.device())));
    }

    /** The choice rests on the job's size alone, so that all ranks make the same one. */
    private static List<Resource> withOneOfRcAndDc(List<Resource> all, int peers) {
        boolean hasBoth = all.stream().anyMatch(each -> isKind(each, "rc"))
                && all.stream().anyMatch(each -> isKind(each, "dc"));
        return hasBoth ? keep(all, each -> !isKind(each, peers > MAX_RC_PEERS ? "rc" : "dc")) : all;
    }

    private static boolean isKind(Resource resource, String kind) {
        return resource.transport().startsWith(kind);
    }

    private static List<Resource> keep(List<Resource> all, Predicate<Resource> wanted) {
        return all.stream().filter(wanted).toList();
    }
}
