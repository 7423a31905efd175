package jmpi.tests;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A job that has started. Every wait fails at the job's deadline, and closing kills what is left of the job. */
public final class RunningJob implements AutoCloseable {
    private final Process launcher;
    private final Duration limit;
    private final long deadlineNs;
    private final Capture stdout;
    private final Capture stderr;
    private int consumedChars;

    RunningJob(Process launcher, Duration limit) {
        this.launcher = launcher;
        this.limit = limit;
        this.deadlineNs = System.nanoTime() + limit.toNanos();
        this.stdout = new Capture(launcher.getInputStream());
        this.stderr = new Capture(launcher.getErrorStream());
    }

    public long pid() {
        return launcher.pid();
    }

    public ProcessHandle handle() {
        return launcher.toHandle();
    }

    /** Waits for the next line of standard output. */
    public String readLine() {
        return readUntil("\n");
    }

    /** Waits for {@code marker} on standard output, and returns the unread text before it. */
    public String readUntil(String marker) {
        await("'" + marker + "' on stdout", () -> stdout.isDone() || stdout.text.indexOf(marker, consumedChars) >= 0);
        int end = stdout.text.indexOf(marker, consumedChars);
        if (end < 0) {
            throw new AssertionError("the job's output ended before '" + marker + "': " + await());
        }
        String text = stdout.text.substring(consumedChars, end);
        consumedChars = end + marker.length();
        return text;
    }

    /** Waits for {@code text} on standard error. */
    public void awaitError(String text) {
        await("'" + text + "' on stderr", () -> stderr.text.indexOf(text) >= 0);
    }

    /** Writes to the job's standard input. */
    public void send(String text) {
        try {
            launcher.getOutputStream().write(text.getBytes(UTF_8));
            launcher.getOutputStream().flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Waits for the job to end. The result holds all output, read or not. */
    public JobResult await() {
        await("the job to end", () -> !launcher.isAlive() && stdout.isDone() && stderr.isDone());
        return new JobResult(launcher.exitValue(), stdout.text.toString(), stderr.text.toString());
    }

    /** Waits for any condition, under the job's deadline. */
    public void await(String what, BooleanSupplier condition) {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadlineNs > 0) {
                close();
                throw new AssertionError("waited %d s for %s\n--- stdout\n%s--- stderr\n%s"
                        .formatted(limit.toSeconds(), what, stdout.text, stderr.text));
            }
            LockSupport.parkNanos(Duration.ofMillis(5).toNanos());
        }
    }

    @Override
    public void close() {
        if (launcher.isAlive()) {
            // Killed from the top, so that no parent reacts. The CleanupProcess is left to remove the job's files.
            List<ProcessHandle> tree = launcher.descendants()
                    .filter(process -> !process.info().commandLine().orElse("").contains("# jmpi-cleanup"))
                    .toList();
            launcher.toHandle().destroyForcibly();
            tree.forEach(ProcessHandle::destroyForcibly);
        }
    }

    /** Writes on another thread, since a job need not read its input. */
    void sendAndClose(String text) {
        Thread.ofPlatform().daemon().start(() -> {
            try (PrintStream input = new PrintStream(launcher.getOutputStream(), false, UTF_8)) {
                input.print(text);
            }
        });
    }

    private static final class Capture {
        private final StringBuffer text = new StringBuffer();
        private final Thread reader;

        Capture(InputStream stream) {
            reader = Thread.ofPlatform().daemon().start(() -> copy(stream));
        }

        boolean isDone() {
            return !reader.isAlive();
        }

        private void copy(InputStream stream) {
            char[] chunk = new char[8192];
            try (Reader chars = new InputStreamReader(stream, UTF_8)) {
                for (int count = chars.read(chunk); count >= 0; count = chars.read(chunk)) {
                    text.append(chunk, 0, count);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
