package jmpi.junit;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AnnotatedElementContext;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirFactory;

/**
 * Gives the ranks of a {@link ProcessJob} one folder for each {@link TempDir}. All ranks run the same test, and so ask
 * for their folders in the same order. A folder's name is its place in that order and its cleanup mode.
 */
final class SharedTempDirs implements TempDirFactory {
    private static final String ROOT_PARAMETER = "jmpi.junit.tempdir.root";
    private static final AtomicInteger FOLDERS = new AtomicInteger();

    /** Returns JUnit's configuration for a rank. The ranks leave the folders to {@link #cleanUp}. */
    static Map<String, String> configuration(String root) {
        return Map.of(
                ROOT_PARAMETER,
                root,
                TempDir.DEFAULT_FACTORY_PROPERTY_NAME,
                SharedTempDirs.class.getName(),
                TempDir.DEFAULT_CLEANUP_MODE_PROPERTY_NAME,
                CleanupMode.NEVER.name());
    }

    /** Once all ranks have ended, deletes the folders that their cleanup modes do not keep. */
    static void cleanUp(Path root, ExtensionContext test, boolean hasPassed) throws IOException {
        String byDefault = test.getConfigurationParameter(TempDir.DEFAULT_CLEANUP_MODE_PROPERTY_NAME)
                .orElse("")
                .strip()
                .toUpperCase(Locale.ROOT);
        boolean keepsAny = false;
        try (Stream<Path> folders = Files.list(root)) {
            for (Path folder : folders.toList()) {
                String name = folder.getFileName().toString().replace(CleanupMode.DEFAULT.name(), byDefault);
                if (name.endsWith(CleanupMode.NEVER.name())
                        || (name.endsWith(CleanupMode.ON_SUCCESS.name()) && !hasPassed)) {
                    keepsAny = true;
                } else {
                    deleteTree(folder);
                }
            }
        }
        if (!keepsAny) {
            Files.delete(root);
        }
    }

    @Override
    public Path createTempDirectory(AnnotatedElementContext element, ExtensionContext context) throws IOException {
        CleanupMode mode =
                element.findAnnotation(TempDir.class).map(TempDir::cleanup).orElse(CleanupMode.DEFAULT);
        String root = context.getConfigurationParameter(ROOT_PARAMETER).orElseThrow();
        return Files.createDirectories(Path.of(root, FOLDERS.incrementAndGet() + "-" + mode));
    }

    /** A test may have taken a folder's permissions away. Links are not followed. */
    private static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            Files.setPosixFilePermissions(path, PosixFilePermissions.fromString("rwx------"));
            try (Stream<Path> entries = Files.list(path)) {
                for (Path entry : entries.toList()) {
                    deleteTree(entry);
                }
            }
        }
        Files.delete(path);
    }
}
