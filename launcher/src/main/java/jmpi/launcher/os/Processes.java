package jmpi.launcher.os;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;
import jmpi.launcher.util.Deadline;

/** Looks at and ends the launcher's descendants. */
public final class Processes {
    /** The kernel's mark on a task from the start of its exit, zombies included. */
    private static final long PF_EXITING = 0x4;

    /** Places in {@code /proc/PID/stat}, among the fields after the command name. */
    private static final int GROUP_FIELD = 2;

    private static final int TERMINAL_GROUP_FIELD = 5;
    private static final int FLAGS_FIELD = 6;

    private static final int CAUGHT_SIGNALS_FIELD = 31;

    private static final Duration POLL_INTERVAL = Duration.ofMillis(5);
    private static final Duration KILL_TIMEOUT = Duration.ofMillis(500);

    private Processes() {}

    /** Unlike {@link ProcessHandle#isAlive}, this does not wait for the process to be torn down and reaped. */
    public static boolean isExiting(ProcessHandle process) {
        try {
            return (Long.parseLong(statOf(process)[FLAGS_FIELD]) & PF_EXITING) != 0 || !process.isAlive();
        } catch (IOException e) {
            return !process.isAlive();
        }
    }

    /**
     * Sends SIGTERM to processes and their descendants, and SIGKILL to those that are still there after {@code grace}.
     */
    public static void terminate(Supplier<List<ProcessHandle>> roots, Duration grace) {
        // Listed first, since a process whose parent has exited is no longer a descendant.
        Set<ProcessHandle> targets = withDescendants(roots.get());
        targets.forEach(ProcessHandle::destroy);
        awaitExits(targets, grace);
        targets.addAll(withDescendants(roots.get()));
        targets.forEach(ProcessHandle::destroyForcibly);
        awaitExits(targets, KILL_TIMEOUT);
    }

    /** Whether a process has a handler for one of the signals below 32. */
    static boolean catches(ProcessHandle process, int signal) {
        try {
            return (Long.parseLong(statOf(process)[CAUGHT_SIGNALS_FIELD]) >> (signal - 1) & 1) != 0;
        } catch (IOException exited) {
            return false;
        }
    }

    /** Whether reading the terminal would suspend this process. */
    static boolean isInBackground() throws IOException {
        String[] fields = statOf(ProcessHandle.current());
        return !fields[TERMINAL_GROUP_FIELD].equals("-1") && !fields[TERMINAL_GROUP_FIELD].equals(fields[GROUP_FIELD]);
    }

    private static String[] statOf(ProcessHandle process) throws IOException {
        String stat = new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat")), UTF_8);
        return stat.substring(stat.lastIndexOf(')') + 2).split(" ", 0);
    }

    /** Reads the process table once, however many roots there are. */
    static Set<ProcessHandle> withDescendants(List<ProcessHandle> roots) {
        Set<ProcessHandle> tree = new LinkedHashSet<>(roots);
        // The JDK lists parents before their children.
        ProcessHandle.current().descendants().forEachOrdered(process -> {
            if (process.parent().filter(tree::contains).isPresent()) {
                tree.add(process);
            }
        });
        return tree;
    }

    private static void awaitExits(Set<ProcessHandle> processes, Duration limit) {
        Deadline deadline = Deadline.after(limit);
        for (ProcessHandle process : processes) {
            while (!isExiting(process) && !deadline.hasPassed()) {
                LockSupport.parkNanos(POLL_INTERVAL.toNanos());
            }
        }
    }
}
