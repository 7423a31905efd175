package jmpi.internal.startup.pmi;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the signs of launchers that jmpi cannot use. Each of their N processes would run as a job of its own. */
public final class OtherLaunchers {
    /** The names of the variables in which a launcher gives a process its number, and the number of processes. */
    public record Numbering(String rank, String size) {}

    /** Launchers of MPI jobs. The first that is set decides, since they start each other's daemons. */
    private static final List<Numbering> MPI_LAUNCHERS = List.of(
            new Numbering("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
            new Numbering("PMI_RANK", "PMI_SIZE"),
            new Numbering("MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE"),
            new Numbering("MPIRUN_RANK", "MPIRUN_NPROCS"),
            new Numbering("JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE"),
            new Numbering("FLUX_TASK_RANK", "FLUX_JOB_SIZE"),
            new Numbering("SLURM_PROCID", "SLURM_STEP_NUM_TASKS"));

    /** torchrun, and the tools that imitate it. Other programs may use these names, so one alone says nothing. */
    private static final Numbering TORCHRUN = new Numbering("RANK", "WORLD_SIZE");

    /** Frameworks that may run inside or around an MPI launcher, so any of them with a size above 1 counts. */
    private static final List<Numbering> FRAMEWORKS = List.of(
            new Numbering("JMPI_RANK", "JMPI_SIZE"),
            TORCHRUN,
            new Numbering("HOROVOD_RANK", "HOROVOD_SIZE"),
            new Numbering("AWS_BATCH_JOB_NODE_INDEX", "AWS_BATCH_JOB_NUM_NODES"));

    /** Variables that hold this process's number, where none tells how many there are. */
    private static final List<String> RANKS = List.of("PMI_RANK", "PALS_RANKID", "ALPS_APP_PE", "PBS_VNODENUM");

    private static final String PALS_HOST_SIZE = "PALS_LOCAL_SIZE";
    private static final String TORCHRUN_HOST_SIZE = "LOCAL_WORLD_SIZE";

    private static final String USE_A_LAUNCHER =
            "use jmpirun, srun --mpi=pmi2 or --mpi=pmix, or the mpiexec of MPICH or Open MPI; or set JMPI_TRANSPORT=mpi to start through the site's MPI";

    private static final String USE_A_RENDEZVOUS =
            "set JMPI_RENDEZVOUS to rank 0's host and a free port, and JMPI_TOKEN to a secret that all ranks share";

    private OtherLaunchers() {}

    /** Returns the variables that say that this process is one of several, or null. */
    public static @Nullable Numbering numberingIn(Map<String, String> environment) {
        for (Numbering framework : FRAMEWORKS) {
            if (exceeds(environment, framework.size, 1)
                    && (!framework.size.equals(TORCHRUN.size)
                            || environment.containsKey(TORCHRUN.rank)
                            || environment.containsKey("MASTER_ADDR"))) {
                return framework;
            }
        }
        for (Numbering launcher : MPI_LAUNCHERS) {
            if (environment.containsKey(launcher.size)) {
                return exceeds(environment, launcher.size, 1) ? launcher : null;
            }
        }
        return null;
    }

    /** Tells whether an MPI launcher has started this process, whatever it serves. */
    public static boolean hasStarted(Map<String, String> environment) {
        return Launcher.isNamedIn(environment)
                || numberingIn(environment) != null
                || RANKS.stream().anyMatch(environment::containsKey);
    }

    /** Tells whether a variable is one that {@link #refuse} reads. */
    static boolean isSign(String variable) {
        for (List<Numbering> launchers : List.of(FRAMEWORKS, MPI_LAUNCHERS)) {
            for (Numbering launcher : launchers) {
                if (variable.equals(launcher.rank) || variable.equals(launcher.size)) {
                    return true;
                }
            }
        }
        return RANKS.contains(variable) || variable.equals(PALS_HOST_SIZE);
    }

    /** Throws if a process that has no launcher of use was started as one of several. */
    static void refuse(Map<String, String> environment) throws IOException {
        if (environment.containsKey("PMI_PORT") && environment.containsKey("PMI_ID")) {
            throw new IOException(
                    "the launcher serves PMI on a TCP port (PMI_PORT is set), which jmpi does not use; leave out mpiexec's -pmi-port, or "
                            + USE_A_LAUNCHER);
        }
        if (numberingIn(environment) instanceof Numbering numbering) {
            throw oneOfSeveral(environment, numbering.size, USE_A_RENDEZVOUS + "; or " + USE_A_LAUNCHER);
        }
        for (Numbering launcher : MPI_LAUNCHERS) {
            if (environment.containsKey(launcher.size)) {
                return;
            }
        }
        for (String rank : RANKS) {
            if (exceeds(environment, rank, 0)) {
                throw oneOfSeveral(environment, rank, USE_A_LAUNCHER);
            }
        }
        if (exceeds(environment, PALS_HOST_SIZE, 1)) {
            throw oneOfSeveral(environment, PALS_HOST_SIZE, USE_A_LAUNCHER);
        }
    }

    /** Throws if torchrun started several processes on this host, since all inherit the same rank from {@code srun}. */
    static void refuseSharedRank(Map<String, String> environment) throws IOException {
        if (environment.containsKey("TORCHELASTIC_RUN_ID") && exceeds(environment, TORCHRUN_HOST_SIZE, 1)) {
            throw oneOfSeveral(environment, TORCHRUN_HOST_SIZE, USE_A_RENDEZVOUS);
        }
    }

    private static boolean exceeds(Map<String, String> environment, String variable, int alone) {
        return environment.get(variable) instanceof String value
                && value.strip().matches("\\d{1,18}")
                && Long.parseLong(value.strip()) > alone;
    }

    private static IOException oneOfSeveral(Map<String, String> environment, String variable, String remedy) {
        return new IOException("this process was started as one of several (" + variable + " is "
                + environment.get(variable) + ") by a launcher that serves neither PMI-1 nor PMIx. To join them, "
                + remedy + ". To run alone, unset " + variable);
    }
}
