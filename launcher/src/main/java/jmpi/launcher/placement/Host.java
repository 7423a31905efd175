package jmpi.launcher.placement;

import java.io.IOException;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SortedMap;
import java.util.function.Predicate;

/**
 * A host, and the ranks that are mapped to it.
 *
 * @param ranks each rank, with the index of its application context
 */
public record Host(String name, SortedMap<Integer, Integer> ranks) implements Serializable {
    /** The launcher's own host, which needs no agent. */
    public static final String LOCAL = "localhost";

    public boolean isLocal() {
        return name.equals(LOCAL);
    }

    /** Starts a message about something that went wrong on this host. */
    public String messagePrefix() {
        return isLocal() ? "" : "on host " + name + ", ";
    }

    /** Tells whether a name stands for the machine that this runs on. It asks no resolver, which may hang. */
    public static Predicate<String> thisMachineMatcher() throws IOException {
        String own = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
        String withoutDomain = own.split("\\.", 2)[0];
        return name -> name.equalsIgnoreCase(own) || name.equalsIgnoreCase(withoutDomain);
    }
}
