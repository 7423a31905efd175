package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.DirectoryIteratorException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import jmpi.ffi.SharedFiles;

/**
 * Tells a rank from a program that a rank has started, which inherits the variables that name the job. A JVM cannot
 * remove variables from its own environment. So a rank keeps a marker among its descriptors, and its descendants look
 * for that. A wrapper script has the variables too, but no marker.
 */
public final class RankAncestry {
    private static final String MARKER = "rank-of-jmpi";

    /** With those of {@link OtherLaunchers}, the variables that say which rank of which job a process is. */
    private static final List<String> JOB_VARIABLES =
            List.of(PmiLine.SOCKET_VARIABLE, "PMI_FD", "PMIX_RANK", "PMIX_NAMESPACE", "JMPI_RENDEZVOUS", "JMPI_TOKEN");

    /**
     * The search for a marked ancestor stops at Hydra's proxy, since a job that a rank launches can have the same
     * variables as that rank.
     */
    private static final String HYDRA_PROXY = "(hydra_pmi_proxy)";

    private static boolean isMarked;
    private static boolean hasLeft;

    private RankAncestry() {}

    /** Says, for the rest of its life, that this process is the rank that its variables name. */
    public static synchronized void markAsRank() throws IOException {
        if (!isMarked) {
            var _ = SharedFiles.create(MARKER, 0);
            isMarked = true;
        }
    }

    /** Tells whether this process has begun to join the job that its variables name. */
    public static synchronized boolean isRank() {
        return isMarked;
    }

    /** Says that this process has told a launcher that it is done. */
    static synchronized void markAsLeft() {
        hasLeft = true;
    }

    /** Tells whether {@link #markAsLeft} was called. The launcher would then no longer answer a C MPI. */
    public static synchronized boolean hasLeftJob() {
        return hasLeft;
    }

    /** Tells whether an ancestor is the rank that this process's variables name. */
    public static boolean isStartedByRank(Map<String, String> environment) {
        List<String> variables = jobVariables(environment);
        if (variables.isEmpty()) {
            return false;
        }
        try {
            String stat = read("self", "stat");
            while (!stat.contains(HYDRA_PROXY)) {
                // The fields are the id, the name in brackets, the state and the parent's id.
                String parent = stat.substring(stat.lastIndexOf(')')).split(" ", 4)[2];
                String inherited = "\0" + read(parent, "environ");
                for (String variable : variables) {
                    if (!inherited.contains("\0" + variable + "=" + environment.get(variable) + "\0")) {
                        return false;
                    }
                }
                if (hasMarker(parent)) {
                    return true;
                }
                stat = read(parent, "stat");
            }
            return false;
        } catch (IOException | DirectoryIteratorException goneOrAnotherUsers) {
            return false;
        }
    }

    /** Returns the names of the variables that are set and that identify a job or a rank. */
    static List<String> jobVariables(Map<String, String> environment) {
        List<String> names = new ArrayList<>();
        for (String name : environment.keySet()) {
            if (JOB_VARIABLES.contains(name) || OtherLaunchers.isSign(name)) {
                names.add(name);
            }
        }
        return names;
    }

    private static boolean hasMarker(String process) throws IOException {
        try (DirectoryStream<Path> descriptors = Files.newDirectoryStream(Path.of("/proc", process, "fd"))) {
            for (Path descriptor : descriptors) {
                try {
                    if (Files.readSymbolicLink(descriptor).toString().startsWith("/memfd:" + MARKER)) {
                        return true;
                    }
                } catch (NoSuchFileException closedMeanwhile) {
                    // The marker is never closed.
                }
            }
        }
        return false;
    }

    private static String read(String process, String file) throws IOException {
        return new String(Files.readAllBytes(Path.of("/proc", process, file)), UTF_8);
    }
}
