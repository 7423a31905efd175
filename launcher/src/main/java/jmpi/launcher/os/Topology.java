package jmpi.launcher.os;

import java.io.IOException;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import jmpi.ffi.hwloc.Hwloc;
import jmpi.internal.base.process.Ranges;

/** The part of a host that this process was given, by a scheduler or by {@code taskset}. Each part is a set of CPUs. */
public record Topology(BitSet cpus, List<BitSet> cores, List<BitSet> numaNodes, List<BitSet> sockets) {
    public static Topology of(Hwloc hwloc) throws IOException {
        BitSet cpus = hwloc.objects("machine").getFirst();
        if (hwloc.isThisSystem()) {
            cpus.and(hwloc.binding());
        }
        List<BitSet> cores = within(cpus, hwloc.objects("core"));
        return new Topology(
                cpus,
                cores.isEmpty() ? within(cpus, hwloc.objects("pu")) : cores,
                within(cpus, hwloc.objects("numa")),
                within(cpus, hwloc.objects("package")));
    }

    /** As in "CPUs 4-7 (cores 2-3, NUMA node 1, socket 0)". Parts are counted within this topology. */
    public String describe(BitSet some) {
        StringJoiner parts = new StringJoiner(", ", " (", ")");
        addParts(parts, "core", cores, some);
        addParts(parts, "NUMA node", numaNodes, some);
        addParts(parts, "socket", sockets, some);
        return Ranges.format("CPU", some) + parts;
    }

    private static void addParts(StringJoiner text, String noun, List<BitSet> parts, BitSet some) {
        BitSet touched = new BitSet();
        for (int part = 0; part < parts.size(); part++) {
            touched.set(part, parts.get(part).intersects(some));
        }
        if (!touched.isEmpty()) {
            text.add(Ranges.format(noun, touched));
        }
    }

    /** Restricts parts to {@code cpus}, and drops duplicates, such as two NUMA nodes that have the same cores. */
    private static List<BitSet> within(BitSet cpus, List<BitSet> parts) {
        Set<BitSet> distinct = new LinkedHashSet<>();
        for (BitSet part : parts) {
            part.and(cpus);
            if (!part.isEmpty()) {
                distinct.add(part);
            }
        }
        return List.copyOf(distinct);
    }
}
