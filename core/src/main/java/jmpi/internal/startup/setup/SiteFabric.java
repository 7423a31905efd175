package jmpi.internal.startup.setup;

import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds a fabric that UCX cannot drive at its speed, and that the site's own MPI can. */
public final class SiteFabric {
    /** What a job that is not using that MPI is told. */
    static final String REMEDY =
            "to use the site's MPI, start java by that MPI's launcher, with jmpi-native-mpi on the class path and JMPI_MPI_LIBRARY set to its libmpi.so";

    private SiteFabric() {}

    /** Returns the fabric's name, or null if there is none or the user has chosen transports by {@code UCX_TLS}. */
    public static @Nullable String find() {
        if (!System.getenv().getOrDefault("UCX_TLS", "").isBlank()) {
            return null;
        }
        if (Files.exists(Path.of("/sys/class/cxi/cxi0"))) {
            return "Slingshot";
        }
        return Files.exists(Path.of("/sys/class/infiniband/hfi1_0")) ? "Omni-Path" : null;
    }
}
