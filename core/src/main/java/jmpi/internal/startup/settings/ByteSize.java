package jmpi.internal.startup.settings;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Sizes as people write them: {@code 4096}, {@code 64k}, {@code 64KiB}, {@code 1g}. Units are powers of 1024. */
final class ByteSize {
    private static final Pattern FORM = Pattern.compile("(\\d+(?:\\.\\d+)?) *(?:([kmgt])(?:i?b)?|b)?");

    private ByteSize() {}

    /** Parses lower-case text. */
    static long parse(String text, long minBytes, long maxBytes) {
        Matcher size = FORM.matcher(text);
        if (!size.matches()) {
            throw new IllegalArgumentException("not a size; write one like 64m, 64MiB or 1g");
        }
        int shift = size.group(2) == null ? 0 : 10 * (1 + "kmgt".indexOf(size.group(2)));
        double bytes = Math.scalb(Double.parseDouble(size.group(1)), shift);
        if (bytes < minBytes || bytes > maxBytes) {
            throw new IllegalArgumentException("must be from " + (minBytes >> 20) + "m to " + (maxBytes >> 40) + "t");
        }
        return (long) bytes;
    }
}
