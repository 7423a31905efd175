package jmpi.tests.launcher;

import static jmpi.tests.launcher.Programs.assertImbPassed;
import static jmpi.tests.launcher.Programs.assertPrints;
import static jmpi.tests.launcher.Programs.javaCommand;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Real Hydra and real Slurm, and the variables of PBS and PMIx. */
class SchedulerTest {
    private static final String IMB = " -check -npmin 4 -iter 2 -msglog 0:16";

    @Test
    void imbPassesUnderHydra() {
        assertImbPassed(hydra("-n 4 java jmpi.bench.Imb" + IMB).run());
    }

    @Test
    void anAbortEndsAHydraJob() {
        JobResult result =
                hydra("-n 2 java " + Misbehave.class.getName() + " abort").run();
        assertThat(result.assertStatus(42).stderr()).contains("rank 1 aborted the job: no input");
    }

    @Test
    void imbPassesUnderSrun() {
        assertImbPassed(slurm("srun -n 4 --mpi=pmi2 java jmpi.bench.Imb" + IMB).run());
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

    @Test
    void pmixGetsTheRemedy() {
        JobResult result = Job.command(Path.of("env"), javaCommand("PMIX_RANK=0", "java", Programs.REPORT, "size"))
                .run();
        assertThat(result.assertStatus(1).stderr()).contains("does not speak PMIx", "use jmpirun");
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
        return Job.command(Job.CHECKOUT.resolve("dev/slurm"), javaCommand(line.split(" ")));
    }
}
