package jmpi.launcher.job;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Queue;
import java.util.Set;
import jmpi.launcher.util.BadInputException;
import org.jspecify.annotations.Nullable;

/** The JVM options on a command line. Each is kept as one word, {@code --name=value} if it has a value. */
public final class JvmOptions implements Serializable {
    private static final long serialVersionUID = 1;
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final Set<String> WITH_VALUE = Set.of(
            "--add-exports",
            "--add-modules",
            "--add-opens",
            "--add-reads",
            "--enable-native-access",
            "--limit-modules",
            "--module-path",
            "--patch-module",
            "--upgrade-module-path",
            "-p");
    private static final Set<String> OTHER_NAMES = Set.of(
            "--enable-preview",
            "--finalization",
            "--illegal-native-access",
            "--show-version",
            "--sun-misc-unsafe-memory-access",
            "-agentlib",
            "-agentpath",
            "-da",
            "-disableassertions",
            "-disablesystemassertions",
            "-dsa",
            "-ea",
            "-enableassertions",
            "-enablesystemassertions",
            "-esa",
            "-javaagent",
            "-server",
            "-showversion",
            "-verbose");

    private final ArrayList<String> flags = new ArrayList<>();
    private @Nullable String classPath;

    public static boolean isOption(String word) {
        String name = nameOf(word);
        return word.startsWith("-X")
                || word.startsWith("-D")
                || CLASS_PATH.contains(name)
                || WITH_VALUE.contains(name)
                || OTHER_NAMES.contains(name);
    }

    public static String nameOf(String option) {
        return option.split(option.startsWith("--") ? "=" : ":", 2)[0];
    }

    /** Adds an option, and takes its value from {@code following} if it needs one. */
    public void add(String option, Queue<String> following) {
        String whole = option;
        if (CLASS_PATH.contains(option) || WITH_VALUE.contains(option)) {
            if (following.isEmpty()) {
                throw new BadInputException(option + " needs a value");
            }
            String longName = CLASS_PATH.contains(option) ? "--class-path" : option;
            whole = (option.equals("-p") ? "--module-path" : longName) + "=" + following.remove();
        }
        if (whole.startsWith("--class-path=") || whole.startsWith("-Djava.class.path=")) {
            classPath = whole.substring(whole.indexOf('=') + 1);
        } else {
            flags.add(whole);
        }
    }

    public boolean isEmpty() {
        return flags.isEmpty() && classPath == null;
    }

    /** All options but the class path. */
    public List<String> flags() {
        return List.copyOf(flags);
    }

    public Optional<String> classPath() {
        return Optional.ofNullable(classPath);
    }

    public Properties systemProperties() {
        Properties properties = new Properties();
        for (String flag : flags) {
            if (flag.startsWith("-D")) {
                String[] nameAndValue = flag.substring(2).split("=", 2);
                properties.setProperty(nameAndValue[0], nameAndValue.length == 2 ? nameAndValue[1] : "");
            }
        }
        return properties;
    }
}
