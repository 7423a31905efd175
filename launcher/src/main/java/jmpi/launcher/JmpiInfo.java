package jmpi.launcher;

import com.google.gson.GsonBuilder;
import java.io.IOException;
import java.util.List;
import java.util.StringJoiner;
import jmpi.MpiException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code jmpi-info} command. */
@Command(
        name = "jmpi-info",
        sortOptions = false,
        description = "Prints what jmpi finds on this host, and what is wrong.")
public final class JmpiInfo extends ToolOptions {
    @Option(names = "--classpath", order = 1, description = "Print only the runtime's jars, as a class path.")
    private boolean wantsClassPath;

    @Option(names = "--json", order = 2, description = "Print the findings as JSON.")
    private boolean wantsJson;

    private JmpiInfo() {}

    public static void main(String[] args) {
        try {
            JmpiInfo info = new JmpiInfo();
            if (info.parse(List.of(args))) {
                System.out.println(info.output());
            }
        } catch (BadInputException | MpiException | IOException e) {
            System.err.println("jmpi-info: " + e.getMessage());
            System.exit(BadInputException.STATUS);
        }
    }

    private String output() throws IOException {
        if (wantsClassPath) {
            return Installation.runtimeClassPath();
        }
        HostReport report = HostReport.gather();
        return wantsJson
                ? new GsonBuilder()
                        .setPrettyPrinting()
                        .serializeNulls()
                        .disableHtmlEscaping()
                        .create()
                        .toJson(report)
                : textOf(report);
    }

    private static String textOf(HostReport report) {
        StringJoiner text = new StringJoiner("\n");
        text.add("jmpi        " + report.version() + " in " + report.home());
        text.add("JDK         " + report.jdk().version() + " in " + report.jdk().home());
        text.add("UCX         "
                + (report.ucx() instanceof HostReport.Network ucx
                        ? ucx.version() + " with " + String.join(", ", ucx.transports())
                        : "not usable"));
        for (RdmaPort port : report.rdmaPorts()) {
            text.add("RDMA        %s %s, %s, %s".formatted(port.name(), port.state(), port.linkLayer(), port.rate()));
        }
        if (report.rdmaPorts().isEmpty()) {
            text.add("RDMA        no device");
        }
        text.add("Interfaces  " + String.join(", ", report.interfaces()));
        text.add("ulimit -l   "
                + (report.lockLimitBytes() instanceof Long limit ? (limit >> 10) + " KiB" : "unlimited"));
        text.add("Pin budget  " + (report.pinBudgetBytes() >> 10) + " KiB for a rank that is alone on the host");
        text.add("Topology    "
                + (report.topology() instanceof HostReport.Shape shape
                        ? "sockets: " + shape.sockets() + ", NUMA nodes: " + shape.numaNodes() + ", cores: "
                                + shape.cores() + ", CPUs: " + shape.cpus()
                        : "unknown"));
        text.add("\nSettings");
        for (HostReport.Value setting : report.settings()) {
            text.add("  %s = %s (%s)\n      %s"
                    .formatted(setting.name(), setting.value(), setting.source(), setting.help()));
        }
        text.add("\nAdvice");
        (report.advice().isEmpty() ? List.of("Nothing seems wrong.") : report.advice())
                .forEach(line -> text.add("  " + line));
        return text.toString();
    }
}
