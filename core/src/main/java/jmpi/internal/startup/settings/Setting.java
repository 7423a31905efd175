package jmpi.internal.startup.settings;

import java.util.Locale;

/** A setting's name, form, default and help. The docs' table and {@code jmpi-info} are made from these. */
public enum Setting {
    TRANSPORT(
            "auto, shm, tcp, ucx or mpi",
            "auto",
            "auto is shared memory inside a host and, between hosts, UCX if all have RDMA, the site's MPI on a fabric that UCX cannot drive, and else TCP; tcp, ucx and mpi use that one for every pair"),
    MAX_SHARED(
            "size",
            "half of the host's or cgroup's memory, divided among its ranks",
            "Most shared heap that a rank allocates, at least 1m; -Xmx does not cover it"),
    MAX_PINNED(
            "size",
            "ulimit -l, or an eighth of the rank's share of memory if that is less",
            "Most memory that a rank pins for RDMA, UCX's own pools included"),
    RCACHE_MAX_ENTRIES("number", "4096", "Most live registrations that a rank holds; 0 turns zero-copy off"),
    UCX_HOME("folder", "the system's UCX", "Prefix of the UCX to load"),
    MPI_LIBRARY("file", "that of the launcher", "The C MPI to load, such as /opt/mpich/lib/libmpi.so.12"),
    INTERFACE(
            "name,...",
            "whichever joins the hosts",
            "The network interfaces or RDMA devices to use between hosts and to listen on, such as eth1 or mlx5_0:1"),
    PROGRESS_THREAD(
            "0 or 1", "0", "1 gives each rank a thread that advances transfers and serves windows between calls"),
    CHECK("0 or 1", "0", "1 makes each collective verify that all ranks passed matching arguments"),
    STATS("0 or 1", "0", "1 prints each rank's counters on standard error when it closes"),
    PROFILE("folder", "none", "Profiles the job into this folder, as jmpirun --profile does; all ranks must set it"),
    REQUIRE_LAUNCHER(
            "0 or 1",
            "0",
            "1 makes Mpi.init fail, instead of running as a job of one rank, when no launcher started the process"),
    JOIN_TIMEOUT("seconds", "300", "How long a rank waits for the others in Mpi.join and under JMPI_RENDEZVOUS"),
    LINK_TIMEOUT(
            "seconds",
            "30",
            "How long another host may be silent on TCP, at least 2; under jmpirun, --link-timeout holds instead"),
    NAME_DIR(
            "folder",
            "~/.cache/jmpi/names",
            "Where published port names are kept, for jobs that were started separately"),
    PRETEND_HOSTS(
            "name,...",
            "the real hosts",
            "For tests: puts rank r on the r-th of these hosts, round and round; ranks on different ones use the network"),
    ALGORITHMS(
            "collective=algorithm,...",
            "chosen by message size and rank count",
            "Forces collective algorithms; it must be the same on all ranks"),
    TUNING("file", "none", "A table of collective algorithms, from jmpi-bench tune; all ranks must load the same one");

    public final String form;
    public final String defaultText;
    public final String help;

    Setting(String form, String defaultText, String help) {
        this.form = form;
        this.defaultText = defaultText;
        this.help = help;
    }

    /** The environment variable, such as {@code JMPI_MAX_SHARED}. */
    public String variable() {
        return "JMPI_" + name();
    }

    /** The system property, such as {@code jmpi.max.shared}. */
    public String property() {
        return variable().toLowerCase(Locale.ROOT).replace('_', '.');
    }
}
