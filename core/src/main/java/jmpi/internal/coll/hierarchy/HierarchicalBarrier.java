package jmpi.internal.coll.hierarchy;

import jmpi.internal.coll.CollectiveCall;

/** Each host's ranks meet, the leaders meet, and the hosts' ranks meet again. Cost: a log h, for h hosts. */
public final class HierarchicalBarrier implements HierarchicalAlgorithm {
    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        stages.barrier(hosts.local);
        if (hosts.leaders != null) {
            stages.barrier(hosts.leaders);
        }
        stages.barrier(hosts.local);
    }
}
