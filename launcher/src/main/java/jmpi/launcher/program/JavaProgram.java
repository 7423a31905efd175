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
     * A bound rank shares its core with its compiler, which at the JDK's thresholds would spend a sixth of a job's
     * start on code that never runs again. The optimising compiler's thresholds stay as they are.
     */
    private static final List<String> TIER3_THRESHOLDS = List.of(
            "-XX:Tier3InvocationThreshold=1000",
            "-XX:Tier3MinInvocationThreshold=500",
            "-XX:Tier3CompileThreshold=6000");

    /** The options that every Java rank gets, ahead of the user's. */
    public static List<String> ownFlags() {
        // Without perf data a killed JVM leaves no file in /tmp.
        List<String> flags = new ArrayList<>(List.of(
                "--enable-native-access=ALL-UNNAMED",
                "--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED",
                "-XX:-UsePerfData"));
        flags.addAll(TIER3_THRESHOLDS);
        flags.add("-XX:CompileCommandFile=" + Installation.home().resolve("libexec/compile-commands.txt"));
        return flags;
    }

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
        List<String> command = new ArrayList<>(List.of(java));
        command.addAll(ownFlags());
        command.addAll(userFlags);
        command.addAll(List.of("-cp", Installation.runtimeClassPath() + File.pathSeparator + classPath, mainClass));
        command.addAll(arguments);
        return command;
    }
}
