package jmpi.tests.suite;

import java.util.EnumSet;
import java.util.List;
import jmpi.Buf;
import jmpi.Type;

/** The kinds of memory that a {@link Buf} can view. */
enum Kind {
    ARRAY,
    ROWS,
    /** Parts of different lengths, on the Java heap and outside it. */
    CONCATENATED,
    HEAP_SEGMENT,
    HEAP_NIO,
    HEAP_NIO_SWAPPED,
    DIRECT_NIO,
    DIRECT_NIO_SWAPPED,
    CONFINED_ARENA,
    SHARED_ARENA,
    AUTO_ARENA,
    ALLOCATED,
    ALLOCATED_SEGMENT,
    ALLOCATED_NIO,
    /** Every other element of an array, as a derived type. */
    STRIDED;

    static final List<Kind> ALL = List.copyOf(EnumSet.range(ARRAY, ALLOCATED_NIO));

    /** One kind for each way that a large message can travel. */
    static final List<Kind> MAIN = List.of(ARRAY, CONFINED_ARENA, ALLOCATED);

    boolean isSwapped() {
        return this == HEAP_NIO_SWAPPED || this == DIRECT_NIO_SWAPPED;
    }

    static List<Kind> holding(Type type) {
        return Data.PAIRS.contains(type)
                ? ALL.stream()
                        .filter(kind -> kind != ARRAY && kind != ROWS && !kind.isSwapped())
                        .toList()
                : ALL;
    }
}
