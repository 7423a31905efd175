package jmpi.internal.coll;

import jmpi.internal.memory.Memory;

/** Each host reduces to its leader, the leaders reduce to all, and each tells its host. Cost: the sum of the three. */
final class HierarchicalAllreduce implements Algorithm.Hierarchical {
    @Override
    public boolean fits(Call call, Hosts hosts) {
        return hosts.canReduce(call);
    }

    @Override
    public void run(Call call, Hosts hosts, Stages stages) {
        Memory result = call.recv.memory();
        long offset = call.recv.start();
        stages.reduce(hosts.local, 0, call.send.memory(), call.send.start(), result, offset, call.inPlace);
        if (hosts.leaders != null) {
            stages.reduce(hosts.leaders, Call.NO_ROOT, result, offset, result, offset, true);
        }
        stages.bcast(hosts.local, 0, result, offset, call.bytes);
    }
}
