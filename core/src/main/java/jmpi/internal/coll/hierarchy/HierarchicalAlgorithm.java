package jmpi.internal.coll.hierarchy;

import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.CollectiveCall;

/** Works on each host and among the hosts' leaders in turn, so that little crosses the network. */
public interface HierarchicalAlgorithm extends Algorithm {
    /** As {@link #fits(CollectiveCall)}, given where the ranks are. */
    default boolean fits(CollectiveCall call, HostHierarchy hosts) {
        return true;
    }

    void run(CollectiveCall call, HostHierarchy hosts, Stages stages);
}
