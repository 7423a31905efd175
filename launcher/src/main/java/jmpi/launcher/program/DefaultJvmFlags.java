package jmpi.launcher.program;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jmpi.internal.startup.setup.TransportSetup;
import jmpi.launcher.util.Installation;

/** The flags that fit a rank's JVM to its host. The user's own flags follow them, and so win. */
public final class DefaultJvmFlags {
    /**
     * Makes G1 the default even on one core, for a command line whose other options jmpi never sees. Naming G1 would
     * clash with a collector of the user's. From JDK 27 on, G1 is always the default, and the flag is gone.
     */
    public static final List<String> PREFER_G1 =
            Runtime.version().feature() < 27 ? List.of("-XX:+AlwaysActAsServerClassMachine") : List.of();

    /** The Java heap's part of a rank's memory. It leaves half to the shared heap and an eighth to pinned memory. */
    private static final double HEAP_PERCENT_OF_SHARE = 37.5;

    /** Options that may clash with jmpi's class-data archive, or that only one of the JDK's own archives fits. */
    private static final Pattern CLASHING_WITH_ARCHIVE = Pattern.compile(
            "-Xshare|-XX:.*(Archive|Shared|AOT|CDS|Flags=|OptionsFile=|UseZGC|UseCompressed|CompactObjectHeaders)");

    /** Options that choose a collector, or name a file that may. The JVM refuses to be given two. */
    private static final Pattern CHOOSING_COLLECTOR =
            Pattern.compile("-XX:([+-](Use\\w+GC|AggressiveHeap)\\b|Flags=|VMOptionsFile=)|(^|\\s)[\"']?@");

    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private DefaultJvmFlags() {}

    static List<String> of(String java, List<String> userFlags, Map<String, String> environment, int ranksOnHost) {
        List<String> flags = new ArrayList<>(classDataArchive(java, userFlags, environment));
        flags.addAll(collector(userFlags, environment));
        flags.addAll(heapLimit(ranksOnHost, environment));
        flags.add("-D" + TransportSetup.MEMORY_PROPERTY + "=" + TransportSetup.memoryBytes());
        return flags;
    }

    /** Chooses G1, which can pin arrays, unless the user chose a collector. On one core the default one cannot pin. */
    public static List<String> collector(List<String> userFlags, Map<String, String> environment) {
        boolean isChosen = Stream.concat(
                        userFlags.stream(), OPTION_VARIABLES.stream().map(name -> environment.getOrDefault(name, "")))
                .anyMatch(CHOOSING_COLLECTOR.asPredicate());
        return isChosen ? List.of() : List.of("-XX:+UseG1GC");
    }

    /**
     * The archive shortens a rank's start, and is left out if it could go against what the user asked for. The scripts
     * name it only if the launcher's JDK made it.
     */
    private static List<String> classDataArchive(String java, List<String> userFlags, Map<String, String> environment) {
        String archive = System.getProperty("jmpirun.rankArchive");
        if (archive == null
                || !java.equals(Installation.java())
                || userFlags.stream()
                        .anyMatch(flag -> CLASHING_WITH_ARCHIVE.matcher(flag).lookingAt())
                || OPTION_VARIABLES.stream().anyMatch(environment::containsKey)) {
            return List.of();
        }
        // A JVM that rejects the archive runs without it, but would say so on the program's standard output.
        // Moving the archive to a random address takes longer than the rest of the JVM's start.
        return List.of(
                "-XX:SharedArchiveFile=" + archive,
                "-Xlog:cds*=off,aot*=off",
                "-XX:+UnlockDiagnosticVMOptions",
                "-XX:ArchiveRelocationMode=0");
    }

    /**
     * Divides the heap limit among the ranks, since by default each JVM may take a quarter of the host or cgroup. Adds
     * no flag if the environment sets a limit, which the flag would override.
     */
    private static List<String> heapLimit(int ranksOnHost, Map<String, String> environment) {
        boolean isGiven = Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
                .anyMatch(name -> environment.getOrDefault(name, "").contains("MaxRAM"));
        return ranksOnHost == 1 || isGiven
                ? List.of()
                : List.of("-XX:MaxRAMPercentage="
                        + BigDecimal.valueOf(HEAP_PERCENT_OF_SHARE / ranksOnHost)
                                .toPlainString());
    }
}
