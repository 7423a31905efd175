package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When a job uses UCX, and what it says when that goes wrong. */
class NetworkTest {
    /** Each rank tells whether UCX is loaded. With an argument, rank 1 then dies in the middle of a transfer. */
    public static final class Probe {
        public static void main(String[] args) throws IOException {
            try (Mpi mpi = Mpi.init()) {
                Comm world = mpi.world();
                world.allReduce(mpi.allocate(Type.INT, 1 << 18), Op.SUM);
                System.out.println(
                        "ucx " + Files.readString(Path.of("/proc/self/maps")).contains("libucp"));
                if (args.length > 0) {
                    dieOrOutlive(world, mpi.allocate(Type.BYTE, 64 << 20));
                }
            }
        }

        private static void dieOrOutlive(Comm world, Buf buffer) {
            if (world.rank() == 1) {
                world.probe(0, 0);
                world.irecv(buffer, 0, 0).test();
                Runtime.getRuntime().halt(9);
            }
            world.send(buffer, 1, 0);
        }
    }

    @ParameterizedTest
    @EnumSource
    void imbChecksPass(UcxVersion ucx) {
        Job job = Job.jmpirun("-np 3 jmpi-imb -check -npmin 3 -iter 2 -msglog 0:18".split(" "));
        JobResult result =
                ucx.onLoopback(job).env("JMPI_TRANSPORT", "ucx").run().assertSuccess();
        assertThat(result.lines()).contains("# All results were checked and right");
        assertThat(result.stderr()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void ucxLogsToStandardError(UcxVersion ucx) {
        JobResult result = ucx.onLoopback(Job.jmpirun("-np", "2", "examples/Pi.java"))
                .env("JMPI_TRANSPORT", "ucx")
                .env("UCX_LOG_LEVEL", "info")
                .run();
        assertThat(result.assertSuccess().lines()).hasSize(1);
        assertThat(result.stderr()).contains("UCX  INFO");
    }

    @Test
    void aJobWithoutRdmaLoadsUcxOnlyOnRequest() {
        assertThat(probe(2).run().assertSuccess().lines()).containsExactly("ucx false", "ucx false");
        assertThat(probe(2).env("JMPI_PRETEND_HOSTS", "a,b")
                        .run()
                        .assertSuccess()
                        .lines())
                .containsExactly("ucx false", "ucx false");
        assertThat(overUcx(probe(2)).run().assertSuccess().lines()).containsExactly("ucx true", "ucx true");
    }

    @Test
    void missingUcxGetsOneMessageThatSaysWhatToInstall(@TempDir Path empty) {
        JobResult result =
                overUcx(probe(4)).env("JMPI_UCX_HOME", empty.toString()).run().assertStatus(1);
        assertThat(result.stderr()).hasLineCount(1).contains("UCX cannot be loaded", "libucx0");
    }

    @Test
    void aLocalJobNeedsNoUcx(@TempDir Path empty) {
        assertThat(probe(2).env("JMPI_UCX_HOME", empty.toString())
                        .run()
                        .assertSuccess()
                        .stderr())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "true,''",
        "mkdir -p /sys/class/infiniband/mlx5_0,can use none of the RDMA devices",
        "mkdir -p /sys/class/cxi/cxi0,Slingshot"
    })
    void tcpIsTheDefaultAndAnUnusedFabricIsSaidOnce(String addDevice, String reason) {
        String[] onlyLoopback = {
            "unshare",
            "-rnm",
            "sh",
            "-c",
            "mount -t sysfs sysfs /sys && ip link set lo up && mount -t tmpfs tmpfs /sys/class && mkdir /sys/class/net && ln -s ../../devices/virtual/net/lo /sys/class/net && "
                    + addDevice + " && exec \"$@\"",
            "sh"
        };
        Needs.toRun("network namespaces", onlyLoopback);
        UcxVersion.SYSTEM.headers();
        JobResult result = Job.of(4, Probe.class)
                .env("JMPI_PRETEND_HOSTS", "a,b")
                .env("JMPI_STATS", "1")
                .under(onlyLoopback)
                .run();
        assertThat(result.assertSuccess().stderr().lines().filter(line -> line.contains("transports=[shm, tcp]")))
                .hasSize(4);
        assertThat(result.stderr()).hasLineCount(reason.isEmpty() ? 4 : 5).contains(reason);
    }

    @Test
    void allRanksUseTcpIfOneHasNoRdma() {
        Job job = UcxVersion.CONDA_FORGE.onSharedMemory(Job.jmpirun(
                "-np",
                "5",
                "sh",
                "-c",
                "[ $PMI_RANK != 3 ] || export UCX_TLS=tcp; exec \"$@\"",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName()));
        JobResult result = job.env("JMPI_PRETEND_HOSTS", "a,b,c,d,e")
                .env("JMPI_INTERFACE", "lo")
                .env("JMPI_STATS", "1")
                .run();
        assertThat(result.assertSuccess().stderr().lines().filter(line -> line.contains("transports=[tcp]")))
                .hasSize(5);
        assertThat(result.stderr()).hasLineCount(6).contains("using TCP instead of RDMA, because on host d");
    }

    @ParameterizedTest
    @EnumSource
    void aSitesConfigurationWinsOverJmpisDefaults(UcxVersion ucx, @TempDir Path site) throws IOException {
        Path log = site.resolve("ucx.log");
        Files.write(
                site.resolve("ucx.conf"),
                List.of("UCX_TLS=tcp,posix", "UCX_TCP_RX_SEG_SIZE=16K", "UCX_LOG_LEVEL=info", "UCX_LOG_FILE=" + log));
        JobResult result = overUcx(ucx.onLoopback(Job.of(2, Probe.class)))
                .under("env", "-u", "UCX_TLS")
                .env("UCX_CONFIG_DIR", site.toString())
                .env("JMPI_STATS", "1")
                .run();
        assertThat(result.assertSuccess().stderr().lines()).hasSize(2).allMatch(line -> line.contains("posix/memory"));
        assertThat(log).isNotEmptyFile();
    }

    @Test
    void tcpNeedsNoLockedMemory() {
        assertThat(overUcx(probe(2))
                        .under("prlimit", "--memlock=65536")
                        .run()
                        .assertSuccess()
                        .stderr())
                .isEmpty();
    }

    @Test
    void statisticsArePrintedOnRequest() {
        JobResult result = overUcx(probe(2)).env("JMPI_STATS", "1").run().assertSuccess();
        assertThat(result.stderr().lines())
                .hasSize(2)
                .allMatch(
                        line -> line.matches(
                                "jmpi: rank [01] transports=\\[ucx \\S+ tcp/lo] .* zero_copy_bytes=[1-9].* peak_pinned_bytes=0"));
    }

    /** A shell keeps the dead rank's place, so that the news comes from UCX and not from the launcher. */
    @ParameterizedTest
    @EnumSource
    void aPeerThatDiesInMidTransferIsNamed(UcxVersion ucx) {
        Job job = Job.jmpirun(
                "-np",
                "2",
                "sh",
                "-c",
                "\"$@\"; exec sleep 600",
                "sh",
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--enable-native-access=ALL-UNNAMED",
                "-cp",
                System.getProperty("java.class.path"),
                Probe.class.getName(),
                "die");
        JobResult result = overUcx(ucx.onLoopback(job)).run().assertStatus(1);
        assertThat(result.stderr()).containsPattern("rank 1, which has exited or cannot be reached on host b \\(.+\\)");
    }

    private static Job probe(int ranks) {
        return UcxVersion.SYSTEM.onLoopback(Job.of(ranks, Probe.class));
    }

    private static Job overUcx(Job job) {
        return job.env("JMPI_PRETEND_HOSTS", "a,b").env("JMPI_TRANSPORT", "ucx");
    }
}
