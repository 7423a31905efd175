package jmpi.internal.services.io;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.services.rma.WindowRegistry;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** A rank's files, each from its opening until all of its ranks have closed it. Callers have entered a guard. */
public final class OpenFiles {
    // What a rank knows of a file. The highest among the ranks decides.
    private static final int UNUSED = 0;
    private static final int CLOSING = 1;
    private static final int OPEN = 2;

    final WindowRegistry windows;
    private final RankRuntime runtime;
    private final Set<FileImpl> files = new LinkedHashSet<>();

    /** What went wrong with a file after its {@code close} had returned. */
    private @Nullable MpiException lateFailure;

    public OpenFiles(RankRuntime runtime, WindowRegistry windows) {
        this.runtime = runtime;
        this.windows = windows;
    }

    /** Deletes a file without involving other ranks. {@code self} is a communicator of this rank alone. */
    public void delete(CommImpl self, Path path) {
        awaitClosed(self, path, true);
        FileErrors.run("delete", path, () -> {
            FileLookup.refresh(path);
            if (!Files.isSymbolicLink(path)) {
                FileLookup.checkNoFolder(path);
            }
            Files.delete(path);
        });
    }

    /** Closes the files that the program has left open, and throws the failures that it has not heard of. */
    public void closeAll() {
        List<MpiException> failures = new ArrayList<>();
        for (FileImpl file : List.copyOf(files)) {
            try {
                file.close(true);
            } catch (MpiException e) {
                failures.add(e);
            }
        }
        if (lateFailure != null) {
            failures.add(lateFailure);
        }
        if (!failures.isEmpty()) {
            failures.stream().skip(1).forEach(failures.getFirst()::addSuppressed);
            throw failures.getFirst();
        }
    }

    /**
     * Collectively waits until each handle of a file that a caller has closed is closed on all of that handle's ranks.
     * Every use of a file by name calls this first. If a caller still has the file open, that wait might never end, so
     * this only synchronises the callers.
     *
     * @param changes whether the use changes the file, so that its readers matter too
     */
    void awaitClosed(CommImpl comm, Path path, boolean changes) {
        Object identity = files.isEmpty() ? null : FileLookup.identityOf(path);
        List<FileImpl> handles = files.stream()
                .filter(file -> identity != null && identity.equals(file.identity) && (changes || file.changesFile()))
                .toList();
        int own = handles.stream()
                .mapToInt(file -> file.isClosed() ? CLOSING : OPEN)
                .max()
                .orElse(UNUSED);
        if (comm.collectives.allReduceMax(own) == CLOSING) {
            handles.forEach(FileImpl::awaitClosedByAll);
            comm.collectives.barrier();
        }
    }

    void add(FileImpl file) {
        files.add(file);
    }

    void remove(FileImpl file) {
        files.remove(file);
    }

    void onLateFailure(MpiException failure) {
        if (runtime.gate.isClosed()) {
            runtime.launcher.abort(1, "cannot finish closing: " + failure.getMessage());
        } else if (lateFailure == null) {
            lateFailure = failure;
        }
    }
}
