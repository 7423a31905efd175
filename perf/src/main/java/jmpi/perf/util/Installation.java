package jmpi.perf.util;

import java.nio.file.Path;

/** Where this copy of jmpi is, as its script says. */
public final class Installation {
    private Installation() {}

    public static String version() {
        return Installation.class.getPackage().getImplementationVersion();
    }

    public static Path home() {
        return Path.of(System.getProperty("jmpirun.home", ""));
    }

    public static String jmpirun() {
        return home().resolve("bin/jmpirun").toString();
    }

    public static String classPath() {
        return System.getProperty("java.class.path");
    }
}
