package jmpi.tests;

import java.nio.file.Path;

/** The C MPI that tests run beside jmpi. */
public final class Mpich {
    private static final Path HOME = Needs.TOOLS.resolve("mpich");

    private Mpich() {}

    public static Path mpiexec() {
        return Needs.file(HOME.resolve("bin/mpiexec"));
    }

    public static void compile(String source, String program) {
        Path libraries = Needs.file(HOME.resolve("lib"));
        Job.command(
                        Needs.program("gcc"),
                        "-o",
                        program,
                        source,
                        "-I" + HOME + "/include",
                        "-L" + libraries,
                        "-Wl,-rpath," + libraries,
                        "-lmpi")
                .run()
                .assertSuccess();
    }
}
