package jmpi.internal.p2p;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.spi.JobMember;
import jmpi.internal.spi.PacketSink;
import jmpi.internal.spi.Transport;

/** Finds deaths, and spreads the news of them and of an abort, in a job that no launcher watches. */
public final class FailureNotices implements PacketSink {
    /** A peer that takes no packet for this long learns of an abort when this rank closes. */
    private static final long MAX_ABORT_NS = 1_000_000_000;

    private final JobMember job;
    private final Transport transport;
    private final ProcessTable processes;
    private final PacketSender sender;

    FailureNotices(JobMember job, Transport transport, ProcessTable processes, PacketSender sender) {
        this.job = job;
        this.transport = transport;
        this.processes = processes;
        this.sender = sender;
    }

    /** Tells every peer. It bypasses the engine's queues, whose state may be damaged. */
    public void announceAbort(String message) {
        byte[] text = message.getBytes(UTF_8);
        Memory payload = ContiguousMemory.ofArray(text, MemorySegment.ofArray(text));
        int bytes = Math.min(text.length, Transport.SAFE_PAYLOAD_BYTES);
        BitSet untold = new BitSet();
        untold.set(0, processes.size());
        untold.clear(processes.self());
        long startNs = System.nanoTime();
        do {
            for (int peer = untold.nextSetBit(0); peer >= 0; peer = untold.nextSetBit(peer + 1)) {
                if (processes.whyFailed(peer) != null
                        || transport.trySend(peer, Packets.control(Packets.ABORT), 0, payload, 0, bytes)) {
                    untold.clear(peer);
                }
            }
            if (!transport.poll(this)) {
                Thread.yield();
            }
        } while (!untold.isEmpty() && System.nanoTime() - startNs < MAX_ABORT_NS);
    }

    /** Drops what comes during an abort. A transport keeps its last sink, and through this one the buffers in use. */
    @Override
    public void onPacket(int peer, long control, long subject, long payload, int bytes) {}

    boolean isNeeded() {
        return !job.isLaunched();
    }

    /** Marks the peers that have died since the last call. */
    void findDeaths() {
        if (!isNeeded()) {
            return;
        }
        if (job.reportedAbort() instanceof MpiException abort) {
            processes.markAborted(abort);
        }
        for (int peer = 0; peer < processes.size(); peer++) {
            if (peer == processes.self() || processes.isDead(peer)) {
                continue;
            }
            if (job.hasDied(peer)) {
                processes.markDead(peer);
            } else if (transport.hasDied(peer)) {
                processes.markDead(peer);
                announceDeath(peer);
            }
        }
    }

    void onDeath(int peer) {
        if (peer != processes.self()) {
            processes.markDead(peer);
        }
    }

    void onAbort(int peer, long payload, int bytes) {
        String message = new String(RawMemory.ALL.asSlice(payload, bytes).toArray(JAVA_BYTE), UTF_8);
        processes.markAborted(new MpiException(MpiException.Reason.ABORTED, processes.worldRanksOf(peer), message));
    }

    /** The ranks of the dead one's host see for themselves. */
    private void announceDeath(int dead) {
        for (int peer = 0; peer < processes.size(); peer++) {
            if (peer != processes.self()
                    && processes.hostOf(peer) != processes.hostOf(dead)
                    && processes.whyFailed(peer) == null) {
                sender.sendControl(peer, Packets.DEATH, dead, 0);
            }
        }
    }
}
