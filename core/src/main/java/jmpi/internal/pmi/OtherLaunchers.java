package jmpi.internal.pmi;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** Finds the signs of launchers that jmpi cannot use. Each of their N processes would run as a job of its own. */
final class OtherLaunchers {
    /** Variables that hold the number of processes. The first that is set decides, since launchers nest. */
    private static final List<String> SIZES = List.of(
            "OMPI_COMM_WORLD_SIZE",
            "PMI_SIZE",
            "MV2_COMM_WORLD_SIZE",
            "MPIRUN_NPROCS",
            "JSM_NAMESPACE_SIZE",
            "SLURM_STEP_NUM_TASKS");

    /** Variables that hold this process's number, where none tells how many there are. */
    private static final List<String> RANKS = List.of("PMI_RANK", "PALS_RANKID", "ALPS_APP_PE", "PBS_VNODENUM");

    private static final String REMEDY =
            "use jmpirun, srun --mpi=pmi2 or --mpi=pmix, or the mpiexec of MPICH or Open MPI";

    private OtherLaunchers() {}

    static void refuse(Map<String, String> environment) throws IOException {
        if (environment.containsKey("PMI_PORT") && environment.containsKey("PMI_ID")) {
            throw new IOException(
                    "the launcher serves PMI on a TCP port (PMI_PORT is set), which jmpi does not use; leave out mpiexec's -pmi-port, or "
                            + REMEDY);
        }
        for (String size : SIZES) {
            if (environment.get(size) instanceof String value) {
                refuseUnless(size, value, "1");
                return;
            }
        }
        for (String rank : RANKS) {
            refuseUnless(rank, environment.getOrDefault(rank, "0"), "0");
        }
    }

    private static void refuseUnless(String variable, String value, String alone) throws IOException {
        if (!value.equals(alone)) {
            throw new IOException("this process was started as one of several (" + variable + " is " + value
                    + ") by a launcher that serves neither PMI-1 nor PMIx; " + REMEDY);
        }
    }
}
