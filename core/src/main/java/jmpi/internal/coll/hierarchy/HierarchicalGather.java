package jmpi.internal.coll.hierarchy;

import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;

/**
 * Each leader gathers its host's blocks and sends them on as one message, so that the root's host hears from h leaders
 * and not from p ranks. Cost: h a + 2 p n b; best for short blocks.
 */
public final class HierarchicalGather implements HierarchicalAlgorithm {
    @Override
    public boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return hosts.inRankOrder && call.bytes > 0;
    }

    @Override
    public void run(CollectiveCall call, HostHierarchy hosts, Stages stages) {
        LeaderBuffer leaderBuffer = LeaderBuffer.of(call, call.recv, hosts, stages);
        CollectiveCall gather = stages.begin(Collective.GATHER, hosts.local, 0, call.bytes);
        gather.send.setEqual(call.send.memory(), call.send.start(), call.bytes, 1);
        gather.recv.setEqual(leaderBuffer.memory(), leaderBuffer.ownRun(), call.bytes, gather.size);
        gather.inPlace = call.inPlace;
        stages.run(hosts.local);
        if (hosts.leaders != null) {
            CollectiveCall runs = stages.begin(Collective.GATHER, hosts.leaders, hosts.hostOf(call.root), 0);
            leaderBuffer.describe(call, hosts, runs.send, runs.recv);
            runs.inPlace = true;
            stages.run(hosts.leaders);
        }
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.transfer(
                    hosts.local, 0, localRoot, leaderBuffer.memory(), leaderBuffer.start(), call.bytes * call.size);
        }
    }
}
