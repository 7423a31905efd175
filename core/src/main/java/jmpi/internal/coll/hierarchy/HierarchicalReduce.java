package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;

/** Each host reduces to its leader, and the leaders to the root's. Cost: the sum of the two, and perhaps a + n b. */
public final class HierarchicalReduce implements HierarchicalAlgorithm {
    @Override
    public boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return hosts.canReduce(call);
    }

    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        boolean isRoot = call.rank == call.root;
        Memory result = isRoot ? call.recv.memory() : stages.scratch(hosts.leaders == null ? 0 : call.bytes);
        long offset = isRoot ? call.recv.start() : 0;
        stages.reduce(hosts.local, 0, call.send.memory(), call.send.start(), result, offset, call.inPlace);
        if (hosts.leaders != null) {
            stages.reduce(hosts.leaders, hosts.hostOf(call.root), result, offset, result, offset, true);
        }
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.transfer(hosts.local, 0, localRoot, result, offset, call.bytes);
        }
    }
}
