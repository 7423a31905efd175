package jmpi.launcher;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The default limit of a rank's Java heap. The JVM's own is a quarter of the host or cgroup, however many ranks share
 * it. Of a rank's share, this leaves half to the shared heap and an eighth to pinned memory.
 */
final class HeapShare {
    private static final double PERCENT_OF_SHARE = 37.5;

    private HeapShare() {}

    /** The user's own flags follow these, and so win; those in the environment would not. */
    static List<String> flagsFor(int ranksOnHost, Map<String, String> environment) {
        boolean isGiven = Stream.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS")
                .anyMatch(name -> environment.getOrDefault(name, "").contains("MaxRAM"));
        return ranksOnHost == 1 || isGiven
                ? List.of()
                : List.of("-XX:MaxRAMPercentage="
                        + BigDecimal.valueOf(PERCENT_OF_SHARE / ranksOnHost).toPlainString());
    }
}
