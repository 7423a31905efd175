package jmpi.launcher.program;

import java.io.File;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import jmpi.launcher.util.BadInputException;

/** Expands {@code folder/*} in a class path, which the JDK's commands do but the compiler's API does not. */
public final class ClassPaths {
    private ClassPaths() {}

    public static List<Path> expand(Path base, String classPath) {
        List<Path> entries = new ArrayList<>();
        for (String entry : classPath.split(File.pathSeparator, -1)) {
            Path path = base.resolve(entry).toAbsolutePath();
            Path folder = path.resolveSibling("");
            if (path.endsWith("*") && Files.isDirectory(folder)) {
                try (DirectoryStream<Path> jars = Files.newDirectoryStream(folder, "*.{jar,JAR}")) {
                    jars.forEach(entries::add);
                } catch (IOException e) {
                    throw new BadInputException("cannot read " + folder + ", which is on the class path: " + e);
                }
            } else {
                entries.add(path);
            }
        }
        return entries;
    }
}
