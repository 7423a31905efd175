package jmpi.internal.services.io;

import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Objects;
import jmpi.ffi.LinuxFiles;
import jmpi.ffi.LinuxFiles.FileSystemType;
import org.jspecify.annotations.Nullable;

/** Looks paths up afresh. An NFS client caches a look-up, even a failed one, for up to a minute. */
final class FileLookup {
    private static final int MAX_LINKS = 40;

    private FileLookup() {}

    /** Makes this host see what other hosts have done to the path and to the size of its file. */
    static void refresh(Path path) throws IOException {
        var _ = followLinks(path);
    }

    /** As {@link #refresh}, and returns where the path's symbolic links end. Nothing need be there. */
    static Path followLinks(Path path) throws IOException {
        Path at = path;
        for (int links = 0; links <= MAX_LINKS; links++) {
            Path absolute = at.toAbsolutePath();
            if (isOnNfs(absolute.getParent())) {
                revalidateFromRoot(absolute);
            }
            if (!Files.isSymbolicLink(at)) {
                return at;
            }
            at = at.resolveSibling(Files.readSymbolicLink(at));
        }
        throw new FileSystemException(path.toString(), null, "Too many levels of symbolic links");
    }

    /** Returns a key that is equal for all paths of one file, or null if there is no such file. */
    static @Nullable Object identityOf(Path path) {
        try {
            return Objects.requireNonNullElse(
                    Files.readAttributes(path, BasicFileAttributes.class).fileKey(),
                    path.toAbsolutePath().normalize());
        } catch (IOException | RuntimeException missing) {
            return null;
        }
    }

    /** Deletes a file, unless its path has come to name another. */
    static void deleteIfSame(Path path, @Nullable Object identity) throws IOException {
        refresh(path);
        if (identity != null && identity.equals(identityOf(path))) {
            Files.deleteIfExists(path);
        }
    }

    static void checkNoFolder(Path path) throws IOException {
        if (Files.isDirectory(path)) {
            throw new FileSystemException(path.toString(), null, "Is a directory");
        }
    }

    private static boolean isOnNfs(@Nullable Path path) {
        for (Path at = path; at != null; at = at.getParent()) {
            FileSystemType type = LinuxFiles.fileSystemOf(at);
            if (type != FileSystemType.UNKNOWN) {
                return type == FileSystemType.NFS;
            }
        }
        return false;
    }

    private static void revalidateFromRoot(Path path) {
        Path at = Objects.requireNonNull(path.getRoot());
        for (Path name : path) {
            at = at.resolve(name);
            LinuxFiles.revalidate(at);
        }
    }
}
