package jmpi;

import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import jmpi.internal.memory.Element;

/**
 * The type of a buffer's elements. A message is received into its own type, or as {@link #BYTE}s; bytes may be received
 * as any type.
 */
public final class Type {
    private static final Type[] BY_ELEMENT = new Type[Element.values().length];

    /** Java's {@code byte}. */
    public static final Type BYTE = new Type(Element.BYTE, JAVA_BYTE);
    /** Java's {@code boolean}, one byte wide. */
    public static final Type BOOLEAN = new Type(Element.BOOLEAN, JAVA_BOOLEAN);
    /** Java's {@code char}, which reductions treat as unsigned. */
    public static final Type CHAR = new Type(Element.CHAR, JAVA_CHAR);
    /** Java's {@code short}. */
    public static final Type SHORT = new Type(Element.SHORT, JAVA_SHORT);
    /** Java's {@code int}. */
    public static final Type INT = new Type(Element.INT, JAVA_INT);
    /** Java's {@code long}. */
    public static final Type LONG = new Type(Element.LONG, JAVA_LONG);
    /** Java's {@code float}. */
    public static final Type FLOAT = new Type(Element.FLOAT, JAVA_FLOAT);
    /** Java's {@code double}. */
    public static final Type DOUBLE = new Type(Element.DOUBLE, JAVA_DOUBLE);
    /** For {@link Op#MINLOC} and {@link Op#MAXLOC}: a {@code short} value, and an {@code int} index at byte 4 of 8. */
    public static final Type SHORT_INT = new Type(Element.SHORT_INT, JAVA_SHORT);
    /** An {@code int} value, and an {@code int} index at byte 4 of 8. */
    public static final Type INT_INT = new Type(Element.INT_INT, JAVA_INT);
    /** A {@code long} value, and an {@code int} index at byte 8 of 16. */
    public static final Type LONG_INT = new Type(Element.LONG_INT, JAVA_LONG);
    /** A {@code float} value, and an {@code int} index at byte 4 of 8. */
    public static final Type FLOAT_INT = new Type(Element.FLOAT_INT, JAVA_FLOAT);
    /** A {@code double} value, and an {@code int} index at byte 8 of 16. */
    public static final Type DOUBLE_INT = new Type(Element.DOUBLE_INT, JAVA_DOUBLE);

    final Element element;
    final ValueLayout value;

    private Type(Element element, ValueLayout value) {
        this.element = element;
        this.value = value;
        BY_ELEMENT[element.ordinal()] = this;
    }

    static Type of(Element element) {
        return BY_ELEMENT[element.ordinal()];
    }

    /** Returns how many bytes one element takes. */
    public long byteSize() {
        return element.bytes;
    }

    /** Returns the layout of one element. A pair is a struct with the members {@code value} and {@code index}. */
    public MemoryLayout layout() {
        if (!element.isPair()) {
            return value;
        }
        List<MemoryLayout> members = new ArrayList<>();
        for (MemoryLayout member : List.of(value.withName("value"), JAVA_INT.withName("index"))) {
            members.add(member);
            if (member.byteSize() < element.bytes / 2) {
                members.add(MemoryLayout.paddingLayout(element.bytes / 2 - member.byteSize()));
            }
        }
        return MemoryLayout.structLayout(members.toArray(new MemoryLayout[0]));
    }

    @Override
    public String toString() {
        return element.name();
    }
}
