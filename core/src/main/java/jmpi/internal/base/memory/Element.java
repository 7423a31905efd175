package jmpi.internal.base.memory;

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
    SHORT_INT(Kind.PAIR, SHORT, INT),
    INT_INT(Kind.PAIR, INT, INT),
    LONG_INT(Kind.PAIR, LONG, INT),
    FLOAT_INT(Kind.PAIR, FLOAT, INT),
    DOUBLE_INT(Kind.PAIR, DOUBLE, INT),
    SHORT_PAIR(Kind.PAIR, SHORT, SHORT),
    LONG_PAIR(Kind.PAIR, LONG, LONG),
    FLOAT_PAIR(Kind.PAIR, FLOAT, FLOAT),
    DOUBLE_PAIR(Kind.PAIR, DOUBLE, DOUBLE),
    FLOAT_COMPLEX(Kind.COMPLEX, FLOAT, FLOAT),
    DOUBLE_COMPLEX(Kind.COMPLEX, DOUBLE, DOUBLE),
    UNSIGNED_BYTE(Kind.UNSIGNED, BYTE, null),
    UNSIGNED_SHORT(Kind.UNSIGNED, SHORT, null),
    UNSIGNED_INT(Kind.UNSIGNED, INT, null),
    UNSIGNED_LONG(Kind.UNSIGNED, LONG, null),
    FLOAT16(Kind.HALF, SHORT, null),
    BFLOAT16(Kind.HALF, SHORT, null);

    private enum Kind {
        PRIMITIVE,
        UNSIGNED,
        HALF,
        COMPLEX,
        PAIR
    }

    private static final Element[] ALL = values();

    public final int bytes;

    /** The ordinal as a field, which saves a method call while the JVM still interprets the code. */
    public final int number = ordinal();

    private final Kind kind;
    private final Element first;
    private final Element second;

    Element(int bytes) {
        this.bytes = bytes;
        this.kind = Kind.PRIMITIVE;
        this.first = this;
        this.second = this;
    }

    /** Makes a type from one or two primitives. Two parts each take half of the element, padded as in a C struct. */
    Element(Kind kind, Element first, @Nullable Element second) {
        this.bytes = second == null ? first.bytes : 2 * Math.max(first.bytes, second.bytes);
        this.kind = kind;
        this.first = first;
        this.second = second == null ? first : second;
    }

    public static Element ofOrdinal(int ordinal) {
        return ALL[ordinal];
    }

    public boolean isPair() {
        return kind == Kind.PAIR;
    }

    public boolean isComplex() {
        return kind == Kind.COMPLEX;
    }

    /** Tells whether it is a floating-point number whose bits are kept in a {@code short}. */
    public boolean isHalf() {
        return kind == Kind.HALF;
    }

    public boolean isUnsigned() {
        return kind == Kind.UNSIGNED || this == CHAR;
    }

    /** Returns the primitive type of the whole, or of the first half. */
    public Element value() {
        return first;
    }

    /** Returns the primitive type of a pair's index. */
    public Element index() {
        return second;
    }

    /** Returns the primitive type whose arrays can hold these elements, or this type if there is none. */
    public Element storage() {
        return first == second ? first : this;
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
        return sent == this
                || this == BYTE
                || ((sent == BYTE || (sent.storage() == storage() && !(isHalf() && sent.isHalf())))
                        && (byteCount & (bytes - 1)) == 0);
    }
}
