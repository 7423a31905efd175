package jmpi.internal.coll.hierarchy;

import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.CollectiveCall;

/** The data crosses the network once for each host. Cost: a broadcast among the leaders, and one or two on a host. */
public final class HierarchicalBcast implements HierarchicalAlgorithm {
    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        Memory buffer = call.recv.memory();
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.bcast(hosts.local, localRoot, buffer, call.recv.start(), call.bytes);
        }
        if (hosts.leaders != null) {
            stages.bcast(hosts.leaders, hosts.hostOf(call.root), buffer, call.recv.start(), call.bytes);
        }
        if (localRoot <= 0) {
            stages.bcast(hosts.local, 0, buffer, call.recv.start(), call.bytes);
        }
    }
}
