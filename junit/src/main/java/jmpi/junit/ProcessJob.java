package jmpi.junit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.BitSet;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Stream;
import jmpi.MpiException;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Runs one test in a JVM for each rank, and carries the strings by which they {@linkplain jmpi.Mpi#join join}. */
final class ProcessJob implements AutoCloseable {
    private static final char EXITED = 'X';
    private static final long SITE_SECONDS = 3;

    private record Event(int rank, char kind, String text) {}

    private final ExtensionContext test;
    private final int size;
    private final Path tempDirs = Files.createTempDirectory("jmpi-junit");
    private final List<Process> processes = new ArrayList<>();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final SortedMap<Integer, String> texts = new TreeMap<>();
    private final BitSet passed = new BitSet();
    private final BitSet exited = new BitSet();

    private ProcessJob(ExtensionContext test, int size) throws IOException {
        this.test = test;
        this.size = size;
    }

    static void run(ExtensionContext test, int ranks, long timeoutSeconds) throws Throwable {
        if (!"Linux".equals(System.getProperty("os.name"))) {
            throw new MpiException(
                    MpiException.Reason.SYSTEM,
                    "a job of several processes needs Linux, so on " + System.getProperty("os.name")
                            + " leave out processes = true");
        }
        String classPath = classPathOf(test.getRequiredTestClass());
        try (ProcessJob job = new ProcessJob(test, ranks)) {
            for (int rank = 0; rank < ranks; rank++) {
                job.start(rank, classPath);
            }
            job.supervise(timeoutSeconds);
        }
    }

    @Override
    public void close() throws IOException {
        processes.forEach(process -> process.toHandle().destroyForcibly());
        processes.forEach(process -> process.onExit().join());
        SharedTempDirs.cleanUp(tempDirs, test, exited.cardinality() == size);
    }

    private void start(int rank, String classPath) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-UsePerfData",
                "-ea"));
        ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
                .filter(flag -> flag.matches("(?s)-(D|Xm[xs]|Xss|-add-opens=java|-add-exports=java|-enable-preview).*"))
                .forEach(command::add);
        command.addAll(List.of(
                RankProcess.class.getName(),
                Integer.toString(rank),
                Integer.toString(size),
                test.getUniqueId(),
                tempDirs.toString()));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().put("CLASSPATH", classPath);
        Process process = builder.start();
        processes.add(process);
        PrintStream out = System.out;
        // Inherited streams would corrupt the channel between Surefire and its fork.
        Thread errors = Thread.ofPlatform()
                .daemon()
                .start(() -> read(process.errorReader().lines(), System.err::println));
        Thread.ofPlatform().daemon().start(() -> {
            read(process.inputReader().lines(), line -> onLine(rank, line, out));
            int status = process.onExit().join().exitValue();
            try {
                errors.join(TimeUnit.SECONDS.toMillis(1));
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
            events.add(new Event(rank, EXITED, Integer.toString(status)));
        });
    }

    private static void read(Stream<String> lines, Consumer<String> action) {
        try {
            lines.forEach(action);
        } catch (UncheckedIOException killed) {
            // Its exit is reported.
        }
    }

    private void onLine(int rank, String line, PrintStream out) {
        int mark = line.indexOf(RankProcess.MARK);
        if (mark != 0) {
            out.println(mark < 0 ? line : line.substring(0, mark));
        }
        if (mark >= 0) {
            int kind = mark + RankProcess.MARK.length();
            events.add(new Event(rank, line.charAt(kind), line.substring(kind + 1)));
        }
    }

    private void supervise(long timeoutSeconds) throws Throwable {
        long deadlineNs = System.nanoTime() + TimeUnit.SECONDS.toNanos(timeoutSeconds);
        while (exited.cardinality() < size) {
            Event event = events.poll(deadlineNs - System.nanoTime(), TimeUnit.NANOSECONDS);
            if (event == null) {
                throw Failures.ofTimeout(timeoutSeconds, describeRanks());
            }
            switch (event.kind) {
                case RankProcess.GATHER -> gather(event);
                case RankProcess.PASSED -> passed.set(event.rank);
                case RankProcess.FAILURE -> throw Failures.ofRank(event.rank, size, decode(event.text));
                default -> onExit(event);
            }
        }
    }

    private void onExit(Event event) {
        if (!passed.get(event.rank) || !event.text.equals("0")) {
            throw new MpiException(
                    MpiException.Reason.PROCESS_FAILED,
                    List.of(event.rank),
                    "rank " + event.rank + " of " + size + " exited with status " + event.text
                            + " before its test had ended");
        }
        exited.set(event.rank);
    }

    private void gather(Event event) {
        texts.put(event.rank, event.text);
        if (texts.size() == size) {
            tellAll(RankProcess.GATHER + String.join(" ", texts.values()));
            texts.clear();
        }
    }

    private String describeRanks() throws InterruptedException {
        SortedMap<Integer, String> sites = new TreeMap<>();
        exited.stream().forEach(rank -> sites.put(rank, "has finished"));
        tellAll(String.valueOf(RankProcess.SITE));
        while (sites.size() < size && events.poll(SITE_SECONDS, TimeUnit.SECONDS) instanceof Event event) {
            if (event.kind == RankProcess.SITE) {
                sites.put(event.rank, event.text);
            }
        }
        StringBuilder report = new StringBuilder();
        sites.forEach((rank, site) -> report.append("\n  rank " + rank + ": " + site));
        return report.toString();
    }

    /** A print stream ignores that a rank has exited. */
    private void tellAll(String line) {
        processes.forEach(process -> new PrintStream(process.getOutputStream(), true, UTF_8).println(line));
    }

    @SuppressWarnings("BanSerializableRead")
    private static Throwable decode(String text) throws IOException, ClassNotFoundException {
        try (ObjectInputStream objects = new ObjectInputStream(
                new ByteArrayInputStream(Base64.getDecoder().decode(text)))) {
            return (Throwable) objects.readObject();
        }
    }

    /** Build tools keep JUnit's launcher, and sometimes the tests, off the class path that the JVM reports. */
    private static String classPathOf(Class<?> test) throws ClassNotFoundException, URISyntaxException {
        List<URL> urls = new ArrayList<>();
        for (ClassLoader loader = test.getClassLoader(); loader != null; loader = loader.getParent()) {
            if (loader instanceof URLClassLoader own) {
                urls.addAll(List.of(own.getURLs()));
            }
        }
        for (String name : List.of(
                "org.junit.platform.launcher.Launcher",
                "org.junit.platform.engine.TestEngine",
                "org.junit.jupiter.engine.JupiterTestEngine")) {
            urls.add(Class.forName(name).getProtectionDomain().getCodeSource().getLocation());
        }
        List<String> entries = new ArrayList<>();
        for (URL url : urls) {
            entries.add(Path.of(url.toURI()).toString());
        }
        entries.add(System.getProperty("java.class.path", ""));
        entries.add(System.getProperty("jdk.module.path", ""));
        entries.removeIf(String::isEmpty);
        return String.join(File.pathSeparator, entries);
    }
}
