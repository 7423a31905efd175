package jmpi.internal.base.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.ffi.Descriptor;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.internal.base.errors.ErrorRule;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.UsualCaller;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ReducerTest {
    private static final double[] AWKWARD = {
        0.0,
        -0.0,
        1,
        Double.NaN,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MAX_VALUE,
        Double.MIN_VALUE,
        Float.MAX_VALUE,
        Float.MIN_VALUE
    };
    private static final int GUARD_BYTES = 16;

    /** One element; the second half is a pair's index or a complex number's imaginary part, and otherwise 0. */
    private record Item(long bits, long second) {}

    private final Reducer reducer = new Reducer(Arena.global(), new ErrorRule(), new UsualCaller());

    static Stream<Arguments> supported() {
        return Stream.of(Predefined.values())
                .flatMap(operation -> Stream.of(Element.values())
                        // The job suite has the model of those that need all their operands at once.
                        .filter(element ->
                                operation.supports(element) && operation != Predefined.AVG && !element.isHalf())
                        .map(element -> Arguments.of(operation, element)));
    }

    @ParameterizedTest
    @MethodSource("supported")
    void agreesWithPlainJava(Predefined operation, Element element) {
        Random random = new Random(1);
        int block = Reducer.BLOCK_BYTES / element.bytes;
        // Either side of the vector threshold and of a block's end.
        for (int count : new int[] {0, 1, 255, 256, 321, block, block + 255, block + 256}) {
            try (Arena arena = Arena.ofConfined()) {
                List<List<Item>> inputs = Stream.generate(() -> items(element, count, random))
                        .limit(3)
                        .toList();
                List<MemorySegment> stored = inputs.stream()
                        .map(input -> store(element, input, arena))
                        .toList();
                long bytes = (long) count * element.bytes;
                MemorySegment out = store(element, items(element, count, random), arena);
                List<Item> two = combine(operation, element, inputs.get(0), inputs.get(1));

                reducer.reduceAll(
                        operation,
                        element,
                        stored.stream().mapToLong(MemorySegment::address).toArray(),
                        0,
                        ContiguousMemory.of(out),
                        0,
                        bytes);
                assertHolds(out, element, combine(operation, element, two, inputs.get(2)));

                Memory right = ContiguousMemory.of(stored.get(1));
                reducer.reduce(operation, element, ContiguousMemory.of(stored.get(0)), 0, right, 0, right, 0, bytes);
                assertHolds(stored.get(1), element, two);
                assertHolds(stored.get(0), element, inputs.get(0));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("supported")
    void reducesInPlaceIntoEitherOperandOnOrOffTheHeap(Predefined operation, Element element) {
        Random random = new Random(2);
        int count = Reducer.BLOCK_BYTES / element.bytes + 300;
        List<Item> left = items(element, count, random);
        List<Item> right = items(element, count, random);
        List<Item> expected = combine(operation, element, left, right);
        for (int choice = 0; choice < 8; choice++) {
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment[] operands = {store(element, left, arena), store(element, right, arena)};
                Memory[] memories = new Memory[2];
                for (int side = 0; side < 2; side++) {
                    boolean isOnHeap = (choice >> side & 1) == 1;
                    operands[side] = isOnHeap ? asArray(element, operands[side]) : operands[side];
                    memories[side] = isOnHeap
                            ? ContiguousMemory.of(operands[side])
                            : ContiguousMemory.at(operands[side].address());
                }
                int out = choice >> 2;
                long bytes = (long) count * element.bytes;
                reducer.reduce(operation, element, memories[0], 0, memories[1], 0, memories[out], 0, bytes);
                assertHolds(arena.allocate(operands[out].byteSize()).copyFrom(operands[out]), element, expected);
            }
        }
    }

    private static MemorySegment asArray(Element element, MemorySegment stored) {
        int count = (int) stored.byteSize() / Math.min(Long.BYTES, element.bytes);
        MemorySegment array = element == Element.FLOAT || element == Element.DOUBLE
                ? (element == Element.FLOAT
                        ? MemorySegment.ofArray(new float[count])
                        : MemorySegment.ofArray(new double[count]))
                : switch (element.bytes) {
                    case 1 -> MemorySegment.ofArray(new byte[count]);
                    case 2 -> MemorySegment.ofArray(new short[count]);
                    case 4 -> MemorySegment.ofArray(new int[count]);
                    default -> MemorySegment.ofArray(new long[count]);
                };
        return array.copyFrom(stored);
    }

    @ParameterizedTest
    @ValueSource(longs = {-4096, -8, -3, 0})
    void operandsMayLieAnywhereNearTheEdgeOfAView(long shift) throws IOException {
        long gib = 1 << 30;
        int count = 3 * Reducer.BLOCK_BYTES / Double.BYTES;
        try (Descriptor file = SharedFiles.create("sparse", 3 * gib)) {
            long left = RawMemory.alignUp(SharedFiles.map(file.publicPath(), 3 * gib) + 4096, gib) + shift;
            long right = left + gib - 64;
            double[] expected = new double[count + 4];
            for (int i = 0; i < count; i++) {
                RawMemory.putDouble(left + 8L * i, i);
                RawMemory.putDouble(right + 8L * i, 0.5 * i);
                expected[i + 3] = 1.5 * i;
            }
            double[] out = new double[expected.length];
            Memory array = ContiguousMemory.of(MemorySegment.ofArray(out).asSlice(8));
            reducer.reduceAll(Predefined.SUM, Element.DOUBLE, new long[] {left, right}, 0, array, 16, 8L * count);
            assertThat(out).containsExactly(expected);
        }
    }

    /** The JIT's vector code is other code than the interpreter's, and must give the same bits. */
    @ParameterizedTest
    @EnumSource(names = {"BYTE", "UNSIGNED_SHORT", "UNSIGNED_INT", "UNSIGNED_LONG", "FLOAT", "DOUBLE"})
    void staysRightOnceCompiled(Element element) {
        int count = Reducer.BLOCK_BYTES / element.bytes - 3;
        Random random = new Random(1);
        List<Item> left = items(element, count, random);
        List<Item> right = items(element, count, random);
        try (Arena arena = Arena.ofConfined()) {
            long[] addresses = {
                store(element, left, arena).address(),
                store(element, right, arena).address()
            };
            MemorySegment out = store(element, left, arena);
            for (int i = 0; i < 50_000; i++) {
                reducer.reduceAll(
                        Predefined.MIN,
                        element,
                        addresses,
                        0,
                        ContiguousMemory.of(out),
                        0,
                        (long) count * element.bytes);
            }
            assertHolds(out, element, combine(Predefined.MIN, element, left, right));
        }
    }

    @Test
    void operationsCoverTheTypesThatMpiNames() {
        assertThat(Stream.of(Element.values()).filter(Predefined.SUM::supports))
                .containsExactly(
                        Element.BYTE,
                        Element.CHAR,
                        Element.SHORT,
                        Element.INT,
                        Element.LONG,
                        Element.FLOAT,
                        Element.DOUBLE,
                        Element.FLOAT_COMPLEX,
                        Element.DOUBLE_COMPLEX,
                        Element.UNSIGNED_BYTE,
                        Element.UNSIGNED_SHORT,
                        Element.UNSIGNED_INT,
                        Element.UNSIGNED_LONG,
                        Element.FLOAT16,
                        Element.BFLOAT16);
        assertThat(Stream.of(Element.values()).filter(Predefined.LXOR::supports))
                .containsExactly(
                        Element.BYTE,
                        Element.BOOLEAN,
                        Element.CHAR,
                        Element.SHORT,
                        Element.INT,
                        Element.LONG,
                        Element.UNSIGNED_BYTE,
                        Element.UNSIGNED_SHORT,
                        Element.UNSIGNED_INT,
                        Element.UNSIGNED_LONG);
        assertThat(Stream.of(Element.values()).filter(Predefined.MINLOC::supports))
                .hasSize(9)
                .allMatch(Element::isPair);
    }

    private static List<Item> combine(Predefined operation, Element element, List<Item> left, List<Item> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> combine(operation, element, left.get(i), right.get(i)))
                .toList();
    }

    private static Item combine(Predefined operation, Element element, Item a, Item b) {
        if (operation.isOneSidedOnly()) {
            return operation == Predefined.REPLACE ? b : a;
        }
        if (element.isComplex()) {
            return combineComplex(operation, element.value(), a, b);
        }
        if (!element.isPair()) {
            return new Item(PlainReduction.apply(operation, element, a.bits, b.bits), 0);
        }
        Comparator<Item> byValue = (x, y) -> compareAsNumbers(element.value(), x.bits, y.bits);
        return Collections.min(
                List.of(a, b),
                (operation == Predefined.MINLOC ? byValue : byValue.reversed())
                        .thenComparing((x, y) -> compareAsNumbers(element.index(), x.second, y.second)));
    }

    /** The two zeros are equal. */
    private static int compareAsNumbers(Element element, long a, long b) {
        return element.isFloatingPoint() && PlainReduction.real(element, a) == PlainReduction.real(element, b)
                ? 0
                : PlainReduction.compare(element, a, b);
    }

    private static Item combineComplex(Predefined operation, Element part, Item a, Item b) {
        double[] x = LongStream.of(a.bits, a.second, b.bits, b.second)
                .mapToDouble(bits -> PlainReduction.real(part, bits))
                .toArray();
        boolean adds = operation == Predefined.SUM;
        return new Item(
                PlainReduction.bitsOf(part, adds ? x[0] + x[2] : x[0] * x[2] - x[1] * x[3]),
                PlainReduction.bitsOf(part, adds ? x[1] + x[3] : x[0] * x[3] + x[1] * x[2]));
    }

    private static boolean hasHalves(Element element) {
        return element.isPair() || element.isComplex();
    }

    private static void put(ByteBuffer bytes, int at, Element element, long bits) {
        switch (element.bytes) {
            case 1 -> bytes.put(at, (byte) bits);
            case 2 -> bytes.putShort(at, (short) bits);
            case 4 -> bytes.putInt(at, (int) bits);
            default -> bytes.putLong(at, bits);
        }
    }

    private static long get(ByteBuffer bytes, int at, Element element) {
        return PlainReduction.normalise(
                element,
                switch (element.bytes) {
                    case 1 -> bytes.get(at);
                    case 2 -> bytes.getShort(at);
                    case 4 -> bytes.getInt(at);
                    default -> bytes.getLong(at);
                });
    }

    private static List<Item> items(Element element, int count, Random random) {
        return Stream.generate(() -> new Item(
                        PlainReduction.normalise(element.value(), bits(element.value(), random)),
                        hasHalves(element)
                                ? PlainReduction.normalise(element.index(), bits(element.index(), random))
                                : 0))
                .limit(count)
                .toList();
    }

    private static long bits(Element element, Random random) {
        double real = random.nextBoolean() ? AWKWARD[random.nextInt(AWKWARD.length)] : random.nextGaussian();
        long least = 1L << (Byte.SIZE * element.bytes - 1);
        return switch (element) {
            case BOOLEAN -> random.nextInt(2);
            case FLOAT -> Float.floatToIntBits((float) real);
            case DOUBLE -> Double.doubleToLongBits(real);
            default ->
                random.nextBoolean() ? random.nextLong() : new long[] {0, 1, -1, least, least - 1}[random.nextInt(5)];
        };
    }

    private static MemorySegment store(Element element, List<Item> items, Arena arena) {
        MemorySegment segment = arena.allocate((long) items.size() * element.bytes + GUARD_BYTES)
                .fill((byte) -1);
        ByteBuffer bytes = segment.asByteBuffer().order(ByteOrder.nativeOrder());
        for (int i = 0; i < items.size(); i++) {
            int at = i * element.bytes;
            put(bytes, at, element.value(), items.get(i).bits);
            if (hasHalves(element)) {
                put(bytes, at + element.bytes / 2, element.index(), items.get(i).second);
            }
        }
        return segment;
    }

    private static void assertHolds(MemorySegment segment, Element element, List<Item> expected) {
        ByteBuffer bytes = segment.asByteBuffer().order(ByteOrder.nativeOrder());
        for (int i = 0; i < expected.size(); i++) {
            int at = i * element.bytes;
            Item found = new Item(
                    get(bytes, at, element.value()),
                    hasHalves(element) ? get(bytes, at + element.bytes / 2, element.index()) : 0);
            assertThat(found).as("element %d of %d", i, expected.size()).isEqualTo(expected.get(i));
        }
        assertThat(segment.asSlice(segment.byteSize() - GUARD_BYTES).toArray(JAVA_BYTE))
                .containsOnly(-1);
    }
}
