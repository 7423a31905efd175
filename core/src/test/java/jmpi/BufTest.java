package jmpi;

import static jmpi.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import jmpi.MpiException.Reason;
import org.junit.jupiter.api.Test;

class BufTest {
    private final Buf four = Buf.of(new int[] {1, 2, 3, 4});

    @Test
    void slicesNestAndCrossRows() {
        int[][] rows = new int[2][2];
        four.slice(1, 3).slice(1, 2).copyTo(Buf.ofRows(rows).slice(1, 2));
        assertThat(rows).isDeepEqualTo(new int[][] {{0, 3}, {4, 0}});
    }

    @Test
    void nestedArraysMayBeRaggedAndOfAnyDepth() {
        int[][][] nested = {{{0}, {}}, {}, {{0, 0}, {0}}};
        four.copyTo(Buf.ofRows(nested));
        assertThat(nested).isDeepEqualTo(new int[][][] {{{1}, {}}, {}, {{2, 3}, {4}}});
        assertThat(Buf.ofRows(new float[0][][]).type()).isEqualTo(Type.FLOAT);
        Object[] cycle = new Object[1];
        cycle[0] = cycle;
        assertRefused(Reason.TYPE, "holds itself", () -> Buf.ofRows(cycle));
    }

    @Test
    void aConcatenationIsAViewOfItsParts() {
        int[] head = new int[1];
        int[] gapped = new int[3];
        IntBuffer swapped = ByteBuffer.allocateDirect(4).asIntBuffer();
        Buf everyOther = Buf.of(gapped).as(Type.INT.vector(2, 1, 2).commit(), 0, 1);
        four.copyTo(Buf.concat(Buf.of(head), Buf.concat(everyOther, Buf.of(swapped))));
        assertThat(List.of(head[0], gapped[0], gapped[1], gapped[2], swapped.get()))
                .containsExactly(1, 2, 0, 3, 4);

        double[] value = new double[1];
        Buf.concat(four.slice(3, 1), Buf.of(new double[] {0.5})).copyTo(Buf.concat(Buf.of(head), Buf.of(value)));
        assertThat(head[0] + value[0]).isEqualTo(4.5);

        assertRefused(Reason.COUNT, "parts is empty", Buf::concat);
        Arena arena = Arena.ofConfined();
        Buf partlyClosed = Buf.concat(Buf.of(new int[3]), Buf.of(arena.allocate(4), Type.INT));
        arena.close();
        assertRefused(Reason.BUFFER, "is closed", () -> four.copyTo(partlyClosed));
    }

    @Test
    void aNioBufferIsSeenFromPositionToLimitInEitherOrder() {
        for (ByteOrder order : List.of(ByteOrder.BIG_ENDIAN, ByteOrder.LITTLE_ENDIAN)) {
            IntBuffer ints = ByteBuffer.allocateDirect(24).order(order).asIntBuffer();
            four.copyTo(Buf.of(ints.position(1).limit(5)));
            assertThat(ints.position()).isOne();
            int[] all = new int[6];
            ints.clear().get(all);
            assertThat(all).containsExactly(0, 1, 2, 3, 4, 0);
        }
    }

    @Test
    void aSliceMustLieInside() {
        assertThat(four.slice(4, 0).count()).isZero();
        assertRefused(Reason.COUNT, "from is -1 but must be from 0 to 4", () -> four.slice(-1, 1));
        assertRefused(Reason.COUNT, "from is 5", () -> four.slice(5, 0));
        assertRefused(Reason.COUNT, "count is 4 but must be from 0 to 3", () -> four.slice(1, 4));
        assertRefused(Reason.COUNT, "count is -1", () -> four.slice(1, -1));
        assertRefused(Reason.COUNT, "count is", () -> four.slice(1, Long.MAX_VALUE));
    }

    @Test
    void memoryThatHasNoViewIsRefused() {
        ByteOrder foreign =
                ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
        assertRefused(Reason.COUNT, "7 bytes", () -> Buf.of(ByteBuffer.allocate(7), Type.INT));
        assertRefused(
                Reason.TYPE,
                "native byte order",
                () -> Buf.of(ByteBuffer.allocate(8).order(foreign), Type.INT_INT));
        assertRefused(Reason.BUFFER, "wraps text", () -> Buf.of(CharBuffer.wrap("text")));
        assertRefused(Reason.TYPE, "rows[1] is LONG[1]", () -> Buf.ofRows(new Object[] {new int[1], new long[1]}));
        assertRefused(Reason.TYPE, "rows[0] is not a primitive array", () -> Buf.ofRows(new int[1][]));
    }

    @Test
    void aCopyNeedsAMatchingTargetThatIsApart() {
        assertRefused(Reason.COUNT, "target has count 3 but must have 4", () -> four.copyTo(Buf.of(new int[3])));
        assertRefused(Reason.TYPE, "target is FLOAT[4]", () -> four.copyTo(Buf.of(new float[4])));
        assertRefused(Reason.BUFFER, "overlaps target", () -> four.slice(0, 2).copyTo(four.slice(1, 2)));
    }

    @Test
    void aCopyNeedsMemoryThatThisThreadMayWrite() {
        assertRefused(
                Reason.BUFFER,
                "target is read-only",
                () -> four.copyTo(Buf.of(IntBuffer.allocate(4).asReadOnlyBuffer())));
        Arena arena = Arena.ofConfined();
        Buf confined = Buf.of(arena.allocate(16), Type.INT);
        CompletableFuture.runAsync(
                        () -> assertRefused(Reason.BUFFER, "target is confined", () -> four.copyTo(confined)))
                .join();
        arena.close();
        assertRefused(Reason.BUFFER, "target is closed", () -> four.copyTo(confined));
    }
}
