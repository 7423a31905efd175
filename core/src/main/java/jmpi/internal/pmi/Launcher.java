package jmpi.internal.pmi;

import java.io.IOException;
import java.util.Map;
import jmpi.ffi.Descriptor;
import jmpi.internal.spi.Bootstrap;

/** Whatever started this rank, or stands in for a launcher in a JVM that jmpi is a guest in. */
public interface Launcher extends Bootstrap, Supervisor {
    /** Where {@code jmpirun} tells the ranks how many run each program, as in {@code 1,3}. */
    String PROGRAMS_VARIABLE = "JMPIRUN_PROGRAMS";

    /** Tells whether jmpirun started this process, or another launcher that serves PMI or PMIx. */
    static boolean isNamedIn(Map<String, String> environment) {
        return environment.containsKey(PmiLine.SOCKET_VARIABLE)
                || environment.containsKey("PMI_FD")
                || PmixLauncher.isNamedIn(environment);
    }

    /** Connects to the launcher that the environment names; with none, the job is this process alone. */
    static Launcher connect(Map<String, String> environment) throws IOException {
        String socket = environment.get(PmiLine.SOCKET_VARIABLE);
        String inherited = environment.get("PMI_FD");
        if (socket == null && inherited == null) {
            if (PmixLauncher.isNamedIn(environment)) {
                return PmixLauncher.open(environment);
            }
            OtherLaunchers.refuse(environment);
            return new NoLauncher();
        }
        int rank = Integer.parseInt(environment.getOrDefault("PMI_RANK", "0"));
        int size = Integer.parseInt(environment.getOrDefault("PMI_SIZE", "1"));
        Descriptor link = socket != null ? Descriptor.connect(socket) : new Descriptor(Integer.parseInt(inherited));
        return PmiClient.open(link, rank, size, socket != null);
    }

    /** Follows the last barrier. */
    default void onStarted() throws IOException {}

    /** Follows a failure to join that perhaps only this rank knows of. */
    default void onJoinFailure(String cause) {}

    /** Sets what to run, on another thread, when jmpirun asks what this rank is doing. */
    default void onQuery(Runnable answer) {}
}
