package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;

/** Each host reduces to its leader, the leaders reduce to all, and each tells its host. Cost: the sum of the three. */
public final class HierarchicalAllreduce implements HierarchicalAlgorithm {
    @Override
    public boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return hosts.canReduce(call);
    }

    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        Memory result = call.recv.memory();
        long offset = call.recv.start();
        stages.reduce(hosts.local, 0, call.send.memory(), call.send.start(), result, offset, call.inPlace);
        if (hosts.leaders != null) {
            stages.reduce(hosts.leaders, CollectiveCall.NO_ROOT, result, offset, result, offset, true);
        }
        stages.bcast(hosts.local, 0, result, offset, call.bytes);
    }
}
