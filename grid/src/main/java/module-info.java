import org.jspecify.annotations.NullMarked;

/** Distributed arrays, on jmpi's public API. */
@NullMarked
module jmpi.grid {
    requires static org.jspecify;
    requires transitive jmpi;
    requires java.xml;

    exports jmpi.grid;
}
