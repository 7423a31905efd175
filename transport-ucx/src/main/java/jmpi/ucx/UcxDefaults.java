package jmpi.ucx;

import java.util.HashMap;
import java.util.Map;
import java.util.function.ObjIntConsumer;
import jmpi.internal.transport.spi.DeviceQueues;

/** jmpi's defaults for UCX's settings. The environment and any {@code ucx.conf} override them. */
final class UcxDefaults {
    /** With its header, a packet of this payload fits one of UCX's InfiniBand or shared-memory buffers. */
    static final int RDMA_PAYLOAD_BYTES = 8192;

    /** Over TCP each packet costs a system call, so fragments are as long as still fits in the CPU's cache. */
    static final int TCP_FRAGMENT_BYTES = 128 << 10;

    /** Excludes UCX's shared-memory transports, since ranks of one host use jmpi's own. */
    static final String TRANSPORTS = "^sm";

    private static final int BUFFER_BYTES = 8256;
    private static final String TCP_SEGMENT = "512K";
    private static final int UD_SEND_QUEUE = 256;

    private static final String A_YEAR = "525600m";

    private UcxDefaults() {}

    static Map<String, String> forContext() {
        Map<String, String> settings = new HashMap<>();
        settings.put("TLS", TRANSPORTS);
        // UCX's registration cache has no effective bound, and would keep memory pinned after jmpi unregisters it.
        settings.put("RCACHE_ENABLE", "n");
        settings.put("IB_REG_METHODS", "direct");
        // A packet is copied into UCX's pool. Sending it in place would register it, outside the budget.
        settings.put("ZCOPY_THRESH", Integer.toString(BUFFER_BYTES));
        // Huge pages would round every pool up to megabytes.
        settings.put("ALLOC_PRIO", "mmap");
        settings.put("IB_ALLOC", "mmap");
        settings.put("MAX_RMA_RAILS", Integer.toString(RdmaPlan.RAILS));
        // jmpi has its own rendezvous. Without UCX's, 1.19.1 and later do not emulate puts on TCP and EFA.
        settings.put("RNDV_THRESH", "inf");
        // An interface that leads nowhere then fails in seconds, not minutes.
        settings.put("TCP_SYN_CNT", "3");
        settings.put("TCP_MAX_CONN_RETRIES", "2");
        // UCX writes 8 bytes to SYN_CNT's 4-byte field, which zeroes the adjacent TX_MAX_BUFS unless that is set too.
        settings.put("TCP_TX_MAX_BUFS", "-1");
        settings.put("TCP_RX_SEG_SIZE", TCP_SEGMENT);
        return settings;
    }

    /** Raises the send segment size only if jmpi's receive size is in force, since a sent segment must fit. */
    static Map<String, String> forTcp(Map<String, String> inForce) {
        return TCP_SEGMENT.equals(inForce.get("TCP_RX_SEG_SIZE")) ? Map.of("TCP_TX_SEG_SIZE", TCP_SEGMENT) : Map.of();
    }

    /**
     * No pool gets a bound of its own ({@code TX_MAX_BUFS}): at one, RC and DC can deadlock, and UD ends the process.
     * The queues that take buffers from the pools are bounded instead.
     */
    static Map<String, String> forRdma(RdmaPlan plan) {
        DeviceQueues queues = plan.queues();
        Map<String, String> settings = new HashMap<>();
        ObjIntConsumer<String> set = (name, value) -> settings.put(name, Integer.toString(value));
        set.accept("IB_RX_QUEUE_LEN", queues.receives());
        set.accept("IB_RX_BUFS_GROW", queues.sends() / 2);
        set.accept("IB_TX_BUFS_GROW", queues.sends() / 4);
        set.accept("RC_TX_CQ_LEN", queues.sends());
        set.accept("RC_TX_CQ_MODERATION", queues.unsignaledSends());
        set.accept("RC_FC_WND_SIZE", queues.sendsPerPeer());
        set.accept("RC_TX_QUEUE_LEN", plan.rcSendQueue());
        set.accept("DC_MLX5_NUM_DCI", plan.dcInitiators());
        set.accept("DC_MLX5_TX_QUEUE_LEN", plan.dcSendQueue());
        // ud_mlx5 asserts that its receive queue is as long as the ring that holds it, a power of two.
        set.accept("UD_RX_QUEUE_LEN", Integer.highestOneBit(queues.receives() + 1));
        // UD refuses a send queue of 64 or fewer.
        set.accept("UD_TX_QUEUE_LEN", Math.min(UD_SEND_QUEUE, 2 * queues.sends()));
        set.accept("UD_MAX_WINDOW", plan.udWindow());
        if (plan.offloadsReads()) {
            // UCX's keepalives use UD, which a stopped process does not acknowledge. jmpi's probes find dead peers.
            settings.put("UD_TIMEOUT", A_YEAR);
        }
        return settings;
    }
}
