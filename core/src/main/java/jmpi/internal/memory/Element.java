package jmpi.internal.memory;

import org.jspecify.annotations.Nullable;

/** The predefined element types. The ordinal travels in message headers. */
public enum Element {
    BYTE(1),
    BOOLEAN(1),
    CHAR(2),
    SHORT(2),
    INT(4),
    LONG(8),
    FLOAT(4),
    DOUBLE(8),
    SHORT_INT(SHORT),
    INT_INT(INT),
    LONG_INT(LONG),
    FLOAT_INT(FLOAT),
    DOUBLE_INT(DOUBLE);

    private static final Element[] ALL = values();

    public final int bytes;
    private final @Nullable Element pairValue;

    Element(int bytes) {
        this.bytes = bytes;
        this.pairValue = null;
    }

    /** A value followed by an int index, each in its own half, as a C struct lays them out. */
    Element(Element value) {
        this.bytes = 2 * Math.max(value.bytes, Integer.BYTES);
        this.pairValue = value;
    }

    public static Element ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    public boolean isPair() {
        return pairValue != null;
    }

    /** Returns the type of a pair's value, or this type if it is no pair. */
    public Element value() {
        return pairValue == null ? this : pairValue;
    }

    public boolean isFloatingPoint() {
        return this == FLOAT || this == DOUBLE;
    }

    /** Returns how many elements fill {@code byteCount}. Sizes are powers of two, so this need not divide. */
    public long countIn(long byteCount) {
        return byteCount >> Integer.numberOfTrailingZeros(bytes);
    }

    /** Tells whether a message may land in a buffer of this type; bytes stand for any type. */
    public boolean accepts(Element sent, long byteCount) {
        return sent == this || this == BYTE || (sent == BYTE && (byteCount & (bytes - 1)) == 0);
    }
}
