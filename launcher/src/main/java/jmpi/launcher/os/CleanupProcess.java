package jmpi.launcher.os;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A small shell process that outlives the launcher, so that even SIGKILL leaves no rank and no file behind. */
public final class CleanupProcess implements AutoCloseable {
    private final Process shell;
    private final PrintStream changes;
    private final Path scratch;
    private final Set<Long> carriers = new HashSet<>();

    private CleanupProcess(Process shell, Path scratch) {
        this.shell = shell;
        this.changes = new PrintStream(shell.getOutputStream(), true, UTF_8);
        this.scratch = scratch;
    }

    public static CleanupProcess start() throws IOException {
        String script;
        try (InputStream resource = requireNonNull(CleanupProcess.class.getResourceAsStream("cleanup.sh"))) {
            script = new String(resource.readAllBytes(), UTF_8);
        }
        // A session of its own keeps it clear of signals to the job's process group.
        Process shell = new ProcessBuilder("setsid", "sh", "-c", script).start();
        String scratch = shell.inputReader().readLine();
        if (scratch == null) {
            throw new IOException("cannot make a temporary folder; set TMPDIR to a writable one ("
                    + shell.errorReader().readLine() + ")");
        }
        return new CleanupProcess(shell, Path.of(scratch).toAbsolutePath());
    }

    /** A folder that only this user can enter and that ends with the job. */
    public Path scratch() {
        return scratch;
    }

    /** Returns this process's children, but for the janitor and the commands that carry agents. */
    public synchronized List<ProcessHandle> otherChildren() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.pid() != shell.pid() && !carriers.contains(child.pid()))
                .toList();
    }

    /** Starts ssh or srun, which gets a moment to end its agent before it is killed. */
    public synchronized Process startCarrier(List<String> command) throws IOException {
        Process carrier = new ProcessBuilder(command).start();
        carriers.add(carrier.pid());
        changes.println("remote_shell " + carrier.pid());
        return carrier;
    }

    public void started(Process rank) {
        changes.println("started " + rank.pid());
    }

    /** Keeps the janitor from killing whichever process gets that id next. */
    public void exited(Process rank) {
        changes.println("exited " + rank.pid());
    }

    @Override
    public void close() {
        changes.close();
        shell.onExit().join();
    }
}
