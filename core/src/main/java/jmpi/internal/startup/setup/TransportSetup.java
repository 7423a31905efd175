package jmpi.internal.startup.setup;

import com.sun.management.OperatingSystemMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.ServiceLoader;
import java.util.concurrent.ThreadLocalRandom;
import jmpi.ffi.ThisProcess;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.transport.routing.Transports;
import jmpi.internal.transport.spi.Bootstrap;
import jmpi.internal.transport.spi.HostTransport;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.PinBudget;
import jmpi.internal.transport.spi.RankResources;
import jmpi.internal.transport.spi.TransportOptions;

/** Opens the transports that a job needs. A job on one host loads no network code. */
public final class TransportSetup {
    /** Where jmpirun passes {@link #memoryBytes}, which would take each rank a tenth of its start to find out. */
    public static final String MEMORY_PROPERTY = "jmpirun.memory";

    private static final long ROOM_FOR_INBOX_BYTES = 6 << 20;

    private TransportSetup() {}

    /** Every rank must call it. */
    public static Transports connect(Bootstrap job, Settings settings, RankResources resources) throws IOException {
        ProcessTable processes = HostDiscovery.placeRanks(job, settings);
        TransportOptions options = optionsFor(settings, processes.ranksOnMachine());
        HostTransport host = sharedMemory().open(job, processes, options, resources);
        Transports transports = Transports.local(processes, host, resources);
        NetworkSetup network = new NetworkSetup(job, settings, options);
        if (processes.spansHosts()) {
            network.openForJob(transports);
        } else {
            transports.networkOpener = network;
        }
        return transports;
    }

    /** Connects ranks that are threads of this JVM, given the resources of each. It makes no Linux call. */
    public static List<Transports> connectThreads(List<RankResources> resources, Settings settings) throws IOException {
        int size = resources.size();
        int[] hosts = new int[size];
        String[] names = new String[size];
        Arrays.fill(names, "localhost");
        Runtime jvm = Runtime.getRuntime();
        List<ProcessTable> processes = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            processes.add(new ProcessTable(
                    rank, hosts, names, size, size <= jvm.availableProcessors(), jvm.maxMemory() / size));
        }
        long jobId = ThreadLocalRandom.current().nextLong();
        for (ProcessTable table : processes) {
            table.identify(jobId, List.of());
        }
        List<HostTransport> ends = sharedMemory()
                .openForThreads(processes, resources, settings.maxSharedBytes().orElse(memoryBytes() / size / 2));
        List<Transports> transports = new ArrayList<>();
        for (int rank = 0; rank < size; rank++) {
            transports.add(Transports.local(processes.get(rank), ends.get(rank), resources.get(rank)));
        }
        return transports;
    }

    /** Returns the memory of the host, or the limit of the cgroup if there is one. */
    public static long memoryBytes() {
        Long told = Long.getLong(MEMORY_PROPERTY);
        return told != null
                ? told
                : ((OperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean()).getTotalMemorySize();
    }

    /** Returns what each of this many ranks on this machine is allowed. */
    public static TransportOptions optionsFor(Settings settings, int ranksOnMachine) throws IOException {
        long share = memoryBytes() / ranksOnMachine;
        return new TransportOptions(
                settings.maxSharedBytes().orElse(Math.min(share / 2, sharedBytesWithinLimits(ranksOnMachine))),
                PinBudget.of(settings.maxPinnedBytes(), ThisProcess.lockLimitBytes(), share),
                settings.ucxHome(),
                settings.interfaces(),
                settings.linkTimeout(),
                settings.transport().equals("ucx"));
    }

    /**
     * Returns the largest shared heap that the process limits allow. A rank's file is twice its heap limit, and each
     * rank maps all files of its host. They get half of what {@code ulimit -v} leaves, since the JVM needs more too.
     */
    private static long sharedBytesWithinLimits(int ranksOnMachine) throws IOException {
        long fileBytes =
                Math.min(ThisProcess.fileSizeLimitBytes(), ThisProcess.freeAddressSpaceBytes() / 2 / ranksOnMachine);
        return Math.max(Settings.MIN_SHARED_BYTES, (fileBytes - ROOM_FOR_INBOX_BYTES) / 2);
    }

    /** Opens UCX as a rank would, and says what it found. */
    public static NetworkTransport.Findings probeUcx(TransportOptions options) throws IOException {
        return NetworkSetup.provider("ucx").probe(options).orElseThrow();
    }

    static IOException missing(String name) {
        return new IOException("jmpi-transport-" + name
                + " is not on the class path; `jmpi-info --classpath` lists the jars that a program needs");
    }

    private static HostTransport.Provider sharedMemory() throws IOException {
        for (HostTransport.Provider provider :
                ServiceLoader.load(HostTransport.Provider.class, TransportSetup.class.getClassLoader())) {
            return provider;
        }
        throw missing("shm");
    }
}
