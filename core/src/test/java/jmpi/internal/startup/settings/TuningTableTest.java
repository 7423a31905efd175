package jmpi.internal.startup.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.TunedChoice;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuningTableTest {
    /** As the first release wrote it. This text must never change. */
    private static final String FORMAT_1 = """
            jmpi-tuning 1
            # collective       ranks   hosts     up to  algorithm
            barrier                8       2       any  dissemination
            allreduce              8       2      2048  doubling
            allreduce              8       2   4194304  scatter-allgather
            """;

    private static final List<TunedChoice> CHOICES = List.of(
            new TunedChoice(Collective.BARRIER, 8, 2, TunedChoice.ANY_BYTES, "dissemination"),
            new TunedChoice(Collective.ALLREDUCE, 8, 2, 2048, "doubling"),
            new TunedChoice(Collective.ALLREDUCE, 8, 2, 4 << 20, "scatter-allgather"));

    @Test
    void formatOneOpensWhole() {
        assertThat(TuningTable.parse(FORMAT_1).choices()).isEqualTo(CHOICES);
    }

    @ParameterizedTest
    @CsvSource({
        "barrier, direct hierarchical dissemination",
        "bcast, direct binomial hierarchical scatter-allgather",
        "gather, direct hierarchical linear",
        "scatter, direct hierarchical linear",
        "allgather, direct hierarchical bruck ring",
        "alltoall, direct scattered bruck pairwise",
        "alltoallv, scattered",
        "reduce, direct direct-split hierarchical binomial",
        "allreduce, direct direct-split hierarchical doubling scatter-allgather",
        "reduce_scatter, direct pairwise",
        "scan, doubling",
        "exscan, doubling"
    })
    void everyNameOfFormatOneStays(String collective, String algorithms) {
        for (String algorithm : algorithms.split(" ")) {
            assertThat(TuningTable.parse("jmpi-tuning 1\n" + collective + " 2 1 any " + algorithm)
                            .choices())
                    .hasSize(1);
        }
    }

    @Test
    void readsWhatItWrites() {
        TuningTable table = new TuningTable(CHOICES);
        assertThat(TuningTable.parse(TuningTable.heading() + table.rows())).isEqualTo(table);
    }

    @Test
    void orderSpellingAndJoiningChangeNothing() {
        TuningTable table = TuningTable.parse("\uFEFF# mine\r\n\r\nJMPI-Tuning\t1\r\n"
                + " AllReduce 8 2 4MiB Scatter-Allgather # long\r\nallreduce\u00a08 2 2k doubling \r\n"
                + "jmpi-tuning 1\nbarrier 8 2 ANY dissemination");
        assertThat(table.choices()).isEqualTo(CHOICES);
        assertThat(table.checksum())
                .isEqualTo(TuningTable.parse(FORMAT_1).checksum())
                .isNotEqualTo(
                        TuningTable.parse(FORMAT_1.replace("2048", "2049")).checksum());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            allreduce 8 2 1k             | write collective, ranks, hosts, bytes and algorithm
            alreduce 8 2 1k doubling     | did you mean 'allreduce'
            allreduce 8 2 1k dubling     | did you mean 'doubling'
            allreduce 0 1 1k doubling    | ranks must be a whole number from 1
            allreduce 8 9 1k doubling    | hosts must be a whole number from 1 to 8
            allreduce 8 2 -1 doubling    | not a size
            allreduce 8 2 2k direct      | line 4 is already for these calls
            jmpi-tuning 2                | this jmpi reads format 1
            """)
    void aBadLineIsNamed(String line, String cause) {
        assertThatThrownBy(() -> TuningTable.parse(FORMAT_1 + "\n" + line))
                .hasMessageStartingWith("line 7 is '" + line + "': ")
                .hasMessageContaining(cause);
    }

    @Test
    void otherFilesAreRefused(@TempDir Path folder) throws IOException {
        assertThatThrownBy(() -> TuningTable.parse("\n")).hasMessageContaining("holds no table");
        assertThatThrownBy(() -> TuningTable.parse("bcast 2 1 any direct"))
                .hasMessageContaining("starts with 'jmpi-tuning 1'");
        assertThatThrownBy(() -> TuningTable.read(Path.of("/dev/zero"))).hasMessageContaining("over 1 MiB");
        assertThatThrownBy(() -> TuningTable.read(folder.resolve("none"))).hasMessageContaining("No such file");
        Path wide = Files.writeString(folder.resolve("wide"), FORMAT_1, StandardCharsets.UTF_16);
        assertThatThrownBy(() -> TuningTable.read(wide)).hasMessageContaining("not UTF-8");
    }
}
