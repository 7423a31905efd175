package jmpi.ucx;

import java.io.IOException;
import jmpi.ffi.ThisProcess;
import jmpi.ffi.ucx.Ucx;

/**
 * UCX's settings, as defaults that a user's own values override. Each is set only where it applies, because UCX warns
 * of variables that nothing read.
 */
final class Tuning {
    /** With its header, a packet of this payload fits one of UCX's InfiniBand buffers. */
    static final int RDMA_PAYLOAD_BYTES = 8192;

    private static final int BUFFER_BYTES = 8256;
    private static final int POOLS_SHARE_OF_BUDGET = 4;
    private static final int MIN_QUEUE_LENGTH = 64;
    private static final int MAX_QUEUE_LENGTH = 4096;
    private static final String TCP_SEGMENT = "512K";

    private Tuning() {}

    /** The least budget in which the shortest queues of this many RDMA transports leave room for transfers. */
    static long leastPinnedBytes(int transports) {
        return (2L << 20) + transports * (512L << 10);
    }

    static void beforeContext(Ucx ucx, boolean hasRdmaDevice) throws IOException {
        // Ranks of one host have jmpi's own shared memory.
        set("TLS", "^sm");
        // UCX's registration cache has no bound that counts here, and with it unmapping would not unpin.
        set("RCACHE_ENABLE", "n");
        if (ucx.minorVersion() <= 15 && hasRdmaDevice) {
            set("IB_REG_METHODS", "direct");
        }
        // A packet is copied into UCX's pool. Sending it in place would register it, outside the budget.
        set("ZCOPY_THRESH", BUFFER_BYTES);
        // Huge pages would round every pool up to megabytes.
        set("ALLOC_PRIO", "mmap");
    }

    static void beforeWorker(Fabric fabric) throws IOException {
        if (fabric.hasTcp()) {
            // An interface that leads nowhere then fails in seconds, not minutes.
            set("TCP_SYN_CNT", 3);
            set("TCP_MAX_CONN_RETRIES", 2);
            // UCX stores SYN_CNT as eight bytes in a field of four, which zeroes this neighbour unless it is set too.
            set("TCP_TX_MAX_BUFS", -1);
        }
        // Over TCP, UCX carries a put as acknowledged segments. No rank may send longer ones than another takes.
        if (fabric.hasTcp() && System.getenv("UCX_TCP_RX_SEG_SIZE") == null) {
            set("TCP_TX_SEG_SIZE", TCP_SEGMENT);
            set("TCP_RX_SEG_SIZE", TCP_SEGMENT);
        }
        int transports = fabric.rdma().size();
        if (transports == 0) {
            return;
        }
        // Short queues cost message rate, so they are as long as their share of the budget allows.
        long buffers = fabric.budget().safeBytes() / POOLS_SHARE_OF_BUDGET / transports / BUFFER_BYTES;
        int queueLength = Integer.highestOneBit(Math.clamp(buffers / 3, MIN_QUEUE_LENGTH, MAX_QUEUE_LENGTH));
        set("IB_RX_QUEUE_LEN", queueLength);
        set("IB_TX_QUEUE_LEN", Math.min(256, 2 * queueLength));
        set("IB_RX_BUFS_GROW", queueLength / 2);
        set("IB_TX_BUFS_GROW", queueLength / 2);
        set("IB_TX_MAX_BUFS", 2 * queueLength);
        set("IB_ALLOC", "mmap");
    }

    private static void set(String name, Object value) throws IOException {
        ThisProcess.setDefault("UCX_" + name, value.toString());
    }
}
