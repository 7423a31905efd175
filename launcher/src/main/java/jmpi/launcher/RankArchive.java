package jmpi.launcher;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The class-data archive that shortens a rank's start. The scripts name it if it was made by the launcher's JDK. */
final class RankArchive {
    /** Options that clash with an archive of ours, or that may, or for which only the JDK has one that fits. */
    private static final Pattern CLASHING = Pattern.compile(
            "-Xshare|-XX:.*(Archive|Shared|AOT|CDS|Flags=|OptionsFile=|UseZGC|UseCompressed|CompactObjectHeaders)");

    private static final List<String> OPTION_VARIABLES =
            List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS");

    private RankArchive() {}

    /** Returns the flags that make a JVM use the archive, or none if that could go against what the user asked for. */
    static List<String> flagsFor(String java, List<String> userFlags, Map<String, String> environment) {
        String archive = System.getProperty("jmpirun.rankArchive");
        if (archive == null
                || !java.equals(Installation.java())
                || userFlags.stream().anyMatch(flag -> CLASHING.matcher(flag).lookingAt())
                || OPTION_VARIABLES.stream().anyMatch(environment::containsKey)) {
            return List.of();
        }
        // A JVM that rejects the archive runs without it, but would say so on the program's standard output.
        return List.of("-XX:SharedArchiveFile=" + archive, "-Xlog:cds*=off,aot*=off");
    }
}
