package jmpi.internal.coll.hierarchy;

import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;

/** The reverse of {@link HierarchicalGather}, at the same cost. */
public final class HierarchicalScatter implements HierarchicalAlgorithm {
    @Override
    public boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return hosts.inRankOrder && call.bytes > 0;
    }

    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        LeaderBuffer leaderBuffer = LeaderBuffer.of(call, call.send, hosts, stages);
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.transfer(
                    hosts.local, localRoot, 0, leaderBuffer.memory(), leaderBuffer.start(), call.bytes * call.size);
        }
        if (hosts.leaders != null) {
            CollectiveCall runs = stages.begin(Collective.SCATTER, hosts.leaders, hosts.hostOf(call.root), 0);
            leaderBuffer.describe(call, hosts, runs.recv, runs.send);
            runs.inPlace = true;
            stages.run(hosts.leaders);
        }
        CollectiveCall scatter = stages.begin(Collective.SCATTER, hosts.local, 0, call.bytes);
        scatter.send.setEqual(leaderBuffer.memory(), leaderBuffer.ownRun(), call.bytes, scatter.size);
        scatter.recv.setEqual(call.recv.memory(), call.recv.start(), call.bytes, 1);
        scatter.inPlace = call.inPlace;
        stages.run(hosts.local);
    }
}
