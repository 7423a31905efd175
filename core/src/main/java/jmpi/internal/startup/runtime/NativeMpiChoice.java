package jmpi.internal.startup.runtime;

import java.io.IOException;
import java.util.Map;
import java.util.ServiceLoader;
import jmpi.ffi.LoadedMpi;
import jmpi.internal.startup.join.RendezvousAddress;
import jmpi.internal.startup.pmi.Launcher;
import jmpi.internal.startup.pmi.NativeMpiStart;
import jmpi.internal.startup.pmi.OtherLaunchers;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.internal.startup.pmi.Supervisor;
import jmpi.internal.startup.settings.Settings;
import jmpi.internal.startup.setup.SiteFabric;
import org.jspecify.annotations.Nullable;

/** Decides whether a C MPI starts the job, and refuses one that would run beside it with a single rank. */
public final class NativeMpiChoice {
    /** Why a C MPI is of no use in a job of jmpirun's. */
    public static final String NOT_UNDER_JMPIRUN =
            "a C MPI cannot find the other ranks of a job that jmpirun started, and would run with one rank; start java by that MPI's own mpiexec, with the options of `jmpi-info --jvm-flags` and `jmpi-info --classpath`";

    private NativeMpiChoice() {}

    /** Returns null unless the job is to start through a C MPI. */
    static @Nullable Launcher connect(Map<String, String> environment, Settings settings) throws IOException {
        boolean isDemanded = settings.transport().equals("mpi");
        if (environment.containsKey(PmiLine.SOCKET_VARIABLE)) {
            if (isDemanded) {
                throw new IOException(NOT_UNDER_JMPIRUN);
            }
            return null;
        }
        if (!isDemanded && RendezvousAddress.isNamedIn(environment)) {
            return null;
        }
        boolean isNeeded = isDemanded || LoadedMpi.isInitialized();
        if (!isNeeded
                && !(OtherLaunchers.hasStarted(environment)
                        && (settings.mpiLibrary().isPresent()
                                || (settings.transport().equals("auto") && SiteFabric.find() != null)))) {
            return null;
        }
        for (NativeMpiStart start : ServiceLoader.load(NativeMpiStart.class, NativeMpiChoice.class.getClassLoader())) {
            return isNeeded || start.isPossible(settings) ? start.connect(settings) : null;
        }
        if (isNeeded) {
            throw new IOException((isDemanded ? "JMPI_TRANSPORT=mpi" : "a process that has called MPI_Init")
                    + " needs jmpi-native-mpi on the class path; `jmpi-info --classpath` lists it");
        }
        return null;
    }

    /** Ends a job of jmpirun's in which a library has called {@code MPI_Init}, since its results cannot be right. */
    static void refuseSingleton(Supervisor launcher) {
        if (launcher.takesRequests() && launcher.size() > 1 && LoadedMpi.isInitialized()) {
            launcher.abort(1, "has called MPI_Init, but " + NOT_UNDER_JMPIRUN);
        }
    }
}
