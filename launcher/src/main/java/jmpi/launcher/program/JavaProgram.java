package jmpi.launcher.program;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import jmpi.launcher.util.Installation;

/** A main class, run with jmpi's jars ahead of {@code classPath} and jmpi's flags ahead of the user's. */
public record JavaProgram(String java, List<String> flags, String classPath, String mainClass, List<String> arguments)
        implements Program {
    /** Flags that would make a dry run open ports, wait for a debugger, write files or fill memory. */
    private static final String WITH_SIDE_EFFECTS = "-(agent|javaagent|Xrun|Dcom\\.sun\\.management|Xloggc"
            + "|Xlog:[^:]*:(?!std|:|$)|XX:(StartFlightRecording|\\+AlwaysPreTouch|ArchiveClassesAtExit|AOT)).*";

    /**
     * A bound rank shares its core with its compiler, which would spend a third of the start on code that never runs
     * again. The optimising compiler's thresholds stay as they are.
     */
    private static final List<String> TIER3_THRESHOLDS = List.of(
            "-XX:Tier3InvocationThreshold=2000",
            "-XX:Tier3MinInvocationThreshold=1000",
            "-XX:Tier3CompileThreshold=10000");

    @Override
    public List<String> command(List<String> leadingArguments) {
        List<String> command = commandWith(flags);
        command.addAll(command.size() - arguments.size(), leadingArguments);
        return command;
    }

    @Override
    public Optional<List<String>> dryRun() {
        List<String> harmless = new ArrayList<>(flags);
        harmless.removeIf(flag -> flag.matches(WITH_SIDE_EFFECTS));
        harmless.add("--dry-run");
        return Optional.of(commandWith(harmless));
    }

    private List<String> commandWith(List<String> userFlags) {
        // Without perf data a killed JVM leaves no file in /tmp.
        List<String> command = new ArrayList<>(List.of(java, "--enable-native-access=ALL-UNNAMED", "-XX:-UsePerfData"));
        command.addAll(TIER3_THRESHOLDS);
        command.addAll(userFlags);
        command.addAll(List.of("-cp", Installation.runtimeClassPath() + File.pathSeparator + classPath, mainClass));
        command.addAll(arguments);
        return command;
    }
}
