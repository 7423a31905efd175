package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;

/** What a test needs from the machine. Without it a test is skipped for users, and fails in CI. */
public final class Needs {
    /** Where {@code dev/install-test-tools} puts what comes from conda-forge. */
    public static final Path TOOLS =
            Path.of(System.getenv().getOrDefault("XDG_CACHE_HOME", System.getenv("HOME") + "/.cache"), "jmpi");

    private Needs() {}

    public static void that(boolean present, String what) {
        if (System.getenv("CI") != null) {
            assertThat(present).as("this machine has %s", what).isTrue();
        }
        assumeTrue(present, "needs " + what);
    }

    public static Path file(Path file) {
        that(Files.exists(file), file + ", which dev/install-test-tools installs");
        return file;
    }

    public static Path program(String name) {
        Optional<Path> found = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
                .map(folder -> Path.of(folder, name))
                .filter(Files::isExecutable)
                .findFirst();
        that(found.isPresent(), name + ", which dev/install-test-tools installs");
        return found.orElseThrow();
    }

    /** Tries a command that needs a privilege. */
    public static void toRun(String what, String... wrapper) {
        that(Job.command(Path.of("true")).under(wrapper).run().status() == 0, what);
    }
}
