package jmpi.internal.coll;

import jmpi.internal.memory.Memory;

/** The data crosses the network once for each host. Cost: a broadcast among the leaders, and one or two on a host. */
final class HierarchicalBcast implements Algorithm.Hierarchical {
    @Override
    public void run(Call call, Hosts hosts, Stages stages) {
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
