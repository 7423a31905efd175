import org.jspecify.annotations.NullMarked;

/** MPI for the JVM. Programs use package {@link jmpi} and nothing else. */
@NullMarked
module jmpi {
    requires static org.jspecify;
    requires jmpi.ffi;
    requires jdk.jfr;
    requires jdk.management;
    requires jdk.net;

    exports jmpi;
    exports jmpi.internal.memory to
            jmpi.shm,
            jmpi.ucx;
    exports jmpi.internal.spi to
            jmpi.launcher,
            jmpi.shm,
            jmpi.ucx;
    exports jmpi.internal.diagnosis to
            jmpi.launcher;
    exports jmpi.internal.process to
            jmpi.launcher,
            jmpi.shm,
            jmpi.ucx;
    exports jmpi.internal.progress to
            jmpi.launcher;
    exports jmpi.internal.startup to
            jmpi.launcher;
    exports jmpi.internal.pmi to
            jmpi.launcher;
    exports jmpi.internal.report to
            jmpi.launcher;
    exports jmpi.internal.json to
            jmpi.launcher;
    exports jmpi.internal.names to
            jmpi.launcher;
    exports jmpi.internal.settings to
            jmpi.launcher;

    uses jmpi.internal.spi.HostTransport.Provider;
    uses jmpi.internal.spi.NetworkTransport.Provider;
}
