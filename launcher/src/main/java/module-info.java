import org.jspecify.annotations.NullMarked;

/** The commands {@code jmpirun} and {@code jmpi-info}. */
@NullMarked
module jmpi.launcher {
    requires static org.jspecify;
    requires info.picocli;
    requires jdk.compiler;
    requires jmpi;

    opens jmpi.launcher to
            info.picocli;
}
