package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.CollectiveCall;

/**
 * Where a rank keeps the blocks that pass through it in a hierarchical gather or scatter: all of them at the root and
 * its leader, and one host's at the other leaders.
 *
 * @param ownRun the offset of the first block of this rank's host
 */
record LeaderBuffer(Memory memory, long start, long ownRun) {
    static LeaderBuffer of(CollectiveCall call, BufferLayout atRoot, HostHierarchy hosts, Stages stages) {
        long below = call.bytes * hosts.localRanks[0];
        if (call.rank == call.root) {
            return new LeaderBuffer(atRoot.memory(), atRoot.start(), atRoot.start() + below);
        }
        if (hosts.leaders == null) {
            return new LeaderBuffer(ContiguousMemory.ADDRESSES, 0, 0);
        }
        return hosts.localRankOf(call.root) < 0
                ? new LeaderBuffer(stages.scratch(call.bytes * hosts.localRanks.length), 0, 0)
                : new LeaderBuffer(stages.scratch(call.bytes * call.size), 0, below);
    }

    /** Describes a leader's own run of blocks, and every host's. */
    void describe(CollectiveCall call, HostHierarchy hosts, BufferLayout own, BufferLayout all) {
        own.setEqual(memory, ownRun, call.bytes * hosts.localRanks.length, 1);
        all.setVarying(memory, start, call.bytes, hosts.sizes, hosts.firstRanks);
    }
}
