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
import java.util.concurrent.atomic.AtomicInteger;

/** A small shell process that outlives the launcher, so that even SIGKILL leaves no rank and no file behind. */
public final class CleanupProcess implements AutoCloseable {
    private final Process shell;
    private final PrintStream toShell;
    private final Path tempDir;

    private static final AtomicInteger OPEN = new AtomicInteger();

    /** The pids of all jobs' cleanup processes and remote shells. Each is started while holding this set's monitor. */
    private static final Set<Long> HELPER_PIDS = new HashSet<>();

    private CleanupProcess(Process shell, Path tempDir) {
        this.shell = shell;
        this.toShell = new PrintStream(shell.getOutputStream(), true, UTF_8);
        this.tempDir = tempDir;
        OPEN.incrementAndGet();
    }

    public static CleanupProcess start() throws IOException {
        String script;
        try (InputStream resource = requireNonNull(CleanupProcess.class.getResourceAsStream("cleanup.sh"))) {
            script = new String(resource.readAllBytes(), UTF_8);
        }
        // setsid keeps signals to the job's process group from reaching the shell.
        Process shell = startHelper(List.of("setsid", "sh", "-c", script));
        String tempDir = shell.inputReader().readLine();
        if (tempDir == null) {
            throw new IOException("cannot make a temporary folder; set TMPDIR to a writable one ("
                    + shell.errorReader().readLine() + ")");
        }
        return new CleanupProcess(shell, Path.of(tempDir).toAbsolutePath());
    }

    /** Tells whether another job of this JVM is running, whose ranks are among {@link #otherChildren} too. */
    public static boolean hasSiblings() {
        return OPEN.get() > 1;
    }

    /** A folder that only this user can enter and that ends with the job. */
    public Path tempDir() {
        return tempDir;
    }

    /** Returns this process's children, except the cleanup processes and the remote shells. */
    public static List<ProcessHandle> otherChildren() {
        synchronized (HELPER_PIDS) {
            return ProcessHandle.current()
                    .children()
                    .filter(child -> !HELPER_PIDS.contains(child.pid()))
                    .toList();
        }
    }

    /** Starts ssh or srun, which gets a moment to end its agent before it is killed. */
    public Process startRemoteShell(List<String> command) throws IOException {
        Process remoteShell = startHelper(command);
        toShell.println("remote_shell " + remoteShell.pid());
        return remoteShell;
    }

    public void started(Process rank) {
        toShell.println("started " + rank.pid());
    }

    /** Forgets a process, so that whichever gets its id next is not killed. */
    public void exited(Process process) {
        toShell.println("exited " + process.pid());
        forget(process);
    }

    @Override
    public void close() {
        toShell.close();
        shell.onExit().join();
        forget(shell);
        OPEN.decrementAndGet();
    }

    private static Process startHelper(List<String> command) throws IOException {
        synchronized (HELPER_PIDS) {
            Process helper = new ProcessBuilder(command).start();
            HELPER_PIDS.add(helper.pid());
            return helper;
        }
    }

    private static void forget(Process process) {
        synchronized (HELPER_PIDS) {
            HELPER_PIDS.remove(process.pid());
        }
    }
}
