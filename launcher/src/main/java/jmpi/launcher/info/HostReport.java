package jmpi.launcher.info;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.NetworkInterface;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Stream;
import jmpi.ffi.hwloc.Hwloc;
import jmpi.internal.base.json.Json;
import jmpi.internal.base.pin.ArrayPinning;
import jmpi.internal.startup.settings.Setting;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.internal.transport.spi.NetworkTransport;
import jmpi.internal.transport.spi.TransportOptions;
import jmpi.launcher.os.CleanupProcess;
import jmpi.launcher.os.Topology;
import jmpi.launcher.program.DefaultJvmFlags;
import jmpi.launcher.program.JavaProgram;
import jmpi.launcher.util.Installation;
import org.jspecify.annotations.Nullable;

/**
 * What {@code jmpi-info} finds out. The components' names are the keys of its JSON, which users' scripts read.
 *
 * @param ucx null if UCX cannot be used
 * @param lockLimitBytes null if there is none
 * @param pinBudgetBytes for a rank that has the host to itself
 * @param arrays how the long messages of a rank of {@code jmpirun} leave Java arrays, and why
 * @param topology null without hwloc
 */
public record HostReport(
        String version,
        String home,
        Jdk jdk,
        @Nullable Network ucx,
        List<RdmaPort> rdmaPorts,
        List<String> interfaces,
        @Nullable Long lockLimitBytes,
        long pinBudgetBytes,
        String arrays,
        @Nullable TopologyCounts topology,
        List<SettingValue> settings,
        List<String> advice) {
    private static final long AMPLE_LOCK_LIMIT_BYTES = 256L << 20;

    record Jdk(String version, String home) {}

    record Network(String version, List<String> transports) {}

    record TopologyCounts(int sockets, int numaNodes, int cores, int cpus) {}

    /** @param source {@code default}, {@code environment} or {@code property} */
    record SettingValue(String name, String value, String source, String help) {}

    public static HostReport gather() throws IOException {
        List<String> advice = new ArrayList<>();
        Settings settings = new Settings(System.getenv(), System.getProperties());
        TransportOptions options = TransportSetup.optionsFor(settings, 1);
        List<RdmaPort> ports = RdmaPort.listIn(Path.of("/sys/class/infiniband"));
        long lockLimit = options.pinBudget().lockLimitBytes();
        Network network = probeNetwork(options, advice);
        advice.addAll(adviceOn(ports, lockLimit));
        return new HostReport(
                Installation.version(),
                Installation.home().toString(),
                new Jdk(Runtime.version().toString(), Installation.jdk().toString()),
                network,
                ports,
                NetworkInterface.networkInterfaces()
                        .map(NetworkInterface::getName)
                        .sorted()
                        .toList(),
                lockLimit == Long.MAX_VALUE ? null : lockLimit,
                options.pinBudget().bytes(),
                probeArrays(),
                probeTopology(advice),
                Stream.of(Setting.values())
                        .map(setting -> valueOf(setting, settings))
                        .toList(),
                advice);
    }

    public String toJson() {
        return Json.of(this);
    }

    public String toText() {
        StringJoiner text = new StringJoiner("\n");
        text.add("jmpi        " + version + " in " + home);
        text.add("JDK         " + jdk.version() + " in " + jdk.home());
        text.add("UCX         "
                + (ucx instanceof Network network
                        ? network.version() + " with " + String.join(", ", network.transports())
                        : "not usable"));
        for (RdmaPort port : rdmaPorts) {
            text.add("RDMA        %s %s, %s, %s".formatted(port.name(), port.state(), port.linkLayer(), port.rate()));
        }
        if (rdmaPorts.isEmpty()) {
            text.add("RDMA        no device");
        }
        text.add("Interfaces  " + String.join(", ", interfaces));
        text.add("ulimit -l   " + (lockLimitBytes instanceof Long limit ? (limit >> 10) + " KiB" : "unlimited"));
        text.add("Pin budget  " + (pinBudgetBytes >> 10) + " KiB for a rank that is alone on the host");
        text.add("Arrays      " + arrays);
        text.add("Topology    "
                + (topology instanceof TopologyCounts counts
                        ? "sockets: " + counts.sockets() + ", NUMA nodes: " + counts.numaNodes() + ", cores: "
                                + counts.cores() + ", CPUs: " + counts.cpus()
                        : "unknown"));
        text.add("\nSettings");
        for (SettingValue setting : settings) {
            text.add("  %s = %s (%s)\n      %s"
                    .formatted(setting.name(), setting.value(), setting.source(), setting.help()));
        }
        text.add("\nAdvice");
        (advice.isEmpty() ? List.of("Nothing seems wrong.") : advice).forEach(line -> text.add("  " + line));
        return text.toString();
    }

    static List<String> adviceOn(List<RdmaPort> ports, long lockLimitBytes) {
        List<String> advice = new ArrayList<>();
        for (RdmaPort port : ports) {
            if (port.state().equals("INIT")) {
                advice.add("Port " + port.name()
                        + " has a link but is not configured: no subnet manager (opensm) is running.");
            } else if (!port.isActive()) {
                advice.add("Port " + port.name() + " is " + port.state()
                        + ": if it should be in use, check its cable and its switch.");
            } else if (port.linkLayer().equals("InfiniBand") && port.rate().contains("(1X")) {
                advice.add("Port " + port.name() + " runs on one lane, at " + port.rate()
                        + ": reseat or replace its cable.");
            }
        }
        if (lockLimitBytes < AMPLE_LOCK_LIMIT_BYTES && ports.stream().anyMatch(RdmaPort::isActive)) {
            advice.add(
                    "ulimit -l is " + (lockLimitBytes >> 10) + " KiB, so large buffers are registered again and again:"
                            + " raise memlock in /etc/security/limits.conf, or LimitMEMLOCK for slurmd or sshd.");
        }
        return advice;
    }

    private static @Nullable Network probeNetwork(TransportOptions options, List<String> advice) {
        try {
            NetworkTransport.Findings found = TransportSetup.probeUcx(options);
            found.fallbackReason().ifPresent(why -> advice.add("Jobs on several hosts use TCP, because " + why + "."));
            return new Network(found.version(), found.transports());
        } catch (IOException e) {
            advice.add("Jobs on several hosts use TCP, because " + e.getMessage() + ".");
            return null;
        }
    }

    private static String probeArrays() throws IOException {
        List<String> collector = DefaultJvmFlags.collector(List.of(), System.getenv());
        Process jvm = new ProcessBuilder(
                        new JavaProgram(Installation.java(), collector, ".", ArrayPinning.class.getName(), List.of())
                                .command(List.of()))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try (BufferedReader lines = jvm.inputReader()) {
            return lines.lines().reduce("unknown, because a rank's JVM does not start", (_, last) -> last);
        }
    }

    private static @Nullable TopologyCounts probeTopology(List<String> advice) {
        try (CleanupProcess cleanup = CleanupProcess.start();
                Hwloc hwloc = Hwloc.load(cleanup.tempDir())) {
            Topology found = Topology.of(hwloc);
            return new TopologyCounts(
                    found.sockets().size(),
                    found.numaNodes().size(),
                    found.cores().size(),
                    found.cpus().cardinality());
        } catch (IOException e) {
            advice.add("Ranks are not bound to cores: " + e.getMessage() + ".");
            return null;
        }
    }

    private static SettingValue valueOf(Setting setting, Settings settings) {
        Optional<String> given = settings.given(setting);
        boolean isProperty = !System.getProperty(setting.property(), "").isBlank();
        return new SettingValue(
                setting.variable(),
                given.orElse(setting.defaultText),
                given.isEmpty() ? "default" : isProperty ? "property" : "environment",
                setting.help);
    }
}
