import org.jspecify.annotations.NullMarked;

/** Every foreign binding that jmpi has. It is the only module that needs native access. */
@NullMarked
module jmpi.ffi {
    requires static com.sun.jna;
    requires static org.jspecify;

    exports jmpi.ffi.hwloc to
            jmpi.launcher;
    exports jmpi.ffi to
            jmpi,
            jmpi.launcher,
            jmpi.nativempi,
            jmpi.shm,
            jmpi.tcp,
            jmpi.ucx;
    exports jmpi.ffi.pmix to
            jmpi;
    exports jmpi.ffi.ucx to
            jmpi.ucx;
}
