package jmpi.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Looks at and ends the launcher's descendants. */
final class Processes {
    /** The kernel's mark on a task from the start of its exit, zombies included. */
    private static final long PF_EXITING = 0x4;

    /** The place of the flags in {@code /proc/PID/stat}, among the fields after the command name. */
    private static final int FLAGS_FIELD = 6;

    private static final Duration POLL = Duration.ofMillis(5);
    private static final Duration TIME_TO_DIE = Duration.ofMillis(500);

    private Processes() {}

    /** Unlike {@link ProcessHandle#isAlive}, this does not wait for the process to be torn down and reaped. */
    static boolean isExiting(ProcessHandle process) {
        try {
            String stat = new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/stat")), UTF_8);
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", 0);
            return (Long.parseLong(fields[FLAGS_FIELD]) & PF_EXITING) != 0 || !process.isAlive();
        } catch (IOException e) {
            return !process.isAlive();
        }
    }

    /** Sends SIGTERM to every descendant but one, and SIGKILL to those that are still there after {@code grace}. */
    static void endDescendants(long sparedPid, Duration grace) throws InterruptedException {
        // Listed first, since a process whose parent has exited is no longer a descendant.
        Set<ProcessHandle> doomed = new LinkedHashSet<>(descendants(sparedPid));
        doomed.forEach(ProcessHandle::destroy);
        awaitExits(doomed, grace);
        doomed.addAll(descendants(sparedPid));
        doomed.forEach(ProcessHandle::destroyForcibly);
        awaitExits(doomed, TIME_TO_DIE);
    }

    private static List<ProcessHandle> descendants(long sparedPid) {
        return ProcessHandle.current()
                .descendants()
                .filter(process -> process.pid() != sparedPid)
                .toList();
    }

    private static void awaitExits(Set<ProcessHandle> processes, Duration limit) throws InterruptedException {
        Deadline deadline = Deadline.after(limit);
        for (ProcessHandle process : processes) {
            while (!isExiting(process) && !deadline.hasPassed()) {
                Thread.sleep(POLL);
            }
        }
    }
}
