package jmpi.internal.comm;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import jmpi.MpiException;
import jmpi.ffi.ProcessStatus;
import jmpi.internal.base.process.ProcessTable;
import org.jspecify.annotations.Nullable;

/** The parts of a host by which a communicator can be split, as Linux describes them. */
public enum Hardware {
    NUMA_NODE,
    SOCKET;

    private static final Path CPUS = Path.of("/sys/devices/system/cpu");
    private static final int SEVERAL = -1;

    /** Returns null on a rank whose processors lie in several parts. The caller has entered the guard. */
    public @Nullable CommImpl split(CommImpl comm, int key) {
        ProcessTable processes = comm.runtime.transports.processes();
        int part = ownPart();
        CommImpl host = new IntraCommFactory(comm).split(processes.hostOf(processes.self()), 0);
        CommImpl result = new IntraCommFactory(host).split(part, key);
        host.free();
        if (part == SEVERAL) {
            result.free();
        }
        return part == SEVERAL ? null : result;
    }

    /** Returns the one part that holds a set of processors, or {@link #SEVERAL}. */
    int partOf(BigInteger cpus, Path folder) throws IOException {
        Set<Integer> parts = new HashSet<>();
        for (int cpu = 0; cpu < cpus.bitLength(); cpu++) {
            if (cpus.testBit(cpu) && Files.isDirectory(folder.resolve("cpu" + cpu + "/topology"))) {
                parts.add(partOf(folder.resolve("cpu" + cpu)));
            }
        }
        return parts.size() == 1 ? parts.iterator().next() : SEVERAL;
    }

    private int partOf(Path cpu) throws IOException {
        if (this == SOCKET) {
            return Math.max(
                    0,
                    Integer.parseInt(Files.readString(cpu.resolve("topology/physical_package_id"))
                            .strip()));
        }
        try (DirectoryStream<Path> nodes = Files.newDirectoryStream(cpu, "node[0-9]*")) {
            // A kernel without NUMA has no such entry.
            Iterator<Path> node = nodes.iterator();
            return node.hasNext()
                    ? Integer.parseInt(String.valueOf(node.next().getFileName()).substring("node".length()))
                    : 0;
        }
    }

    private int ownPart() {
        try {
            return Files.isDirectory(CPUS) ? partOf(ProcessStatus.cpuMask(), CPUS) : SEVERAL;
        } catch (IOException e) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot read the host's topology: " + e.getMessage(), e);
        }
    }
}
