package jmpi.internal.coll;

import java.util.HashMap;
import java.util.Map;
import java.util.WeakHashMap;
import jmpi.internal.p2p.Context;
import jmpi.internal.spi.Placement;
import org.jspecify.annotations.Nullable;

/** Makes teams. Where a group's ranks lie is worked out once, so a duplicate costs nothing that grows with the job. */
public final class Teams {
    private record Layout(int hostCount, @Nullable Hosts hosts) {}

    private final Placement placement;

    /** By the array of peers, which the communicators of one group share. */
    private final Map<int[], Layout> layouts = new WeakHashMap<>();

    Teams(Placement placement) {
        this.placement = placement;
    }

    public Team of(Context communicator) {
        if (!placement.spansHosts()) {
            return Team.of(communicator, 1, null);
        }
        Layout layout = layouts.computeIfAbsent(communicator.peers(), _ -> layOut(communicator));
        return Team.of(communicator, layout.hostCount, layout.hosts);
    }

    private Layout layOut(Context communicator) {
        Map<Integer, Integer> numbers = new HashMap<>();
        int[] hostByRank = new int[communicator.size()];
        for (int rank = 0; rank < hostByRank.length; rank++) {
            hostByRank[rank] = numbers.computeIfAbsent(placement.hostOf(communicator.peer(rank)), _ -> numbers.size());
        }
        int hostCount = numbers.size();
        boolean hasOneLevel = hostCount == 1 || hostCount == hostByRank.length;
        return new Layout(hostCount, hasOneLevel ? null : new Hosts(communicator, hostByRank, hostCount));
    }
}
