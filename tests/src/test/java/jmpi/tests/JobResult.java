package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;

/** How a job ended and what it printed. */
public record JobResult(int status, String stdout, String stderr) {
    /** The lines of standard output. */
    public List<String> lines() {
        return stdout.lines().toList();
    }

    /** Fails, showing all output, unless the status is 0. */
    public JobResult assertSuccess() {
        return assertStatus(0);
    }

    public JobResult assertStatus(int expected) {
        assertThat(status).as("the exit status of a job with %s", this).isEqualTo(expected);
        return this;
    }

    @Override
    public String toString() {
        return "status " + status + "\n--- stdout\n" + stdout + "--- stderr\n" + stderr;
    }
}
