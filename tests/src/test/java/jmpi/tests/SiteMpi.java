package jmpi.tests;

import java.nio.file.Path;

/** The C MPIs that jmpi is tested with. */
public enum SiteMpi {
    MPICH(Needs.TOOLS.resolve("mpich")),
    MPICH_ON_LIBFABRIC_TCP(Needs.TOOLS.resolve("mpich")),
    MPICH_STANDARD_ABI(Needs.TOOLS.resolve("mpich")),
    /** The one that HDF5 and mpi4py were built with. */
    MPICH_OF_PYTHON(Needs.TOOLS.resolve("python")),
    INTEL(Needs.TOOLS.resolve("intel-mpi")),
    OPEN_MPI_4(Path.of("/usr")),
    OPEN_MPI_5(Needs.TOOLS.resolve("openmpi"));

    private final Path prefix;

    SiteMpi(Path prefix) {
        this.prefix = prefix;
    }

    public Path file(String name) {
        return Needs.file(prefix.resolve(name));
    }

    public static Path python() {
        return MPICH_OF_PYTHON.file("bin/python");
    }

    /** Plain {@code java} under this MPI's launcher. Options that are added later go to the JVM. */
    public Job java(int ranks, Class<?> program, String... arguments) {
        return launch(
                Job.java(program, arguments).options("--add-exports=java.base/jdk.internal.misc=ALL-UNNAMED"),
                "-n",
                "" + ranks);
    }

    /**
     * Runs a command under the launcher, in a network namespace, since MPIs listen on every interface that they find.
     */
    public Job launch(Job command, String... launcherArguments) {
        Needs.toRun("root, for a network namespace", "unshare", "--net");
        command.under(launcherArguments).env("UCX_TLS", "sm,self");
        switch (this) {
            case OPEN_MPI_4, OPEN_MPI_5 ->
                command.under(
                                file(this == OPEN_MPI_4 ? "bin/mpirun.openmpi" : "bin/mpirun")
                                        .toString(),
                                "--allow-run-as-root",
                                "--host",
                                "localhost:12",
                                "--bind-to",
                                "none")
                        .env("OMPI_MCA_pml", "ob1")
                        .env("OMPI_MCA_btl", "self," + (this == OPEN_MPI_4 ? "vader" : "sm"));
            default -> command.under(file("bin/mpiexec").toString(), "-host", "127.0.0.1");
        }
        switch (this) {
            case INTEL ->
                command.env("I_MPI_ROOT", prefix.toString())
                        .env("I_MPI_FABRICS", "shm")
                        .env("I_MPI_PIN", "0");
            case MPICH_STANDARD_ABI ->
                command.env("JMPI_MPI_LIBRARY", file("lib/libmpi_abi.so.1").toString());
            case MPICH_ON_LIBFABRIC_TCP ->
                command.env("MPIR_CVAR_CH4_NETMOD", "ofi")
                        .env("MPIR_CVAR_NOLOCAL", "1")
                        .env("FI_PROVIDER", "tcp");
            default -> {}
        }
        return command.under("unshare", "--net", "sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    }

    /** Compiles a C program against this MPI. */
    public void compile(Path source, Path program) {
        boolean isStandard = this == MPICH_STANDARD_ABI;
        Path headers = this == OPEN_MPI_4
                ? file("lib/x86_64-linux-gnu/openmpi/include")
                // Intel's package has no headers, and its binary interface is MPICH's.
                : (this == INTEL ? MPICH : this).file("include");
        Path libraries = file(this == OPEN_MPI_4 ? "lib/x86_64-linux-gnu/openmpi/lib" : "lib");
        Job.command(
                        Needs.program("gcc"),
                        "-o",
                        program.toString(),
                        source.toString(),
                        isStandard ? "-DMPI_ABI" : "-UMPI_ABI",
                        "-I" + headers,
                        "-L" + libraries,
                        "-Wl,-rpath," + libraries,
                        isStandard ? "-lmpi_abi" : "-lmpi")
                .run()
                .assertSuccess();
    }
}
