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
    exports jmpi.internal.base.memory to
            jmpi.launcher,
            jmpi.nativempi,
            jmpi.shm,
            jmpi.tcp,
            jmpi.ucx;
    exports jmpi.internal.transport.spi to
            jmpi.launcher,
            jmpi.nativempi,
            jmpi.shm,
            jmpi.tcp,
            jmpi.ucx;
    exports jmpi.internal.transport.auth to
            jmpi.tcp;
    exports jmpi.internal.startup.diagnosis to
            jmpi.launcher;
    exports jmpi.internal.base.process to
            jmpi.launcher,
            jmpi.nativempi,
            jmpi.shm,
            jmpi.tcp,
            jmpi.ucx;
    exports jmpi.internal.engine.progress to
            jmpi.launcher;
    exports jmpi.internal.startup.setup to
            jmpi.launcher;
    exports jmpi.internal.startup.pmi to
            jmpi.launcher,
            jmpi.nativempi;
    exports jmpi.internal.services.report to
            jmpi.launcher;
    exports jmpi.internal.base.pin to
            jmpi.launcher;
    exports jmpi.internal.base.json to
            jmpi.launcher;
    exports jmpi.internal.startup.names to
            jmpi.launcher;
    exports jmpi.internal.startup.settings to
            jmpi.launcher,
            jmpi.nativempi;
    exports jmpi.internal.startup.join to
            jmpi.nativempi;
    exports jmpi.internal.startup.runtime to
            jmpi.launcher,
            jmpi.nativempi;

    uses jmpi.internal.startup.pmi.NativeMpiStart;
    uses jmpi.internal.transport.spi.HostTransport.Provider;
    uses jmpi.internal.transport.spi.NetworkTransport.Provider;
}
