package jmpi.nativempi;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.MpiException;
import jmpi.Type;
import jmpi.ffi.CHeap;
import jmpi.nativempi.library.Constant;

/**
 * The native memory of one call. The C MPI works on copies of the program's buffers, and so never sees one move, close
 * or have gaps.
 */
final class Staging implements AutoCloseable {
    private static final Map<Type, Constant> TYPES = Map.ofEntries(
            Map.entry(Type.BYTE, Constant.BYTE),
            Map.entry(Type.BOOLEAN, Constant.C_BOOL),
            Map.entry(Type.CHAR, Constant.UNSIGNED_SHORT),
            Map.entry(Type.SHORT, Constant.SHORT),
            Map.entry(Type.INT, Constant.INT),
            Map.entry(Type.LONG, Constant.LONG),
            Map.entry(Type.FLOAT, Constant.FLOAT),
            Map.entry(Type.DOUBLE, Constant.DOUBLE),
            Map.entry(Type.UNSIGNED_BYTE, Constant.UNSIGNED_CHAR),
            Map.entry(Type.UNSIGNED_SHORT, Constant.UNSIGNED_SHORT),
            Map.entry(Type.UNSIGNED_INT, Constant.UNSIGNED),
            Map.entry(Type.UNSIGNED_LONG, Constant.UNSIGNED_LONG),
            Map.entry(Type.FLOAT_COMPLEX, Constant.C_FLOAT_COMPLEX),
            Map.entry(Type.DOUBLE_COMPLEX, Constant.C_DOUBLE_COMPLEX),
            Map.entry(Type.INT_INT, Constant.TWO_INT),
            Map.entry(Type.FLOAT_INT, Constant.FLOAT_INT),
            Map.entry(Type.DOUBLE_INT, Constant.DOUBLE_INT),
            Map.entry(Type.LONG_INT, Constant.LONG_INT),
            Map.entry(Type.SHORT_INT, Constant.SHORT_INT));

    /** The data bytes of each pair type that has padding. C's messages leave the padding out, and jmpi's include it. */
    private static final Map<Type, Integer> PADDED = Map.of(Type.DOUBLE_INT, 12, Type.LONG_INT, 12, Type.SHORT_INT, 6);

    /** A buffer's copy, as a count of elements of one C type. */
    record Copy(Buf buffer, MemorySegment bytes, Type element) {
        long address() {
            return bytes.address();
        }

        /** Converts a number of the buffer's items to a number of C elements, which must fit an {@code int}. */
        int countOf(long items) {
            long count = items * buffer.type().byteSize() / element.byteSize();
            if (count > Integer.MAX_VALUE) {
                throw new MpiException(
                        MpiException.Reason.COUNT,
                        "a C MPI takes at most " + Integer.MAX_VALUE + " elements, but " + buffer + " needs " + count);
            }
            return (int) count;
        }

        int count() {
            return countOf(buffer.count());
        }

        Constant type() {
            return requireNonNull(TYPES.get(element));
        }

        /** Copies items to the program's buffer. */
        void copyBack(long from, long items) {
            var _ = buffer.slice(from, items)
                    .unpack(Buf.of(bytes, Type.BYTE), from * buffer.type().byteSize());
        }

        /**
         * Copies a message to the start of the program's buffer. If the message ends inside an item, the rest of that
         * item keeps its value.
         */
        void copyBack(NativeStatus message) {
            long length = message.byteSize() / dataBytesOf(element) * element.byteSize();
            long itemBytes = Math.max(1, buffer.type().byteSize());
            long items = Math.ceilDiv(length, itemBytes);
            long missing = items * itemBytes - length;
            if (missing > 0) {
                byte[] last = new byte[(int) itemBytes];
                var _ = buffer.slice(items - 1, 1).pack(Buf.of(last), 0);
                MemorySegment.copy(MemorySegment.ofArray(last), itemBytes - missing, bytes, length, missing);
            }
            copyBack(0, items);
        }
    }

    /**
     * The blocks that {@link #close} frees. If the program drops an unfinished request, its blocks are never freed,
     * since the C MPI may go on using them.
     */
    private final List<MemorySegment> blocks = new ArrayList<>();

    /** Returns how many bytes an item has in a message of the C MPI. */
    static long dataBytesOf(Type type) {
        Type element = elementOf(type);
        return PADDED.get(element) instanceof Integer bytes
                ? type.byteSize() / element.byteSize() * bytes
                : type.byteSize();
    }

    /** Returns a copy of a buffer's data. */
    Copy in(Buf buffer) {
        Copy copy = room(buffer);
        var _ = buffer.pack(Buf.of(copy.bytes, Type.BYTE), 0);
        return copy;
    }

    /** Returns room for what a buffer is to receive. */
    Copy out(Buf buffer) {
        Copy copy = room(buffer);
        // A buffer that cannot be written is refused before the message is taken.
        copy.copyBack(0, 0);
        return copy;
    }

    /** Returns the address of a C array with a number for each rank. */
    long ints(int ranks, IntUnaryOperator valueOf) {
        int[] values = IntStream.range(0, ranks).map(valueOf).toArray();
        return allocate((long) ranks * Integer.BYTES)
                .copyFrom(MemorySegment.ofArray(values))
                .address();
    }

    /** Returns memory that has not been cleared. */
    MemorySegment allocate(long bytes) {
        blocks.add(CHeap.allocate(bytes));
        return blocks.getLast();
    }

    @Override
    public void close() {
        blocks.forEach(CHeap::free);
        blocks.clear();
    }

    private Copy room(Buf buffer) {
        return new Copy(buffer, allocate(buffer.byteSize()), elementOf(buffer.type()));
    }

    /** Returns the predefined type of all of a type's elements, or bytes if C has no one type for them. */
    private static Type elementOf(Type type) {
        if (TYPES.containsKey(type)) {
            return type;
        }
        List<Type> elements = type.contents().types().stream()
                .map(Staging::elementOf)
                .distinct()
                .toList();
        return elements.size() == 1 ? elements.getFirst() : Type.BYTE;
    }
}
