package jmpi.launcher;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.launcher.cli.ToolOptions;
import jmpi.launcher.info.HostReport;
import jmpi.launcher.program.DefaultJvmFlags;
import jmpi.launcher.program.JavaProgram;
import jmpi.launcher.util.BadInputException;
import jmpi.launcher.util.Installation;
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

    @Option(
            names = "--jvm-flags",
            order = 2,
            description = "Print only the ranks' JVM options, as a file for java @FILE.")
    private boolean wantsJvmFlags;

    @Option(names = "--json", order = 3, description = "Print the findings as JSON.")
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
        if (wantsJvmFlags) {
            return Stream.concat(JavaProgram.ownFlags().stream(), DefaultJvmFlags.PREFER_G1.stream())
                    .map(flag -> '"' + flag.replace("\\", "\\\\").replace("\"", "\\\"") + '"')
                    .collect(Collectors.joining("\n"));
        }
        HostReport report = HostReport.gather();
        return wantsJson ? report.toJson() : report.toText();
    }
}
