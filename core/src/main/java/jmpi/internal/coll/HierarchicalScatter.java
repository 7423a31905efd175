package jmpi.internal.coll;

/** The reverse of {@link HierarchicalGather}, at the same cost. */
final class HierarchicalScatter implements Algorithm.Hierarchical {
    @Override
    public boolean fits(Call call, Hosts hosts) {
        return hosts.inRankOrder && call.bytes > 0;
    }

    @Override
    public void run(Call call, Hosts hosts, Stages stages) {
        Staging staging = Staging.of(call, call.send, hosts, stages);
        int localRoot = hosts.localRankOf(call.root);
        if (localRoot > 0) {
            stages.hand(hosts.local, localRoot, 0, staging.memory(), staging.start(), call.bytes * call.size);
        }
        if (hosts.leaders != null) {
            Call runs = stages.begin(Collective.SCATTER, hosts.leaders, hosts.hostOf(call.root), 0);
            staging.describe(call, hosts, runs.recv, runs.send);
            runs.inPlace = true;
            stages.run(hosts.leaders);
        }
        Call scatter = stages.begin(Collective.SCATTER, hosts.local, 0, call.bytes);
        scatter.send.setEqual(staging.memory(), staging.ownRun(), call.bytes, scatter.size);
        scatter.recv.setEqual(call.recv.memory(), call.recv.start(), call.bytes, 1);
        scatter.inPlace = call.inPlace;
        stages.run(hosts.local);
    }
}
