package jmpi.launcher.placement;

import java.util.BitSet;
import java.util.List;
import jmpi.launcher.os.Topology;

/** What {@code --bind-to} confines a rank to. */
public enum BindingPolicy {
    AUTO,
    CORE,
    NUMA,
    SOCKET,
    NONE;

    /** Returns the CPUs of the {@code index}-th of a host's ranks. Neighbouring ranks get neighbouring CPUs. */
    public BitSet cpusOf(int index, int ranks, Topology topology) {
        List<BitSet> parts = switch (this) {
            case NUMA -> topology.numaNodes();
            case SOCKET -> topology.sockets();
            default -> topology.cores();
        };
        if (this == NONE || parts.isEmpty() || (this == AUTO && ranks > parts.size())) {
            return topology.cpus();
        }
        int first = index * parts.size() / ranks;
        int end = this == AUTO ? (index + 1) * parts.size() / ranks : first + 1;
        BitSet cpus = new BitSet();
        for (BitSet part : parts.subList(first, end)) {
            cpus.or(part);
        }
        return cpus;
    }
}
