package jmpi.internal.services.records;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** How the values of one declared type are written and read. Every value takes at least one byte. */
interface Format {
    void write(Object value, Output out) throws IOException;

    Object read(Input in) throws IOException;

    /** The format of a place that holds a reference, which a first byte tells from null. */
    final class Reference {
        /** A cycle through an array or a list ends here, and so do bytes that would overflow the stack. */
        private static final int MAX_DEPTH = 500;

        private Reference() {}

        static void write(Format format, @Nullable Object value, Output out) throws IOException {
            out.unsigned(value == null ? 0 : 1);
            if (value != null) {
                checkDepth(++out.depth);
                format.write(value, out);
                out.depth--;
            }
        }

        static @Nullable Object read(Format format, Input in) throws IOException {
            if (in.below(2) == 0) {
                return null;
            }
            checkDepth(++in.depth);
            Object value = format.read(in);
            in.depth--;
            return value;
        }

        private static void checkDepth(int depth) throws IOException {
            if (depth > MAX_DEPTH) {
                throw new IOException("objects are nested more than " + MAX_DEPTH + " deep, or in a cycle");
            }
        }
    }
}
