package jmpi.launcher;

import java.util.List;
import java.util.StringJoiner;
import jmpi.MpiException;
import jmpi.internal.settings.Setting;
import jmpi.internal.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code jmpi-info} command. */
@Command(name = "jmpi-info", sortOptions = false, description = "Prints jmpi's version, its JDK and its settings.")
public final class JmpiInfo extends ToolOptions {
    @Option(names = "--classpath", order = 1, description = "Print only the runtime's jars, as a class path.")
    private boolean wantsClassPath;

    private JmpiInfo() {}

    public static void main(String[] args) {
        try {
            JmpiInfo info = new JmpiInfo();
            if (info.parse(List.of(args))) {
                System.out.println(info.wantsClassPath ? Installation.runtimeClassPath() : report());
            }
        } catch (BadInputException | MpiException e) {
            System.err.println("jmpi-info: " + e.getMessage());
            System.exit(BadInputException.STATUS);
        }
    }

    private static String report() {
        Settings settings = new Settings(System.getenv(), System.getProperties());
        StringJoiner report = new StringJoiner("\n");
        report.add("jmpi " + Installation.version());
        report.add("JDK " + Runtime.version() + " in " + Installation.jdk());
        for (Setting setting : Setting.values()) {
            String value = settings.given(setting).orElse(setting.defaultText + " (default)");
            report.add("\n" + setting.variable() + " = " + value);
            report.add("    " + setting.help);
            report.add("    Form: " + setting.form + ". Also -D" + setting.property());
        }
        return report.toString();
    }
}
