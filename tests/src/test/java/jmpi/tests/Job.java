package jmpi.tests;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs the checkout's {@code bin/jmpirun}, always under a deadline. */
public final class Job {
    /** The root of the checkout. */
    public static final Path CHECKOUT = Path.of(System.getProperty("checkout.dir"));

    private final List<String> command = new ArrayList<>();
    private final Map<String, String> environment = new HashMap<>();
    private int firstOption = 1;
    private Path directory = CHECKOUT;
    private String input = "";
    private Duration deadline = Duration.ofSeconds(120);

    private Job(Path executable, String... arguments) {
        command.add(executable.toString());
        command.addAll(List.of(arguments));
    }

    /** {@code jmpirun} with exactly these arguments. */
    public static Job jmpirun(String... arguments) {
        return tool("jmpirun", arguments);
    }

    /** Another command of {@code bin}. */
    public static Job tool(String name, String... arguments) {
        return command(CHECKOUT.resolve("bin").resolve(name), arguments);
    }

    /** Any other executable. */
    public static Job command(Path executable, String... arguments) {
        return new Job(executable, arguments);
    }

    /** A job that runs a main class from the tests' class path. */
    public static Job of(int ranks, Class<?> mainClass, String... arguments) {
        String classPath = System.getProperty("java.class.path");
        Job job = jmpirun("-np", Integer.toString(ranks), "-cp", classPath, mainClass.getName());
        job.command.addAll(List.of(arguments));
        return job;
    }

    /** A plain JVM that runs a main class from the tests' class path. */
    public static Job java(Class<?> mainClass, String... arguments) {
        Job job = command(
                Path.of(System.getProperty("java.home"), "bin/java"),
                "--enable-native-access=ALL-UNNAMED",
                "-XX:-UsePerfData",
                mainClass.getName());
        job.command.addAll(List.of(arguments));
        return job.env("CLASSPATH", System.getProperty("java.class.path"));
    }

    /** Adds launcher or JVM options, ahead of the other arguments. */
    public Job options(String... options) {
        command.addAll(firstOption, List.of(options));
        return this;
    }

    /** Runs the launcher through another command, such as {@code taskset -c 0}. */
    public Job under(String... wrapper) {
        command.addAll(0, List.of(wrapper));
        firstOption += wrapper.length;
        return this;
    }

    public Job env(String name, String value) {
        environment.put(name, value);
        return this;
    }

    public Job overTcp() {
        return env("JMPI_TRANSPORT", "tcp").env("JMPI_INTERFACE", "lo");
    }

    /** Sets the working directory, which is otherwise the checkout. */
    public Job in(Path workingDirectory) {
        directory = workingDirectory;
        return this;
    }

    /** Sets the standard input that {@link #run} gives, which is otherwise empty. */
    public Job stdin(String text) {
        input = text;
        return this;
    }

    public Job deadline(Duration limit) {
        deadline = limit;
        return this;
    }

    /** Runs the job to its end. */
    public JobResult run() {
        try (RunningJob job = start()) {
            job.sendAndClose(input);
            return job.await();
        }
    }

    /** Starts the job with its standard input open. */
    public RunningJob start() {
        ProcessBuilder builder = new ProcessBuilder(command).directory(directory.toFile());
        builder.environment().putAll(environment);
        try {
            return new RunningJob(builder.start(), deadline);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
