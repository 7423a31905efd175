package jmpi.tests.suite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import jmpi.tests.Job;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;

/** The job suite under {@code Mpi.run}, in a JVM where the one class that calls the C library cannot be loaded. */
class ThreadSuiteTest extends JobSuite {
    @TempDir
    static Path withoutLibc;

    @BeforeAll
    static void spoilTheBindings() throws IOException {
        Files.writeString(
                Files.createDirectories(withoutLibc.resolve("jmpi/ffi")).resolve("Libc.class"), "no class file");
    }

    @Override
    protected Job configure(Job job) {
        return job.env("CLASSPATH", withoutLibc + File.pathSeparator + System.getProperty("java.class.path"));
    }

    @Override
    Job start(int ranks, Class<?> program, String... arguments) {
        return Job.java(
                ThreadRanks.class,
                Stream.concat(Stream.of(Integer.toString(ranks), program.getName()), Stream.of(arguments))
                        .toArray(String[]::new));
    }

    @Override
    String heapFlag(int ranks, int mebibytes) {
        return super.heapFlag(1, ranks * mebibytes);
    }
}
