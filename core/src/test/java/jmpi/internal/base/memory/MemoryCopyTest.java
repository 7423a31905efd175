package jmpi.internal.base.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class MemoryCopyTest {
    private static final int ROW_BYTES = 40;
    /** Long enough for several trips through a conversion's bounce array. */
    private static final int BYTES = 500 * ROW_BYTES;

    private static final ByteOrder FOREIGN =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    enum Kind {
        ARRAY,
        SEGMENT,
        ADDRESS,
        BOOLEANS,
        SWAPPED,
        ROWS,
        BOOLEAN_ROWS
    }

    /** A memory, and a way to read its message bytes without it. */
    private record Sample(Memory memory, IntFunction<Byte> byteAt) {
        byte[] content() {
            byte[] content = new byte[BYTES];
            for (int i = 0; i < BYTES; i++) {
                content[i] = byteAt.apply(i);
            }
            return content;
        }
    }

    @Property(seed = "1", tries = 10)
    void copiesExactlyTheRangeBetweenAnyTwoKinds(@ForAll Random random) {
        for (Kind from : Kind.values()) {
            for (Kind to : Kind.values()) {
                checkCopy(from, to, random, random.nextInt(20));
                checkCopy(from, to, random, random.nextInt(BYTES));
            }
        }
    }

    @Test
    void closedMemoryThrowsInBothDirections() {
        Arena arena = Arena.ofConfined();
        MemorySegment segment = arena.allocate(8);
        List<Memory> kinds =
                List.of(ContiguousMemory.of(segment), new SwappedMemory(segment, JAVA_INT.withOrder(FOREIGN)));
        arena.close();
        Memory open = ContiguousMemory.of(MemorySegment.ofArray(new byte[8]));
        for (Memory closed : kinds) {
            assertThat(closed.isOpen()).isFalse();
            assertThat(closed.address(0)).isEqualTo(Memory.NO_ADDRESS);
            assertThatThrownBy(() -> Memory.copy(closed, 0, open, 0, 8)).isInstanceOf(IllegalStateException.class);
            assertThatThrownBy(() -> Memory.copy(open, 0, closed, 0, 8)).isInstanceOf(IllegalStateException.class);
        }
    }

    @Test
    void noCopyPassesTheEndOfAnArray() {
        byte[] bytes = new byte[512];
        ContiguousMemory array = ContiguousMemory.of(bytes);
        try (Arena arena = Arena.ofConfined()) {
            long address = arena.allocate(1024).address();
            Memory other = ContiguousMemory.at(address);
            assertThatThrownBy(() -> Memory.copy(other, 0, array, 1, 512))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> Memory.copy(array, -1, other, 0, 8)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }

    private static void checkCopy(Kind from, Kind to, Random random, int length) {
        int whole = from == Kind.SWAPPED || to == Kind.SWAPPED ? -Integer.BYTES : -1;
        int bytes = length & whole;
        int fromOffset = random.nextInt(BYTES - bytes + 1) & whole;
        int toOffset = random.nextInt(BYTES - bytes + 1) & whole;
        try (Arena arena = Arena.ofConfined()) {
            Sample source = sample(from, random, arena);
            Sample target = sample(to, random, arena);
            byte[] sent = source.content();
            byte[] expected = target.content();
            for (int i = 0; i < bytes; i++) {
                byte value = sent[fromOffset + i];
                expected[toOffset + i] = value != 0 && (to == Kind.BOOLEANS || to == Kind.BOOLEAN_ROWS) ? 1 : value;
            }
            Memory.copy(source.memory, fromOffset, target.memory, toOffset, bytes);
            assertThat(Arrays.mismatch(target.content(), expected))
                    .as("first wrong byte of %d, %s to %s", bytes, from, to)
                    .isEqualTo(-1);
            assertThat(Arrays.mismatch(source.content(), sent))
                    .as("first changed byte of the source")
                    .isEqualTo(-1);
        }
    }

    private static Sample sample(Kind kind, Random random, Arena arena) {
        return switch (kind) {
            case ARRAY -> array(BYTES, random);
            case BOOLEANS -> booleans(BYTES, random);
            case ROWS -> rows(row -> array(ROW_BYTES, random));
            case BOOLEAN_ROWS -> rows(row -> booleans(ROW_BYTES, random));
            case SEGMENT, ADDRESS, SWAPPED -> offHeap(kind, arena.allocateFrom(JAVA_BYTE, noise(BYTES, random)));
        };
    }

    private static Sample offHeap(Kind kind, MemorySegment segment) {
        if (kind == Kind.SWAPPED) {
            return new Sample(
                    new SwappedMemory(segment, JAVA_INT.withOrder(FOREIGN)), i -> segment.get(JAVA_BYTE, i ^ 3));
        }
        return new Sample(
                kind == Kind.SEGMENT ? ContiguousMemory.of(segment) : ContiguousMemory.at(segment.address()),
                i -> segment.get(JAVA_BYTE, i));
    }

    private static Sample array(int bytes, Random random) {
        byte[] array = noise(bytes, random);
        return new Sample(ContiguousMemory.of(array), i -> array[i]);
    }

    private static Sample booleans(int count, Random random) {
        boolean[] array = new boolean[count];
        for (int i = 0; i < count; i++) {
            array[i] = random.nextBoolean();
        }
        return new Sample(new BooleanMemory(array), i -> (byte) (array[i] ? 1 : 0));
    }

    private static Sample rows(IntFunction<Sample> row) {
        List<Sample> rows = IntStream.range(0, BYTES / ROW_BYTES).mapToObj(row).toList();
        Memory[] memories = rows.stream().map(Sample::memory).toArray(Memory[]::new);
        return new Sample(
                new RowsMemory(rows, memories, ROW_BYTES),
                i -> rows.get(i / ROW_BYTES).byteAt.apply(i % ROW_BYTES));
    }

    private static byte[] noise(int bytes, Random random) {
        byte[] noise = new byte[bytes];
        random.nextBytes(noise);
        return noise;
    }
}
