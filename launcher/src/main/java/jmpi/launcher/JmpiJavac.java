package jmpi.launcher;

import java.io.File;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.spi.ToolProvider;
import java.util.stream.Collectors;
import jmpi.launcher.program.ClassPaths;
import jmpi.launcher.util.Installation;

/** The {@code jmpijavac} command: {@code javac}, with jmpi's jars at the front of the class path. */
public final class JmpiJavac {
    private static final Set<String> CLASS_PATH = Set.of("-cp", "-classpath", "--class-path");
    private static final String JOINED_CLASS_PATH = "--class-path=";

    private record Outcome(int status, String out, String err) {}

    private JmpiJavac() {}

    public static void main(String[] args) {
        String classPath = System.getenv().getOrDefault("CLASSPATH", ".");
        List<String> others = new ArrayList<>();
        for (int i = 0; i < args.length; i++) {
            if (CLASS_PATH.contains(args[i]) && i + 1 < args.length) {
                classPath = args[++i];
            } else if (args[i].startsWith(JOINED_CLASS_PATH)) {
                classPath = args[i].substring(JOINED_CLASS_PATH.length());
            } else {
                others.add(args[i]);
            }
        }
        Outcome outcome = compile(Installation.runtimeClassPath(), classPath, others);
        if (outcome.status != 0) {
            Outcome asMpj = compile(Installation.mpjClassPath(), classPath, others);
            outcome = asMpj.status == 0 ? asMpj : outcome;
        }
        System.out.print(outcome.out);
        System.err.print(outcome.err);
        System.exit(outcome.status);
    }

    private static Outcome compile(String jmpi, String classPath, List<String> others) {
        List<String> arguments = new ArrayList<>(others);
        if (!others.isEmpty()) {
            String entries = ClassPaths.expand(Path.of(""), jmpi + File.pathSeparator + classPath).stream()
                    .map(Path::toString)
                    .collect(Collectors.joining(File.pathSeparator));
            arguments.addAll(0, List.of("-cp", entries));
        }
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int status = ToolProvider.findFirst("javac")
                .orElseThrow()
                .run(new PrintWriter(out), new PrintWriter(err), arguments.toArray(String[]::new));
        return new Outcome(status, out.toString(), err.toString());
    }
}
