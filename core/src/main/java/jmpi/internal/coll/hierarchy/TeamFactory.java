package jmpi.internal.coll.hierarchy;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import org.jspecify.annotations.Nullable;

/** Makes teams. Where a group's ranks lie is worked out once, so a duplicate costs nothing that grows with the job. */
public final class TeamFactory {
    private record Layout(int hostCount, @Nullable HostHierarchy hosts) {}

    private final ProcessTable processes;

    /** By the array of peers, which the communicators of one group share. */
    private final Map<int[], Layout> layouts = new WeakHashMap<>();

    public TeamFactory(ProcessTable processes) {
        this.processes = processes;
    }

    public Team of(Context communicator) {
        if (!processes.spansHosts()) {
            return Team.of(communicator, 1, null);
        }
        Layout layout = layouts.computeIfAbsent(communicator.peers(), _ -> layOut(communicator));
        return Team.of(communicator, layout.hostCount, layout.hosts);
    }

    private Layout layOut(Context communicator) {
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] hostByRank = new int[communicator.size()];
        for (int rank = 0; rank < hostByRank.length; rank++) {
            hostByRank[rank] = numbers.computeIfAbsent(processes.hostOf(communicator.peer(rank)), _ -> numbers.size());
        }
        int hostCount = numbers.size();
        boolean hasOneLevel = hostCount == 1 || hostCount == hostByRank.length;
        return new Layout(hostCount, hasOneLevel ? null : new HostHierarchy(communicator, hostByRank, hostCount));
    }
}
