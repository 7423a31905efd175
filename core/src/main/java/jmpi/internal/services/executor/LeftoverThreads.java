package jmpi.internal.services.executor;

import java.time.Duration;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.function.Predicate;
import jmpi.internal.services.dynamic.ParentLink;
import jmpi.internal.startup.runtime.RankRuntime;

/**
 * Keeps the threads that tasks leave behind, such as a library's pool, from holding a launched process for ever. The
 * manager cannot stop them, since it does not know which workers have any.
 */
final class LeftoverThreads {
    /** How long they may go on after the program's own threads have ended. */
    private static final Duration GRACE = Duration.ofSeconds(2);

    private static final Duration LOOK_PERIOD = Duration.ofMillis(100);

    /** Of all the farms that this process has served. */
    private static final Set<Thread> LEFTOVERS =
            Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));

    private static volatile int exitStatus;

    private LeftoverThreads() {}

    /**
     * Runs a loop of tasks on the calling thread.
     *
     * @param isManagers tells the threads that are the program's own although they began meanwhile
     */
    static void watch(RankRuntime runtime, Predicate<Thread> isManagers, Runnable tasks) {
        if ((!runtime.isLaunched() && System.getProperty(ParentLink.PLACE) == null)) {
            tasks.run();
            return;
        }
        Set<Thread> before = new HashSet<>(threadsThatHoldTheJvm());
        try {
            tasks.run();
        } finally {
            List<Thread> begun = threadsThatHoldTheJvm().stream()
                    .filter(thread -> !before.contains(thread) && !isManagers.test(thread))
                    .toList();
            boolean isWatched = !LEFTOVERS.isEmpty();
            if (LEFTOVERS.addAll(begun) && !isWatched) {
                exitAfterProgram(runtime.rank);
            }
        }
    }

    private static void exitAfterProgram(int rank) {
        Thread caller = Thread.currentThread();
        Thread.UncaughtExceptionHandler handler = caller.getUncaughtExceptionHandler();
        caller.setUncaughtExceptionHandler((thread, failure) -> {
            exitStatus = 1;
            handler.uncaughtException(thread, failure);
        });
        Thread.ofPlatform().name("jmpi-leftovers").daemon().start(() -> {
            try {
                caller.join();
                while (!LEFTOVERS.containsAll(threadsThatHoldTheJvm())) {
                    Thread.sleep(LOOK_PERIOD);
                }
                Thread.sleep(GRACE);
            } catch (InterruptedException e) {
                return;
            }
            List<String> names =
                    threadsThatHoldTheJvm().stream().map(Thread::getName).toList();
            if (!names.isEmpty()) {
                System.err.println("jmpi: rank " + rank + " exits, and so ends the threads that tasks left: " + names);
                System.exit(exitStatus);
            }
        });
    }

    /** Leaves out the thread in which the JVM waits for these once {@code main} has returned. */
    private static List<Thread> threadsThatHoldTheJvm() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> !thread.isDaemon() && !thread.getName().equals("DestroyJavaVM"))
                .toList();
    }
}
