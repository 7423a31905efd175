package jmpi.perf.util;

import java.io.IOException;
import picocli.CommandLine.Option;

/** A part of {@code jmpi-bench} whose fields are its options. */
public abstract class Subcommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            order = 100,
            description = "Print this help.")
    boolean wantsHelp;

    /** Returns the exit status. */
    public abstract int run() throws IOException, InterruptedException;

    /** Starts a job that reads nothing, and whose errors the user sees. */
    protected static Process start(ProcessBuilder job) throws IOException {
        Process process = job.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        process.getOutputStream().close();
        return process;
    }
}
