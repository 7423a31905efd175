package jmpi.internal.engine.fault;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.BitSet;
import jmpi.MpiException;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.transport.spi.PacketSink;
import jmpi.internal.transport.spi.Transport;

/** Spreads the news of an abort in a job that no launcher watches. */
public record AbortNotices(Transport transport, ProcessTable processes, FaultPackets packets) implements PacketSink {
    /** A peer that takes no packet for this long learns of an abort when this rank closes. */
    private static final long MAX_ABORT_NS = 1_000_000_000;

    /** Tells every rank of the job. */
    public void announce(String message) {
        byte[] whole = message.getBytes(UTF_8);
        byte[] text = Arrays.copyOf(whole, Math.min(whole.length, Transport.SAFE_PAYLOAD_BYTES));
        BitSet untold = new BitSet();
        untold.set(0, processes.worldSize());
        untold.clear(processes.self());
        BitSet unsent = new BitSet();
        long startNs = System.nanoTime();
        do {
            for (int peer = untold.nextSetBit(0); peer >= 0; peer = untold.nextSetBit(peer + 1)) {
                if (processes.whyFailed(peer) != null || packets.trySendAbort(peer, text)) {
                    untold.clear(peer);
                    unsent.set(peer);
                }
            }
            for (int peer = unsent.nextSetBit(0); peer >= 0; peer = unsent.nextSetBit(peer + 1)) {
                unsent.set(peer, processes.whyFailed(peer) == null && !transport.haveLeft(peer));
            }
            if (!transport.poll(this)) {
                Thread.yield();
            }
        } while (!(untold.isEmpty() && unsent.isEmpty()) && System.nanoTime() - startNs < MAX_ABORT_NS);
    }

    /**
     * Drops packets that arrive during an abort. A transport keeps a reference to its last sink, and this sink refers
     * to the engine's transfers, so buffers in use are not collected.
     */
    @Override
    public void onPacket(int peer, long control, long subject, long payload, int bytes) {}

    public void onAbort(int peer, byte[] message) {
        processes.markAborted(new MpiException(
                MpiException.Reason.ABORTED, processes.worldRanksOf(peer), new String(message, UTF_8)));
    }
}
