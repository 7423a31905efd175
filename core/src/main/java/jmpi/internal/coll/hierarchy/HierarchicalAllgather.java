package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;

/**
 * Each leader gathers its host's blocks, the leaders exchange those runs, and each tells its host. Cost: an allgather
 * among the leaders, and 2 p n b on a host.
 */
public final class HierarchicalAllgather implements HierarchicalAlgorithm {
    @Override
    public boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return hosts.inRankOrder && call.recv.hasEqualBlocks();
    }

    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        Memory all = call.recv.memory();
        long run = call.recv.offset(hosts.localRanks[0]);
        CollectiveCall gather = stages.begin(Collective.GATHER, hosts.local, 0, call.bytes);
        gather.send.setEqual(call.send.memory(), call.send.start(), call.bytes, 1);
        gather.recv.setEqual(all, run, call.bytes, gather.size);
        gather.inPlace = call.inPlace;
        stages.run(hosts.local);
        if (hosts.leaders != null) {
            CollectiveCall exchange = stages.begin(Collective.ALLGATHER, hosts.leaders, CollectiveCall.NO_ROOT, 0);
            exchange.send.setEqual(all, run, call.bytes * hosts.localRanks.length, 1);
            exchange.recv.setVarying(all, call.recv.start(), call.bytes, hosts.sizes, hosts.firstRanks);
            exchange.varying(call.element, exchange.recv.largestBytes()).inPlace = true;
            stages.run(hosts.leaders);
        }
        stages.bcast(hosts.local, 0, all, call.recv.start(), call.bytes * call.size);
    }
}
