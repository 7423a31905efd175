package jmpi.nativempi.library;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import jmpi.tests.Job;
import jmpi.tests.SiteMpi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Has C programs check the constants and layouts of each binary interface against real headers. */
class MpiHeaderTest {
    @ParameterizedTest
    @CsvSource({"MPICH,MPICH", "MPICH_STANDARD_ABI,STANDARD", "OPEN_MPI_4,OPEN_MPI", "OPEN_MPI_5,OPEN_MPI"})
    void theBindingMatches(SiteMpi site, Abi abi, @TempDir Path folder) throws IOException {
        assertThat(falseClaims(site, abi, folder)).isEmpty();
    }

    @Test
    void aWrongInterfaceIsNoticed(@TempDir Path folder) throws IOException {
        assertThat(falseClaims(SiteMpi.MPICH, Abi.STANDARD, folder)).anyMatch(claim -> claim.contains("MPI_SUM"));
    }

    private static List<String> falseClaims(SiteMpi site, Abi abi, Path folder) throws IOException {
        Stream<String> constants = Stream.of(Constant.values())
                .map(constant -> abi == Abi.OPEN_MPI && constant.openMpiSymbol != null
                        ? "(void *) " + constant.inC() + " == &" + constant.openMpiSymbol
                        : "(long) " + constant.inC() + " == " + constant.numberIn(abi));
        Stream<String> layouts = Stream.of(
                "MPI_SUCCESS == 0",
                "offsetof(MPI_Status, MPI_SOURCE) == " + abi.sourceOffset,
                "offsetof(MPI_Status, MPI_TAG) == " + abi.tagOffset,
                "sizeof(MPI_Status) <= " + Abi.STATUS_BYTES,
                "sizeof(MPI_Request) <= 8 && sizeof(MPI_Comm) <= 8 && sizeof(MPI_Group) <= 8",
                "sizeof(MPI_Count) == 8 && sizeof(long) == 8",
                "MPI_MAX_LIBRARY_VERSION_STRING <= " + MpiLibrary.TEXT_BYTES,
                "MPI_MAX_ERROR_STRING <= " + MpiLibrary.TEXT_BYTES);
        String source = Stream.concat(constants, layouts)
                .map(claim -> "if (!(%s)) puts(\"%s\");\n".formatted(claim, claim))
                .collect(joining(
                        "", "#include <mpi.h>\n#include <stddef.h>\n#include <stdio.h>\nint main(void) {\n", "}"));
        Path program = folder.resolve("claims");
        site.compile(Files.writeString(folder.resolve("claims.c"), source), program);
        return Job.command(program).run().assertSuccess().lines();
    }
}
