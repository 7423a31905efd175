package jmpi.launcher.program;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import jmpi.launcher.util.BadInputException;

/**
 * What {@code java -jar} would take from a manifest. That command cannot be used, since it drops jmpi's jars from the
 * class path. The JVM follows the manifest's Class-Path either way.
 */
record RunnableJar(String mainClass, List<String> flags) {
    static RunnableJar read(String file) {
        Attributes manifest = manifestOf(file).getMainAttributes();
        String mainClass = manifest.getValue(Attributes.Name.MAIN_CLASS);
        if (mainClass == null) {
            throw new BadInputException(file + " has no Main-Class in its manifest; write -cp " + file + " MainClass");
        }
        List<String> flags = new ArrayList<>();
        for (String access : List.of("Add-Exports", "Add-Opens")) {
            String packages = Objects.requireNonNullElse(manifest.getValue(access), "");
            for (String name : packages.split(" ", 0)) {
                if (!name.isEmpty()) {
                    flags.add("--" + access.toLowerCase(Locale.ROOT) + "=" + name + "=ALL-UNNAMED");
                }
            }
        }
        return new RunnableJar(mainClass.strip(), flags);
    }

    private static Manifest manifestOf(String file) {
        try (JarFile jar = new JarFile(file)) {
            return Objects.requireNonNullElse(jar.getManifest(), new Manifest());
        } catch (NoSuchFileException e) {
            throw new BadInputException(file + ": no such file");
        } catch (IOException e) {
            throw new BadInputException(file + " cannot be read as a jar: " + e.getMessage());
        }
    }
}
