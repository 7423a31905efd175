package jmpi.internal.reduce;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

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

    /** One element; the index is 0 unless it is a pair. */
    private record Item(long bits, int index) {}

    private final Reducer reducer = new Reducer();

    static Stream<Arguments> supported() {
        return Stream.of(Predefined.values())
                .flatMap(operation -> Stream.of(Element.values())
                        .filter(operation::supports)
                        .map(element -> Arguments.of(operation, element)));
    }

    @ParameterizedTest
    @MethodSource("supported")
    void agreesWithPlainJava(Predefined operation, Element element) {
        Random random = new Random(1);
        int block = Reducer.BLOCK_BYTES / element.bytes;
        // Either side of the vector threshold, of the padded loop's length and of a block's end.
        for (int count : new int[] {0, 1, 16, 17, 255, 257, block, block + 16, block + 17}) {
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
                        FlatMemory.of(out),
                        0,
                        bytes);
                assertHolds(out, element, combine(operation, element, two, inputs.get(2)));

                Memory right = FlatMemory.of(stored.get(1));
                reducer.reduce(operation, element, FlatMemory.of(stored.get(0)), 0, right, 0, right, 0, bytes);
                assertHolds(stored.get(1), element, two);
                assertHolds(stored.get(0), element, inputs.get(0));
            }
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
                        Element.DOUBLE);
        assertThat(Stream.of(Element.values()).filter(Predefined.LXOR::supports))
                .containsExactly(Element.BYTE, Element.BOOLEAN, Element.CHAR, Element.SHORT, Element.INT, Element.LONG);
        assertThat(Stream.of(Element.values()).filter(Predefined.MINLOC::supports))
                .hasSize(5)
                .allMatch(Element::isPair);
    }

    private static List<Item> combine(Predefined operation, Element element, List<Item> left, List<Item> right) {
        return IntStream.range(0, left.size())
                .mapToObj(i -> combine(operation, element, left.get(i), right.get(i)))
                .toList();
    }

    private static Item combine(Predefined operation, Element element, Item a, Item b) {
        if (!element.isPair()) {
            return new Item(PlainReduction.apply(operation, element, a.bits, b.bits), 0);
        }
        Comparator<Item> byValue = (x, y) -> PlainReduction.compare(element.value(), x.bits, y.bits);
        return Collections.min(
                List.of(a, b),
                (operation == Predefined.MINLOC ? byValue : byValue.reversed()).thenComparingInt(Item::index));
    }

    private static List<Item> items(Element element, int count, Random random) {
        return Stream.generate(() -> new Item(
                        PlainReduction.normalise(element.value(), bits(element.value(), random)),
                        element.isPair() ? random.nextInt() : 0))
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
            long bits = items.get(i).bits;
            switch (element.value().bytes) {
                case 1 -> bytes.put(at, (byte) bits);
                case 2 -> bytes.putShort(at, (short) bits);
                case 4 -> bytes.putInt(at, (int) bits);
                default -> bytes.putLong(at, bits);
            }
            if (element.isPair()) {
                bytes.putInt(at + element.bytes / 2, items.get(i).index);
            }
        }
        return segment;
    }

    private static void assertHolds(MemorySegment segment, Element element, List<Item> expected) {
        ByteBuffer bytes = segment.asByteBuffer().order(ByteOrder.nativeOrder());
        for (int i = 0; i < expected.size(); i++) {
            int at = i * element.bytes;
            long bits = switch (element.value().bytes) {
                case 1 -> bytes.get(at);
                case 2 -> bytes.getShort(at);
                case 4 -> bytes.getInt(at);
                default -> bytes.getLong(at);
            };
            Item found = new Item(
                    PlainReduction.normalise(element.value(), bits),
                    element.isPair() ? bytes.getInt(at + element.bytes / 2) : 0);
            assertThat(found).as("element %d of %d", i, expected.size()).isEqualTo(expected.get(i));
        }
        assertThat(segment.asSlice(segment.byteSize() - GUARD_BYTES).toArray(JAVA_BYTE))
                .containsOnly(-1);
    }
}
