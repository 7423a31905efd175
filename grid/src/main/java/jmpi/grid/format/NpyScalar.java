package jmpi.grid.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Optional;

/** A {@code long}, a {@code double} or a string as a numpy array with no axes. */
public final class NpyScalar {
    /** The longest text, in code points. */
    public static final int MAX_TEXT_LENGTH = 1 << 20;

    private NpyScalar() {}

    /** Returns the header and the data. */
    public static byte[] encode(Object value) {
        int[] text = value instanceof String string ? string.codePoints().toArray() : new int[0];
        int textLength = Math.max(1, text.length);
        byte[] header = NpyHeader.encode(
                value instanceof Long ? "i8" : value instanceof Double ? "f8" : "U" + textLength, new long[0]);
        ByteBuffer out = ByteBuffer.allocate(
                        header.length + (value instanceof String ? Integer.BYTES * textLength : Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .put(header);
        switch (value) {
            case Long whole -> out.putLong(whole);
            case Double real -> out.putDouble(real);
            default -> out.asIntBuffer().put(text);
        }
        return out.array();
    }

    /** Returns an entry's value, or nothing if the entry has axes or is no 64-bit integer, double or text. */
    public static Optional<Object> read(FileBytes file, ZipLayout.Entry entry) {
        NpyHeader header = NpyHeader.read(file, entry.start());
        if (header.shape().length > 0 || !header.kind().matches("[if]8|U\\d{1,7}")) {
            return Optional.empty();
        }
        int size = Integer.parseInt(header.kind().substring(1));
        int headerBytes = (int) (header.dataStart() - entry.start());
        ByteBuffer whole =
                file.read(entry.start(), headerBytes + (header.kind().startsWith("U") ? Integer.BYTES * size : size));
        if (ZipLayout.crcOf(whole.duplicate()) != entry.crc()) {
            throw file.bad("is damaged: the checksum of " + entry.name() + " is wrong");
        }
        whole.position(headerBytes).order(header.isBigEndian() ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        if (!header.kind().startsWith("U")) {
            return Optional.of(header.kind().equals("i8") ? (Object) whole.getLong() : (Object) whole.getDouble());
        }
        int[] text = new int[size];
        whole.asIntBuffer().get(text);
        // As in numpy, NULs at the end are padding.
        int length = size;
        while (length > 0 && text[length - 1] == 0) {
            length--;
        }
        return Optional.of(new String(text, 0, length));
    }
}
