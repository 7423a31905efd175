package jmpi.grid.format;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/**
 * The start of an array in numpy's format.
 *
 * @param kind numpy's letter for the type and its size, such as {@code f8}
 * @param dataStart where the numbers start in the file
 */
@SuppressWarnings("ArrayRecordComponent")
public record NpyHeader(String kind, boolean isBigEndian, boolean isFortranOrder, long[] shape, long dataStart) {
    private static final byte[] MAGIC = "\u0093NUMPY".getBytes(StandardCharsets.ISO_8859_1);
    private static final int PREFIX_BYTES = 10;
    private static final int ALIGNMENT = 64;
    private static final int MAX_TEXT_BYTES = 1 << 16;
    private static final Pattern DESCR = Pattern.compile("['\"]descr['\"]\\s*:\\s*['\"]([<>|=]?)([^'\"]*)['\"]");
    private static final Pattern FORTRAN_ORDER = Pattern.compile("['\"]fortran_order['\"]\\s*:\\s*(True|False)");
    private static final Pattern SHAPE = Pattern.compile("['\"]shape['\"]\\s*:\\s*\\(([\\d\\sL,]*)\\)");

    /** Returns the bytes that stand before little-endian data in C order. */
    public static byte[] encode(String kind, long[] shape) {
        String dictionary = "{'descr': '%s%s', 'fortran_order': False, 'shape': %s, }"
                .formatted(kind.equals("i1") ? "|" : "<", kind, describe(shape));
        String text = dictionary + " ".repeat(Math.floorMod(-PREFIX_BYTES - dictionary.length() - 1, ALIGNMENT)) + "\n";
        return ByteBuffer.allocate(PREFIX_BYTES + text.length())
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(MAGIC)
                .put(new byte[] {1, 0})
                .putShort((short) text.length())
                .put(text.getBytes(US_ASCII))
                .array();
    }

    /** Reads a header of version 1, 2 or 3. */
    public static NpyHeader read(FileBytes file, long start) {
        ByteBuffer prefix = file.read(start, PREFIX_BYTES + Short.BYTES);
        if (!prefix.slice(0, MAGIC.length).equals(ByteBuffer.wrap(MAGIC))) {
            throw file.bad("is not in numpy's .npy format");
        }
        int version = prefix.get(MAGIC.length);
        long textBytes = version == 1
                ? prefix.getChar(MAGIC.length + 2)
                : Integer.toUnsignedLong(prefix.getInt(MAGIC.length + 2));
        if (version < 1 || version > 3 || textBytes > MAX_TEXT_BYTES) {
            throw file.bad("has an .npy header of version " + version + " and " + textBytes
                    + " bytes, but jmpi reads versions 1 to 3, and at most " + MAX_TEXT_BYTES + " bytes");
        }
        long textStart = start + PREFIX_BYTES + (version == 1 ? 0 : Short.BYTES);
        String text = new String(file.read(textStart, (int) textBytes).array(), UTF_8);
        Matcher descr = DESCR.matcher(text);
        Matcher order = FORTRAN_ORDER.matcher(text);
        Matcher shape = SHAPE.matcher(text);
        boolean isPlain = descr.find();
        if (!order.find() || !shape.find() || shape.group(1).matches("(?s).*\\d{19}.*")) {
            throw file.bad("has an .npy header that cannot be read: " + text.strip());
        }
        return new NpyHeader(
                isPlain ? descr.group(2) : "structured",
                isPlain && descr.group(1).equals(">"),
                order.group(1).equals("True"),
                Pattern.compile("\\d+")
                        .matcher(shape.group(1))
                        .results()
                        .mapToLong(length -> Long.parseLong(length.group()))
                        .toArray(),
                textStart + textBytes);
    }

    /** Writes a shape as Python does. */
    public static String describe(long[] shape) {
        return LongStream.of(shape)
                .mapToObj(Long::toString)
                .collect(joining(", ", "(", shape.length == 1 ? ",)" : ")"));
    }

    /** Returns numpy's name for a kind, such as {@code float64}. */
    public static String nameOf(String kind) {
        String family =
                Map.of("f", "float", "i", "int", "u", "uint", "c", "complex").get(kind.replaceAll("\\d", ""));
        return family == null || !kind.matches(".\\d{1,2}")
                ? "'" + kind + "'"
                : family + Byte.SIZE * Integer.parseInt(kind.substring(1));
    }
}
