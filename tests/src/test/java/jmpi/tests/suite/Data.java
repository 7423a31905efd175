package jmpi.tests.suite;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import jmpi.Type;

/** Buffer contents, as bytes in native order. A rank can work out any other rank's from the seed. */
final class Data {
    static final List<Type> PRIMITIVES =
            List.of(Type.BYTE, Type.BOOLEAN, Type.CHAR, Type.SHORT, Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE);
    static final List<Type> PAIRS =
            List.of(Type.SHORT_INT, Type.INT_INT, Type.LONG_INT, Type.FLOAT_INT, Type.DOUBLE_INT);
    static final List<Type> TYPES =
            Stream.concat(PRIMITIVES.stream(), PAIRS.stream()).toList();

    private Data() {}

    static byte[] random(Type type, long count, long seed) {
        byte[] bytes = new byte[bytes(type, count)];
        // Several times faster than nextBytes, which stores one byte at a time.
        SplittableRandom random = new SplittableRandom(seed);
        long[] words = new long[Math.ceilDiv(bytes.length, Long.BYTES)];
        for (int i = 0; i < words.length; i++) {
            words[i] = random.nextLong();
        }
        MemorySegment.copy(MemorySegment.ofArray(words), 0, MemorySegment.ofArray(bytes), 0, bytes.length);
        if (type == Type.BOOLEAN) {
            for (int i = 0; i < bytes.length; i++) {
                bytes[i] &= 1;
            }
        }
        return bytes;
    }

    /** What a receive buffer holds beforehand. It is valid in every type. */
    static byte[] blank(Type type, long count) {
        byte[] bytes = new byte[bytes(type, count)];
        MemorySegment.ofArray(bytes).fill((byte) 1);
        return bytes;
    }

    static byte[] slice(Type type, byte[] whole, long from, long count) {
        return Arrays.copyOfRange(whole, bytes(type, from), bytes(type, from + count));
    }

    static byte[] put(Type type, byte[] whole, long at, byte[] part) {
        System.arraycopy(part, 0, whole, bytes(type, at), part.length);
        return whole;
    }

    static int bytes(Type type, long count) {
        return Math.toIntExact(count * type.byteSize());
    }

    static <T> T oneOf(List<T> choices, SplittableRandom random) {
        return choices.get(random.nextInt(choices.size()));
    }
}
