import org.jspecify.annotations.NullMarked;

/** The commands {@code jmpirun} and {@code jmpi-info}. */
@NullMarked
module jmpi.launcher {
    requires static org.jspecify;
    requires info.picocli;
    requires jdk.compiler;
    requires jdk.unsupported;
    requires jmpi;
    requires jmpi.ffi;

    opens jmpi.launcher to
            info.picocli;
    opens jmpi.launcher.cli to
            info.picocli;
    opens jmpi.launcher.info to
            jmpi;
}
