package jmpi.launcher.util;

import java.io.File;
import java.net.URI;
import java.nio.file.Path;
import java.util.StringJoiner;

/** Where this copy of jmpi and its JDK are. */
public final class Installation {
    private static final Path LIB = Path.of(URI.create(Installation.class
                    .getProtectionDomain()
                    .getCodeSource()
                    .getLocation()
                    .toString()))
            .resolveSibling("");

    private Installation() {}

    public static String version() {
        return Installation.class.getPackage().getImplementationVersion();
    }

    /** The folder that holds {@code bin}, which the scripts name. */
    public static Path home() {
        return Path.of(System.getProperty("jmpirun.home", ""));
    }

    public static Path jdk() {
        return Path.of(System.getProperty("java.home"));
    }

    public static String java() {
        return jdk().resolve("bin/java").toString();
    }

    /** The jars that every rank needs. */
    public static String runtimeClassPath() {
        return classPath(
                "jmpi-core.jar",
                "jmpi-native.jar",
                "jmpi-transport-shm.jar",
                "jmpi-transport-tcp.jar",
                "jmpi-transport-ucx.jar",
                "jmpi-native-mpi.jar",
                "jmpi-grid.jar",
                "jmpi-compat.jar");
    }

    /**
     * What to compile against when {@link #runtimeClassPath} fails. It lacks the classes that only Open MPI has, such
     * as {@code mpi.File}, whose names clash with others in an MPJ program that imports whole packages.
     */
    public static String mpjClassPath() {
        return classPath("jmpi-core.jar", "jmpi-compat-mpj.jar");
    }

    /** The jars that {@code jmpi-imb} needs beside the runtime's. */
    public static String benchClassPath() {
        return classPath("jmpi-bench.jar", "picocli.jar");
    }

    private static String classPath(String... jars) {
        StringJoiner path = new StringJoiner(File.pathSeparator);
        for (String jar : jars) {
            path.add(LIB.resolve(jar).toString());
        }
        return path.toString();
    }
}
