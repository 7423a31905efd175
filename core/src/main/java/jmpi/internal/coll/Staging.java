package jmpi.internal.coll;

import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;

/**
 * Where a rank keeps the blocks that pass through it in a hierarchical gather or scatter: all of them at the root and
 * its leader, and one host's at the other leaders.
 *
 * @param ownRun the offset of the first block of this rank's host
 */
record Staging(Memory memory, long start, long ownRun) {
    static Staging of(Call call, Side atRoot, Hosts hosts, Stages stages) {
        long below = call.bytes * hosts.localRanks[0];
        if (call.rank == call.root) {
            return new Staging(atRoot.memory(), atRoot.start(), atRoot.start() + below);
        }
        if (hosts.leaders == null) {
            return new Staging(FlatMemory.ADDRESSES, 0, 0);
        }
        return hosts.localRankOf(call.root) < 0
                ? new Staging(stages.scratch(call.bytes * hosts.localRanks.length), 0, 0)
                : new Staging(stages.scratch(call.bytes * call.size), 0, below);
    }

    /** Describes a leader's own run of blocks, and every host's. */
    void describe(Call call, Hosts hosts, Side own, Side all) {
        own.setEqual(memory, ownRun, call.bytes * hosts.localRanks.length, 1);
        all.setVarying(memory, start, call.bytes, hosts.sizes, hosts.firstRanks);
    }
}
