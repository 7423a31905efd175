import org.jspecify.annotations.NullMarked;

/** The site's own C MPI. Programs use package {@link jmpi.nativempi}. */
@NullMarked
module jmpi.nativempi {
    requires static org.jspecify;
    requires transitive jmpi;
    requires jmpi.ffi;

    exports jmpi.nativempi;

    provides jmpi.internal.startup.pmi.NativeMpiStart with
            jmpi.nativempi.job.WorldStart;
}
