package jmpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.function.Consumer;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.engine.progress.ThreadMode;
import jmpi.internal.startup.diagnosis.StallReporter;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.startup.settings.Settings;
import jmpi.simulation.Cluster;

/** Starts the real runtime on each rank of a simulated cluster. */
final class Simulations {
    private Simulations() {}

    /** Returns the closed runtimes, having checked that none left a registration behind. */
    static List<Mpi> run(Cluster cluster, long budgetBytes, int maxEntries, Consumer<Mpi> program) {
        Settings settings = new Settings(Map.of(), new Properties());
        List<Mpi> runtimes = new ArrayList<>();
        cluster.run(budgetBytes, maxEntries, (launcher, transports) -> {
            try (Mpi mpi = new Mpi(
                    new RankRuntime(
                            launcher,
                            transports,
                            new StallReporter(launcher),
                            settings,
                            new ThreadMode(false, false, false)),
                    ThreadLevel.FUNNELED)) {
                runtimes.add(mpi);
                program.accept(mpi);
            }
            assertThat(cluster.device(launcher.rank()).entries())
                    .as("registrations after close")
                    .isZero();
        });
        return runtimes;
    }

    static Buf bufOf(Memory memory) {
        return new Buf(new BufferDescriptor(memory, 0, memory.capacityBytes(), Datatype.BYTE));
    }

    static long liveHeapBytes() {
        System.gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
