package jmpi.internal.pmi;

import java.io.IOException;
import java.util.Map;
import jmpi.ffi.Descriptor;
import jmpi.internal.spi.Bootstrap;

/** Whatever started this rank. */
public interface Launcher extends Bootstrap {
    /** Where {@code jmpirun} tells the ranks how many run each program, as in {@code 1,3}. */
    String PROGRAMS_VARIABLE = "JMPIRUN_PROGRAMS";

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

    /** Tells whether anything started this process as a rank. */
    default boolean isReal() {
        return true;
    }

    /** Says that this rank has closed MPI, so that its exit is no failure. */
    void finish() throws IOException;

    /** Ends the whole job, this process included. {@code cause} completes the sentence "rank N ...". */
    void abort(int status, String cause);

    /** Sends jmpirun a line that needs no answer. Any thread may call it. Other launchers are told nothing. */
    default void tell(PmiLine notice) {}

    /** Sets what to run, on another thread, when jmpirun asks what this rank is doing. */
    default void onQuery(Runnable answer) {}
}
