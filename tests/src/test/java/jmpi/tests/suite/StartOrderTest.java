package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.Needs;
import jmpi.tests.SiteMpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every order of starting jmpi and a C MPI works, or fails at once and names the way out. */
class StartOrderTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "MPICH,c jmpi handle unclosed sizes",
        "MPICH,jmpi c handle sizes",
        "MPICH,MPI_Init jmpi c handle sizes close MPI_Finalize",
        "MPICH,jmpi MPI_Init c handle sizes MPI_Finalize",
        "INTEL,jmpi c handle sizes",
        "OPEN_MPI_4,jmpi c handle unclosed sizes",
        "MPICH_STANDARD_ABI,jmpi c handle sizes",
        "OPEN_MPI_5,MPI_Init jmpi c sizes close MPI_Finalize"
    })
    void bothSeeAllRanks(SiteMpi site, String steps) {
        assertThat(start(site, 2, steps).run().assertSuccess().lines()).containsExactly("2 and 2", "2 and 2");
    }

    @ParameterizedTest
    @CsvSource({
        "MPICH,jmpi close c,call NativeMpi.init before",
        "MPICH,MPI_Init MPI_Finalize jmpi,only once",
        "OPEN_MPI_5,jmpi c,call NativeMpi.init before",
        "MPICH,c throw,IllegalStateException: broken",
        "OPEN_MPI_5,c throw,IllegalStateException: broken"
    })
    void aFailureEndsTheJob(SiteMpi site, String steps, String message) {
        assertFails(start(site, 2, steps), message);
    }

    @ParameterizedTest
    @CsvSource({
        "MPICH,jmpi,true",
        "MPICH,jmpi,false",
        "MPICH,c jmpi,true",
        "OPEN_MPI_4,jmpi,false",
        "OPEN_MPI_5,jmpi,true"
    })
    void mpiInitInAMixedJobNamesJoin(SiteMpi site, String steps, boolean isJavaFirst) {
        Path peer = folder.resolve("peer");
        site.compile(Path.of("tests/src/test/c/native-peer.c"), peer);
        String c = "-n 1 " + peer + " wait";
        assertFails(
                isJavaFirst
                        ? start(site, 1, steps + " : " + c)
                        : site.launch(Job.java(StartOrder.class, steps), (c + " : -n 1").split(" ")),
                "join()");
    }

    @ParameterizedTest
    @ValueSource(strings = {"c", "MPI_Init jmpi", "jmpi MPI_Init"})
    void underJmpirunACMpiIsRefused(String steps) {
        Job job = Job.of(2, StartOrder.class, steps.split(" "))
                .options("-Dlibrary=" + SiteMpi.MPICH.file("lib/libmpi.so.12"))
                .env("UCX_TLS", "sm,self");
        assertFails(job, "that MPI's own mpiexec");
    }

    @Test
    void jmpirunRefusesTheTransportOnce() {
        JobResult result =
                Job.of(2, StartOrder.class, "jmpi").env("JMPI_TRANSPORT", "mpi").run();
        assertThat(result.assertStatus(2).stderr()).containsOnlyOnce("that MPI's own mpiexec");
    }

    @Test
    void anotherLaunchersLibraryIsRefused() {
        String library = SiteMpi.OPEN_MPI_5.file("lib/libmpi.so.40").toString();
        assertFails(
                start(SiteMpi.MPICH, 2, "c").env("JMPI_MPI_LIBRARY", library).env("OMPI_MCA_pml", "ob1"),
                "sees one rank");
    }

    @Test
    void anUnknownLibraryIsRefusedByName() throws IOException {
        Path source = Files.writeString(
                folder.resolve("other.c"),
                "#include <string.h>\nint MPI_Get_library_version(char *text, int *length) { strcpy(text, \"Other MPI 1\"); return 0; }");
        Path other = folder.resolve("other.so");
        Job.command(Needs.program("gcc"), "-shared", "-fPIC", "-o", other.toString(), source.toString())
                .run()
                .assertSuccess();
        Map.of(
                        other.toString(),
                        "Other MPI 1 (" + other + ") has none of the binary interfaces",
                        SiteMpi.INTEL.file("lib/libmpi_abi.so.1").toString(),
                        "has a draft of the standard",
                        "libm.so.6",
                        "libm.so.6 is no MPI library",
                        "/no/libmpi.so",
                        "JMPI_MPI_LIBRARY cannot be loaded")
                .forEach((library, message) ->
                        assertFails(Job.java(StartOrder.class, "c").env("JMPI_MPI_LIBRARY", library), message));
    }

    @Test
    void onSlingshotHostsAreJoinedByTheSitesMpiOrTheUserIsToldHow() {
        String[] onSlingshot = {
            "unshare",
            "--mount",
            "sh",
            "-c",
            "mount -t tmpfs none /sys/class && mkdir -p /sys/class/cxi/cxi0 && exec \"$@\"",
            "sh"
        };
        Job launched = start(SiteMpi.MPICH_ON_LIBFABRIC_TCP, 3, "jmpi transports")
                .env("UCX_TLS", "")
                .env("JMPI_PRETEND_HOSTS", "a,a,b")
                .under(onSlingshot);
        assertThat(launched.run().assertSuccess().lines())
                .map(line -> line.replaceAll(" \\(MPICH.*\\)", ""))
                .containsExactlyInAnyOrder("[shm, mpi]", "[shm, mpi]", "[mpi]");
        Job ours = Job.of(2, StartOrder.class, "jmpi", "transports")
                .env("JMPI_PRETEND_HOSTS", "a,b")
                .env("JMPI_INTERFACE", "lo")
                .under(onSlingshot);
        assertThat(ours.run().assertSuccess().stderr()).hasLineCount(1).contains("Slingshot", "that MPI's launcher");
    }

    private static Job start(SiteMpi site, int ranks, String steps) {
        return site.java(ranks, StartOrder.class, steps.split(" "))
                .options("-XX:TieredStopAtLevel=1")
                .deadline(Duration.ofSeconds(20));
    }

    private static void assertFails(Job job, String message) {
        JobResult result = job.deadline(Duration.ofSeconds(20)).run();
        assertThat(result.stderr()).contains(message);
        assertThat(result.status()).isNotZero();
    }
}
