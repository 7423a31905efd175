package jmpi.internal.engine.profile;

import java.util.ArrayList;
import java.util.List;
import jmpi.internal.base.process.ProcessTable;

/** Counts a rank's messages by destination and by length. */
public final class TrafficCounter {
    /** From this length on, a message is much faster from memory that a peer can reach. */
    public static final int LONG_MESSAGE_BYTES = 64 << 10;

    private static final int MAX_GROUPS = 256;

    private final ProcessTable processes;
    private final int groupRanks;
    private final long[] bytesTo;
    private final long[] messages = new long[Long.SIZE];
    private final long[] collectives = new long[Long.SIZE];
    private long remoteBytes;
    private long longArrayBytes;

    TrafficCounter(ProcessTable processes) {
        this.processes = processes;
        this.groupRanks = groupRanks(processes.worldSize());
        this.bytesTo = new long[Math.ceilDiv(processes.worldSize(), groupRanks)];
    }

    /** Returns how many consecutive ranks are counted as one, so that the whole job's matrix stays small. */
    public static int groupRanks(int ranks) {
        return Math.ceilDiv(ranks, MAX_GROUPS);
    }

    public void onMessage(int peer, long bytes, boolean isArray) {
        messages[Long.SIZE - Long.numberOfLeadingZeros(bytes)]++;
        if (processes.isInWorld(peer)) {
            bytesTo[peer / groupRanks] += bytes;
        }
        remoteBytes += processes.isLocal(peer) ? 0 : bytes;
        longArrayBytes += isArray && bytes >= LONG_MESSAGE_BYTES ? bytes : 0;
    }

    public void onCollective(long bytes) {
        collectives[Long.SIZE - Long.numberOfLeadingZeros(bytes)]++;
    }

    RankProfile.Traffic snapshot() {
        return new RankProfile.Traffic(
                listOf(bytesTo), listOf(messages), listOf(collectives), remoteBytes, longArrayBytes);
    }

    private static List<Long> listOf(long[] counts) {
        List<Long> list = new ArrayList<>();
        for (long count : counts) {
            list.add(count);
        }
        return list;
    }
}
