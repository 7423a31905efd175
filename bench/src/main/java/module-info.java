import org.jspecify.annotations.NullMarked;

/** The IMB-equivalent benchmarks. */
@NullMarked
module jmpi.bench {
    requires static org.jspecify;
    requires info.picocli;
    requires jdk.management;
    requires jmpi;
    requires jmpi.compat;
    requires jmpi.grid;

    opens jmpi.bench to
            info.picocli;
}
