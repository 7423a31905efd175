package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import jmpi.ffi.LoadedMpi;

/** Notices that some ranks of a job that is starting are written in another language, and so will never join. */
public final class ForeignRanks {
    /** The advice that error messages give for a job with ranks in another language. */
    public static final String REMEDY =
            "If not all ranks use jmpi, replace Mpi.init() by NativeMpi.init(), split its world(), and join() the part with the Java ranks";

    private static final long SEARCH_PERIOD_NS = 1_000_000_000;

    /** After this many searches, a warning is printed. The job goes on, since ranks on other hosts may just be slow. */
    private static final int SEARCHES_BEFORE_WARNING = 30;

    private ForeignRanks() {}

    /** Starts a thread that ends the job if it finds such a rank. Interrupt it once all ranks have come. */
    public static Thread watch(Supervisor launcher) {
        return Thread.ofPlatform().name("jmpi-start").daemon().start(() -> searchPeriodically(launcher));
    }

    private static void searchPeriodically(Supervisor launcher) {
        try {
            for (int searches = 1; ; searches++) {
                TimeUnit.NANOSECONDS.sleep(SEARCH_PERIOD_NS);
                OptionalLong found = findOnThisHost();
                if (found.isPresent() && !Thread.currentThread().isInterrupted()) {
                    launcher.abort(
                            1,
                            "cannot join the job: process " + found.getAsLong() + " is a rank that is no JVM. "
                                    + REMEDY);
                }
                if (searches == SEARCHES_BEFORE_WARNING
                        && (launcher.rank() == 0 || launcher.rank() == launcher.size() - 1)) {
                    System.err.println("jmpi: rank " + launcher.rank()
                            + " still waits for other ranks to call Mpi.init. " + REMEDY);
                }
            }
        } catch (InterruptedException allHaveCome) {
            // That is how the search ends.
        }
    }

    private static OptionalLong findOnThisHost() {
        ProcessHandle launcher = ProcessHandle.current();
        while (isRankOrWrapper(launcher) && launcher.parent().orElse(null) instanceof ProcessHandle parent) {
            launcher = parent;
        }
        return launcher.children()
                .filter(ForeignRanks::isRankOrWrapper)
                .map(rank -> Stream.concat(Stream.of(rank), rank.descendants())
                        .map(ProcessHandle::pid)
                        .toList())
                .filter(family -> family.stream().noneMatch(pid -> LoadedMpi.isMapped(pid, "/libjvm.so")))
                .flatMap(List::stream)
                .filter(pid -> LoadedMpi.isMapped(pid, LoadedMpi.FILE_PREFIX))
                .mapToLong(Long::longValue)
                .findFirst();
    }

    private static boolean isRankOrWrapper(ProcessHandle process) {
        try {
            String variables =
                    "\0" + new String(Files.readAllBytes(Path.of("/proc/" + process.pid() + "/environ")), UTF_8);
            return variables.contains("\0PMI_RANK=") || variables.contains("\0PMIX_RANK=");
        } catch (IOException goneOrAnotherUsers) {
            return false;
        }
    }
}
