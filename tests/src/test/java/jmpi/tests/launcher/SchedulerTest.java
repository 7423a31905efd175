package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertImbPassed;
import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.javaCommand;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import jmpi.tests.RunningJob;
import jmpi.tests.RunsInBackground;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Real Hydra, Open MPI and Slurm, and the variables of PBS, LSF and Grid Engine. */
@RunsInBackground
class SchedulerTest {
    private static final String IMB = " -check -npmin 4 -iter 2 -msglog 0:16";
    private static final String LINEAGE = " java " + Lineage.class.getName();

    /** Three programs, of which the first starts children and the second runs under a wrapper that stays. */
    private static final String PROGRAMS =
            "-n 1" + LINEAGE + " parent : -n 3 timeout 100" + LINEAGE + " : -n 1" + LINEAGE;

    private static final String CHILD = "child 0 of 1 runs 0 of [1] in 1";

    @Test
    void hydraNumbersTheProgramsAndARanksChildIsAJobOfItsOwn() {
        assertProgramsAndChildren(hydra("-usize 9 " + PROGRAMS), 9);
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void soDoesOpenMpi(int version) {
        assertProgramsAndChildren(openMpi(version, PROGRAMS), 7);
    }

    @Test
    void soDoesJmpirun() {
        assertProgramsAndChildren(Job.jmpirun(javaCommand(PROGRAMS.split(" "))), 5);
    }

    @Test
    void aChildOfARankThatMetItsPeersAtARendezvousIsAJobOfItsOwn() throws IOException {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        String job = "JMPI_RENDEZVOUS=127.0.0.1:" + port + " JMPI_TOKEN=secret JMPI_SIZE=2 JMPI_JOIN_TIMEOUT=50";
        try (RunningJob other = withVariables(job + " JMPI_RANK=1" + LINEAGE).start()) {
            assertPrints(
                    withVariables(job + " JMPI_RANK=0" + LINEAGE + " parent"),
                    "0 of 2 runs 0 of [2] in 2",
                    CHILD,
                    CHILD);
            other.await().assertSuccess();
        }
    }

    @Test
    void aSecondProcessOfOneRankIsToldWhatItHasInherited(@TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("twice"), "\"$@\" && \"$@\"\n");
        String twice = "-np 1 sh twice" + LINEAGE;
        assertThat(Job.jmpirun(javaCommand(twice.split(" "))).in(folder).run().stderr())
                .contains("inherited PMI_RANK, PMI_SIZE, PMI_UNIX_SOCKET");
        assertThat(openMpi(5, twice).in(folder).run().stderr())
                .contains("another process has joined as rank 0", "PMIX_RANK");
        assertThat(withVariables("PMI_FD=3" + LINEAGE).run().assertStatus(1).stderr())
                .contains("no such socket", "inherited PMI_FD");
    }

    @Test
    void imbPassesUnderHydraOnTwoHosts() {
        // Ranks of different hosts ask the launcher for each other's addresses long after they have started.
        assertImbPassed(hydra("-n 4 java jmpi.bench.Imb" + IMB)
                .env("JMPI_PRETEND_HOSTS", "a,b")
                .env("JMPI_INTERFACE", "lo")
                .run());
    }

    @Test
    void anAbortEndsAHydraJob() {
        JobResult result =
                hydra("-n 2 java " + Misbehave.class.getName() + " abort").run();
        assertThat(result.assertStatus(42).stderr()).contains("rank 1 aborted the job: no input");
    }

    @Test
    void imbPassesUnderSrun() {
        assertImbPassed(slurm("srun -n 4 --mpi=pmi2 java jmpi.bench.Imb" + IMB)
                .env("JMPI_PRETEND_HOSTS", "a,b")
                .env("JMPI_INTERFACE", "lo")
                .run());
    }

    @Test
    void anAbortEndsASlurmStep() {
        JobResult result = slurm("srun -n 2 --mpi=pmi2 java " + Misbehave.class.getName() + " abort")
                .run();
        assertThat(result.status()).isNotZero();
        assertThat(result.stderr()).contains("rank 1 aborted the job: no input");
    }

    @Test
    void jmpirunFillsASlurmAllocation() {
        JobResult result = slurm("salloc -Q -n 4 bin/jmpirun jmpi-imb" + IMB).run();
        assertImbPassed(result);
        assertThat(result.stdout()).contains("#processes = 4");
    }

    @Test
    void slurmStartsTheAgent() {
        assertPrints(slurm("salloc -Q -n 2 bin/jmpirun printenv SLURM_STEP_ID"), "0", "0");
    }

    @Test
    void srunWithoutPmiGetsTheRemedy() {
        JobResult result =
                slurm("srun -n 2 --mpi=none java " + Programs.REPORT + " size").run();
        assertThat(result.assertStatus(1).stdout()).isEmpty();
        assertThat(result.stderr()).contains("srun --mpi=pmi2");
    }

    @ParameterizedTest
    @CsvSource({
        "PMIX_RANK=0, PMIX_SERVER_URI",
        "OMPI_COMM_WORLD_SIZE=2, one of several",
        "PALS_RANKID=1, one of several"
    })
    void theSignsOfAnUnusableLauncherGetTheRemedy(String variable, String cause) {
        JobResult result = Job.command(Path.of("env"), javaCommand(variable, "java", Programs.REPORT, "size"))
                .run();
        assertThat(result.assertStatus(1).stderr()).contains(cause, "use jmpirun");
    }

    @Test
    void hydraOnAPortGetsTheRemedy() {
        JobResult result =
                hydra("-pmi-port -n 2 java " + Programs.REPORT + " size").run();
        assertThat(result.status()).isNotZero();
        assertThat(result.stderr()).contains("leave out mpiexec's -pmi-port");
    }

    @ParameterizedTest
    @ValueSource(ints = {4, 5})
    void openMpiRunsOneJobAndEndsItOnAFailure(int version) {
        assertImbPassed(openMpi(version, "-np 5 java jmpi.bench.Imb -check -npmin 5 -iter 2 -msglog 0:16")
                .run());
        String misbehave = "-np 3 java " + Misbehave.class.getName();
        assertThat(openMpi(version, misbehave + " abort").run().assertStatus(42).stderr())
                .contains("rank 1 aborted the job: no input");
        assertThat(openMpi(version, misbehave + " throw").run().assertStatus(1).stderr())
                .contains("IllegalStateException: broken");
    }

    @Test
    void srunServesPmixOnTwoNodes() {
        assertImbPassed(
                slurm("srun -N 2 -n 4 --mpi=pmix java jmpi.bench.Imb" + IMB).run());
        JobResult aborted = slurm("srun -N 2 -n 3 --mpi=pmix java " + Misbehave.class.getName() + " abort")
                .run();
        assertThat(aborted.status()).isNotZero();
        assertThat(aborted.stderr()).contains("rank 1 aborted the job: no input");
    }

    @Test
    void jmpirunSpansTwoNodes() {
        JobResult result = slurm(
                        "salloc -Q -N 2 --ntasks-per-node 3 bin/jmpirun jmpi-imb -npmin 6 -check -iter 2 -msglog 0:16 Alltoall")
                .run();
        assertImbPassed(result);
        assertThat(result.stdout()).contains("#processes = 6");
    }

    @Test
    void theOptionsOfTasksReachTheRanksButNotTheAgentsStep() {
        String options =
                "SRUN_CPUS_PER_TASK=1 SLURM_CPUS_PER_TASK=1 SLURM_EXACT=1 SLURM_LABELIO=1 SLURM_NTASKS_PER_GPU=1";
        assertPrints(
                slurm("salloc -Q -N 1 -n 4 env " + options
                        + " bin/jmpirun -np 1 printenv SLURM_CPUS_ON_NODE SRUN_CPUS_PER_TASK SLURM_LABELIO"),
                "4",
                "1",
                "1");
    }

    @Test
    void jmpirunFillsAHeterogeneousAllocation() {
        assertPrints(slurm("salloc -Q -w node1 -n 1 : -w node2 -n 2 bin/jmpirun hostname"), "node1", "node2", "node2");
    }

    @Test
    void lsfAndGridEngineGiveTheSlots(@TempDir Path folder) throws IOException {
        Path hosts = Files.writeString(folder.resolve("hosts"), "localhost 3 all.q@localhost UNDEFINED\n");
        assertPrints(Job.jmpirun("printenv", "PMI_RANK").env("PE_HOSTFILE", hosts.toString()), "0", "1", "2");
        assertPrints(Job.jmpirun("printenv", "PMI_RANK").env("LSB_MCPU_HOSTS", "localhost 2 "), "0", "1");
    }

    private static void assertProgramsAndChildren(Job job, int universe) {
        String rest = " of [1 3 1] in " + universe;
        assertThat(job.run().assertSuccess().lines())
                .containsExactlyInAnyOrder(
                        "0 of 5 runs 0" + rest,
                        "1 of 5 runs 1" + rest,
                        "2 of 5 runs 1" + rest,
                        "3 of 5 runs 1" + rest,
                        "4 of 5 runs 2" + rest,
                        CHILD,
                        CHILD);
    }

    private static Job withVariables(String line) {
        return Job.command(Path.of("env"), javaCommand(line.split(" ")));
    }

    private static Job openMpi(int version, String line) {
        // Open MPI listens on every interface that it finds.
        Needs.toRun("root, for a network namespace", "unshare", "--net");
        Path mpirun =
                version == 4 ? Needs.program("mpirun.openmpi") : Needs.file(Needs.TOOLS.resolve("openmpi/bin/mpirun"));
        return Job.command(
                        mpirun,
                        javaCommand(("--allow-run-as-root --host localhost:7 --bind-to none " + line).split(" ")))
                .under("unshare", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    }

    @Test
    void pbsGivesTheSlots(@TempDir Path folder) throws IOException {
        Path nodes = Files.writeString(folder.resolve("nodes"), "localhost\n".repeat(3));
        assertPrints(Job.jmpirun("printenv", "PMI_RANK").env("PBS_NODEFILE", nodes.toString()), "0", "1", "2");
    }

    private static Job hydra(String line) {
        return Job.command(
                Needs.file(Needs.TOOLS.resolve("mpich/bin/mpiexec")),
                javaCommand(("-hosts localhost " + line).split(" ")));
    }

    private static Job slurm(String line) {
        Needs.program("slurmd");
        Needs.toRun("root, to run Slurm", "unshare", "--net");
        return UcxVersion.SYSTEM.onLoopback(
                Job.command(Job.CHECKOUT.resolve("dev/slurm"), javaCommand(line.split(" "))));
    }
}
