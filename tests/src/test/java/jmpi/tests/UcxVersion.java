package jmpi.tests;

import java.nio.file.Path;

/** The oldest and the newest UCX that jmpi is tested with. */
public enum UcxVersion {
    SYSTEM(Path.of("/usr")),
    CONDA_FORGE(Needs.TOOLS.resolve("ucx"));

    private final Path prefix;

    UcxVersion(Path prefix) {
        this.prefix = prefix;
    }

    public Path headers() {
        Needs.file(prefix.resolve("include/ucp/api/ucp.h"));
        return prefix.resolve("include");
    }

    /** Makes the job use this UCX's own shared-memory transports in place of a network. */
    public Job onSharedMemory(Job job) {
        return onLoopback(job)
                .env("UCX_TLS", "sm,self")
                .env("UCX_NET_DEVICES", "all")
                .env("UCX_MM_ERROR_HANDLING", "y");
    }

    /** Makes the job use this UCX, if it needs any, over TCP on loopback. */
    public Job onLoopback(Job job) {
        headers();
        return job.env("JMPI_UCX_HOME", this == SYSTEM ? "" : prefix.toString())
                .env("UCX_TLS", "tcp,self")
                .env("UCX_NET_DEVICES", "lo");
    }
}
