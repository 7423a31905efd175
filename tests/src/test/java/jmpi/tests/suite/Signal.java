package jmpi.tests.suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import jmpi.Comm;

/** Lets one rank of a machine wait for another without a jmpi call, as a rank that computes would. */
record Signal(Path file) {
    /** Collectively makes one. */
    static Signal among(Comm comm) {
        return new Signal(Path.of(
                System.getProperty("java.io.tmpdir"),
                "jmpi-signal-" + comm.bcast(new SplittableRandom().nextLong(), 0)));
    }

    void raise() throws IOException {
        Files.createFile(file);
    }

    /** If it is never raised, the job's deadline ends the wait. */
    void await() throws IOException, InterruptedException {
        while (!Files.deleteIfExists(file)) {
            Thread.sleep(5);
        }
    }
}
