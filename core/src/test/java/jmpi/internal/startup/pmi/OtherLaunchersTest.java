package jmpi.internal.startup.pmi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which environments make a job of one, and which are refused. */
class OtherLaunchersTest {
    @ParameterizedTest
    @CsvSource({
        "RANK=0 WORLD_SIZE=4, WORLD_SIZE is 4",
        "MASTER_ADDR=node0 WORLD_SIZE=2, WORLD_SIZE is 2",
        "SLURM_STEP_NUM_TASKS=1 RANK=3 WORLD_SIZE=4, WORLD_SIZE is 4",
        "SLURM_STEP_NUM_TASKS=3 RANK=0 WORLD_SIZE=1, SLURM_STEP_NUM_TASKS is 3",
        "PMIX_RANK=0 TORCHELASTIC_RUN_ID=none LOCAL_WORLD_SIZE=8, LOCAL_WORLD_SIZE is 8",
        "HOROVOD_RANK=0 HOROVOD_SIZE=2, HOROVOD_SIZE is 2",
        "FLUX_TASK_RANK=0 FLUX_JOB_SIZE=2, FLUX_JOB_SIZE is 2",
        "AWS_BATCH_JOB_NODE_INDEX=0 AWS_BATCH_JOB_NUM_NODES=2, AWS_BATCH_JOB_NUM_NODES is 2",
        "PALS_RANKID=0 PALS_LOCAL_SIZE=4, PALS_LOCAL_SIZE is 4",
        "JMPI_RANK=0 JMPI_SIZE=2, JMPI_SIZE is 2"
    })
    void oneOfSeveralIsRefused(String variables, String sign) {
        assertThatIOException()
                .isThrownBy(() -> Launcher.connect(parse(variables)))
                .withMessageContainingAll(sign, "To join them", "To run alone");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "RANK=0 WORLD_SIZE=1 MASTER_ADDR=node0",
                "WORLD_SIZE=4096",
                "RANK=captain WORLD_SIZE=large",
                "SLURM_NTASKS=8 SLURM_PROCID=0",
                "OMPI_COMM_WORLD_SIZE=1 SLURM_STEP_NUM_TASKS=2 PBS_VNODENUM=1"
            })
    void anyOtherIsAJobOfOne(String variables) throws IOException {
        assertThat(Launcher.connect(parse(variables)).size()).isOne();
    }

    private static Map<String, String> parse(String variables) {
        return Stream.of(variables.split(" "))
                .map(variable -> variable.split("="))
                .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
    }
}
