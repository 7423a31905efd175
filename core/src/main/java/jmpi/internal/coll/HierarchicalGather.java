package jmpi.internal.coll;

/**
 * Each leader gathers its host's blocks and sends them on as one message, so that the root's host hears from h leaders
 * and not from p ranks. Cost: h a + 2 p n b; best for short blocks.
 */
final class HierarchicalGather implements Algorithm.Hierarchical {
    @Override
    public boolean fits(Call call, Hosts hosts) {
        return hosts.inRankOrder && call.bytes > 0;
    }

    @Override
    public void run(Call call, Hosts hosts, Stages stages) {
        Staging staging = Staging.of(call, call.recv, hosts, stages);
        Call gather = stages.begin(Collective.GATHER, hosts.local, 0, call.bytes);
        gather.send.setEqual(call.send.memory(), call.send.start(), call.bytes, 1);
        gather.recv.setEqual(staging.memory(), staging.ownRun(), call.bytes, gather.size);
        gather.inPlace = call.inPlace;
        stages.run(hosts.local);
        if (hosts.leaders != null) {
            Call runs = stages.begin(Collective.GATHER, hosts.leaders, hosts.hostOf(call.root), 0);
            staging.describe(call, hosts, runs.send, runs.recv);
            runs.inPlace = true;
            stages.run(hosts.leaders);
        }
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.hand(hosts.local, 0, localRoot, staging.memory(), staging.start(), call.bytes * call.size);
        }
    }
}
