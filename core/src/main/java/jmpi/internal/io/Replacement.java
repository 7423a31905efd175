package jmpi.internal.io;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import jmpi.MpiException;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.rma.WindowRegistry;
import org.jspecify.annotations.Nullable;

/** Writes a new file beside an old one, and renames it over that once every rank's data is on the disk. */
public final class Replacement {
    private static final String INFIX = ".jmpi-";

    public final FileImpl file;
    private final CommImpl comm;
    private final Path path;
    private final Path target;
    private final Path draft;

    /** Collective, as are the other calls. Callers have entered the guard. */
    public Replacement(WindowRegistry windows, CommImpl comm, Path path) {
        this.path = path;
        Path[] resolved = {path.toAbsolutePath()};
        // A link stays a link.
        FileErrors.runOnAll(
                comm, "replace", path, () -> resolved[0] = Files.exists(path) ? path.toRealPath() : resolved[0]);
        this.target = resolved[0];
        String prefix = "." + target.getFileName() + INFIX;
        this.draft = target.resolveSibling(prefix
                + "%016x"
                        .formatted(comm.collectives.bcast(
                                ThreadLocalRandom.current().nextLong(), 0)));
        FileErrors.runOnFirst(comm, "replace", path, () -> deleteDrafts(prefix));
        this.file = FileImpl.open(windows, comm, path, draft, CREATE_NEW, READ, WRITE);
        // A rank whose writer has thrown must not meet the others' calls on the program's communicator.
        this.comm = new IntraCommFactory(comm).ofAllRanks(null);
    }

    /**
     * Renames the file if no rank has failed, and otherwise deletes it. It throws another rank's failure, but not this
     * one's own.
     */
    public void finish(@Nullable Throwable own) {
        MpiException failure = own == null ? syncAndClose() : abandon(own);
        // A rank that was only told of another's failure must not be taken for its cause.
        boolean isConsequence = failure != null && failure.reason() == MpiException.Reason.REVOKED;
        try {
            FileErrors.throwOnAll(comm, path, isConsequence ? null : failure);
            FileErrors.throwOnAll(comm, path, failure);
            FileErrors.runOnFirst(comm, "replace", path, this::rename);
        } catch (MpiException e) {
            var _ = FileErrors.attempt("delete", draft, () -> Files.deleteIfExists(draft));
            if (own == null || isConsequence) {
                throw e;
            }
        } finally {
            comm.free();
        }
    }

    private @Nullable MpiException syncAndClose() {
        try {
            file.comm.guard.checkUsable();
            file.sync();
            var _ = file.close();
            return file.failedWrite;
        } catch (MpiException e) {
            return abandon(e);
        }
    }

    /** The other ranks may be inside a collective call on the file. */
    private MpiException abandon(Throwable cause) {
        comm.runtime.engine.faults.revoke(file.comm.context.context());
        try {
            var _ = file.close();
        } catch (MpiException e) {
            cause.addSuppressed(e);
        }
        return cause instanceof MpiException known
                ? known
                : new MpiException(MpiException.Reason.IO, "cannot replace " + path + ": " + cause, cause);
    }

    /** A job that was killed has left its own. */
    private void deleteDrafts(String prefix) throws IOException {
        if (Files.isDirectory(target)) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
        try (DirectoryStream<Path> drafts = Files.newDirectoryStream(
                target.resolveSibling("."),
                each -> String.valueOf(each.getFileName()).matches(Pattern.quote(prefix) + "\\p{XDigit}{16}"))) {
            for (Path old : drafts) {
                Files.deleteIfExists(old);
            }
        }
    }

    private void rename() throws IOException {
        if (Files.exists(target)
                && Files.getFileAttributeView(target, PosixFileAttributeView.class)
                        instanceof PosixFileAttributeView old) {
            Files.setPosixFilePermissions(draft, old.readAttributes().permissions());
        }
        Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
        LocalFile.syncFolderOf(target);
    }
}
