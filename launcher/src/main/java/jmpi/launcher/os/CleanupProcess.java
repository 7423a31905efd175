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
    private final PrintStream toShell;
    private final Path tempDir;
    private final Set<Long> remoteShellPids = new HashSet<>();

    private CleanupProcess(Process shell, Path tempDir) {
        this.shell = shell;
        this.toShell = new PrintStream(shell.getOutputStream(), true, UTF_8);
        this.tempDir = tempDir;
    }

    public static CleanupProcess start() throws IOException {
        String script;
        try (InputStream resource = requireNonNull(CleanupProcess.class.getResourceAsStream("cleanup.sh"))) {
            script = new String(resource.readAllBytes(), UTF_8);
        }
        // A session of its own keeps it clear of signals to the job's process group.
        Process shell = new ProcessBuilder("setsid", "sh", "-c", script).start();
        String tempDir = shell.inputReader().readLine();
        if (tempDir == null) {
            throw new IOException("cannot make a temporary folder; set TMPDIR to a writable one ("
                    + shell.errorReader().readLine() + ")");
        }
        return new CleanupProcess(shell, Path.of(tempDir).toAbsolutePath());
    }

    /** A folder that only this user can enter and that ends with the job. */
    public Path tempDir() {
        return tempDir;
    }

    /** Returns this process's children, except the cleanup process and the remote shells. */
    public synchronized List<ProcessHandle> otherChildren() {
        return ProcessHandle.current()
                .children()
                .filter(child -> child.pid() != shell.pid() && !remoteShellPids.contains(child.pid()))
                .toList();
    }

    /** Starts ssh or srun, which gets a moment to end its agent before it is killed. */
    public synchronized Process startRemoteShell(List<String> command) throws IOException {
        Process remoteShell = new ProcessBuilder(command).start();
        remoteShellPids.add(remoteShell.pid());
        toShell.println("remote_shell " + remoteShell.pid());
        return remoteShell;
    }

    public void started(Process rank) {
        toShell.println("started " + rank.pid());
    }

    /** Forgets a process, so that whichever gets its id next is not killed. */
    public void exited(Process process) {
        toShell.println("exited " + process.pid());
    }

    @Override
    public void close() {
        toShell.close();
        shell.onExit().join();
    }
}
