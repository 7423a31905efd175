package jmpi.internal.coll;

/** Each host's ranks meet, the leaders meet, and the hosts' ranks meet again. Cost: a log h, for h hosts. */
final class HierarchicalBarrier implements Algorithm.Hierarchical {
    @Override
    public void run(Call call, Hosts hosts, Stages stages) {
        stages.barrier(hosts.local);
        if (hosts.leaders != null) {
            stages.barrier(hosts.leaders);
        }
        stages.barrier(hosts.local);
    }
}
