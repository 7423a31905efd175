package jmpi.internal.services.io;

import static java.nio.file.LinkOption.NOFOLLOW_LINKS;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;
import jmpi.ffi.Descriptor;
import jmpi.ffi.LinuxFiles;
import org.jspecify.annotations.Nullable;

/**
 * A new file that is to take a target's place, as rank 0 sees it. The drafts of a target are numbered from 0, so that
 * one which a killed job has left is found without listing the folder. A running job holds a lock on its draft, so an
 * unlocked draft is abandoned.
 */
final class Draft implements AutoCloseable {
    private static final int MAX_DRAFTS = 1000;

    /** A code point takes up to 4 of the 255 bytes that a file name may have. */
    private static final int MAX_NAME_CODE_POINTS = 48;

    final int number;
    private final Path target;
    private final Path path;
    private final @Nullable Descriptor lock;
    private final @Nullable Object identity;

    private Draft(Path target, int number, @Nullable Descriptor lock) {
        this.number = number;
        this.target = target;
        this.path = pathOf(target, number);
        this.lock = lock;
        this.identity = FileLookup.identityOf(path);
    }

    /** Makes an empty draft. If the target exists, only its owner can read the draft. */
    static Draft of(Path target) throws IOException {
        checkReplaceable(target);
        for (int number = 0; number < MAX_DRAFTS; number++) {
            deleteIfAbandoned(target, number);
            if (create(target, number) && claim(target, number) instanceof Draft draft) {
                for (int later = number + 1; later < MAX_DRAFTS && Files.exists(pathOf(target, later)); later++) {
                    deleteIfAbandoned(target, later);
                }
                return draft;
            }
        }
        throw refusal(target, "it has " + MAX_DRAFTS + " drafts that cannot be deleted, such as " + pathOf(target, 0));
    }

    static Path pathOf(Path target, int number) {
        String name = String.valueOf(target.getFileName());
        if (name.codePointCount(0, name.length()) > MAX_NAME_CODE_POINTS) {
            name = name.substring(0, name.offsetByCodePoints(0, MAX_NAME_CODE_POINTS))
                    + Integer.toHexString(name.hashCode());
        }
        return target.resolveSibling("." + name + ".jmpi-" + number);
    }

    /** Gives the draft the target's owner and group. Also called before writing, to fail early if that is denied. */
    void takeOwner() throws IOException {
        for (String id : hasOwner(target) ? List.of("unix:uid", "unix:gid") : List.<String>of()) {
            Object wanted = Files.getAttribute(target, id);
            try {
                if (!wanted.equals(Files.getAttribute(path, id))) {
                    Files.setAttribute(path, id, wanted, NOFOLLOW_LINKS);
                }
            } catch (FileSystemException e) {
                throw refusal(target, "this user cannot give a new file its owner and group");
            }
        }
    }

    /** Renames the draft over the target. */
    void commit() throws IOException {
        FileLookup.refresh(path);
        if (identity == null || !identity.equals(FileLookup.identityOf(path))) {
            throw refusal(target, "somebody has deleted its draft " + path);
        }
        checkReplaceable(target);
        takeOwner();
        if (hasOwner(target)) {
            // Copy the ACL first: setting the mode would enable the ACL entries that the draft has inherited.
            takeAttribute("system.posix_acl_access");
            if (!Files.getPosixFilePermissions(target).equals(Files.getPosixFilePermissions(path))) {
                Files.setPosixFilePermissions(path, Files.getPosixFilePermissions(target));
            }
            takeAttribute("system.nfs4_acl");
        }
        Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
        try {
            ChannelFile.syncFolderOf(target);
        } catch (AccessDeniedException unreadable) {
            // Such a folder cannot be synced, and the target is whole either way.
        }
    }

    /** Deletes the draft unless it was committed. */
    @Override
    public void close() throws IOException {
        try (lock) {
            FileLookup.deleteIfSame(path, identity);
        }
    }

    private void takeAttribute(String name) throws IOException {
        if (LinuxFiles.supports(path)) {
            byte[] wanted = LinuxFiles.attribute(target, name);
            if (!Arrays.equals(wanted, LinuxFiles.attribute(path, name))) {
                LinuxFiles.setAttribute(path, name, wanted);
            }
        }
    }

    private static void checkReplaceable(Path target) throws IOException {
        FileLookup.checkNoFolder(target);
        try {
            if (!Files.readAttributes(target, BasicFileAttributes.class).isRegularFile()) {
                throw refusal(target, "it is not a regular file");
            }
        } catch (NoSuchFileException isNew) {
            return;
        }
        if (hasOwner(target) && (int) Files.getAttribute(target, "unix:nlink") > 1) {
            throw refusal(target, "it has other hard links, which would keep the old content");
        }
    }

    private static boolean hasOwner(Path target) {
        return target.getFileSystem().supportedFileAttributeViews().contains("unix") && Files.exists(target);
    }

    private static boolean create(Path target, int number) throws IOException {
        try {
            if (hasOwner(target)) {
                Files.createFile(
                        pathOf(target, number),
                        PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
            } else {
                Files.createFile(pathOf(target, number));
            }
            return true;
        } catch (FileAlreadyExistsException e) {
            return false;
        }
    }

    /** Returns null if another job has the draft, or has just deleted it. */
    private static @Nullable Draft claim(Path target, int number) throws IOException {
        Path path = pathOf(target, number);
        if (!LinuxFiles.supports(path)) {
            return new Draft(target, number, null);
        }
        return LinuxFiles.tryLock(path) instanceof Descriptor lock ? new Draft(target, number, lock) : null;
    }

    private static void deleteIfAbandoned(Path target, int number) {
        try {
            if (Files.isRegularFile(pathOf(target, number), NOFOLLOW_LINKS)
                    && claim(target, number) instanceof Draft abandoned) {
                abandoned.close();
            }
        } catch (IOException anotherUsers) {
            // The next number serves as well.
        }
    }

    private static IOException refusal(Path target, String why) {
        return new FileSystemException(target.toString(), null, why);
    }
}
