package jmpi.perf.compare;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.perf.util.Installation;
import org.jspecify.annotations.Nullable;

/** A command that prints IMB's tables, and the file that keeps its standard output. */
record ComparedMpi(String command, @Nullable String library, Path file) {
    /** The fact that names the MPI, which IMB-MPI1 itself does not. */
    static final String LIBRARY = "MPI library";

    /** Starts the file with what the benchmarks' own heading does not say. */
    void begin(List<String> arguments, String method) throws IOException {
        Map<String, String> facts = new LinkedHashMap<>();
        if (library != null) {
            facts.put(LIBRARY, library);
        }
        facts.put("Command", command + " " + String.join(" ", arguments));
        facts.put("Method", method);
        facts.put("Processor", processor() + ", " + Runtime.getRuntime().availableProcessors() + " CPUs");
        facts.put("Recorded by", "jmpi-bench " + Installation.version());
        StringBuilder text = new StringBuilder();
        facts.forEach((name, value) -> text.append("# " + name + " : " + value.replaceAll("\\R", " ") + "\n"));
        Files.writeString(file, text, StandardOpenOption.CREATE_NEW);
    }

    /** The command is the user's line for a shell. The arguments reach it as they are. */
    ProcessBuilder with(List<String> arguments) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", command.strip() + " \"$@\"", "sh"));
        words.addAll(arguments);
        ProcessBuilder builder =
                new ProcessBuilder(words).redirectOutput(ProcessBuilder.Redirect.appendTo(file.toFile()));
        builder.environment()
                .merge("PATH", Installation.home().resolve("bin").toString(), (old, own) -> own + ":" + old);
        return builder;
    }

    String outputAfter(long bytes) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            in.skipNBytes(bytes);
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String processor() throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
            return lines.takeWhile(line -> !line.isEmpty())
                    .filter(line -> line.matches("(model name|cpu family|model|CPU implementer|CPU part)\\s*:.*"))
                    .map(line -> line.replaceFirst("\\s*:\\s*", " ").replace("model name ", ""))
                    .collect(Collectors.joining(", "));
        }
    }
}
