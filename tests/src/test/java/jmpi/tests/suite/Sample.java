package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import jmpi.Buf;
import jmpi.Mpi;
import jmpi.SharedBuf;
import jmpi.Type;

/** A buffer under test. It is filled and read without jmpi's help, and may be a slice between guarded margins. */
final class Sample implements AutoCloseable {
    private static final ByteOrder SWAPPED =
            ByteOrder.nativeOrder() == ByteOrder.BIG_ENDIAN ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;

    final Buf buf;

    private final Kind kind;
    private final Type type;
    private final int margin;
    private final int total;
    /** The segments and primitive arrays that hold the elements, end to end. */
    private final List<Object> parts = new ArrayList<>();

    private Runnable closer = () -> {};

    Sample(Mpi mpi, Kind kind, Type type, byte[] content, int margin) {
        this.kind = kind;
        this.type = type;
        this.margin = margin;
        int count = content.length / Data.bytes(type, 1);
        this.total = count + 2 * margin;
        Buf whole = allocate(mpi, Data.bytes(type, total));
        transfer(reordered(withMargins(content)), true);
        this.buf = margin == 0 ? whole : whole.slice(margin, count);
    }

    /** Checks the content, and that the margins are untouched. */
    void expect(byte[] content) {
        byte[] expected = reordered(withMargins(content));
        byte[] actual = new byte[expected.length];
        transfer(actual, false);
        int at = Arrays.mismatch(actual, expected);
        if (at >= 0) {
            throw new AssertionError("%s %s with margin %d differs at element %d: a byte is %d, not %d"
                    .formatted(kind, buf, margin, at / type.byteSize() - margin, actual[at], expected[at]));
        }
    }

    @Override
    public void close() {
        closer.run();
        closer = () -> {};
    }

    private Buf allocate(Mpi mpi, int bytes) {
        ByteOrder order = kind.isSwapped() ? SWAPPED : ByteOrder.nativeOrder();
        return switch (kind) {
            case ARRAY -> array();
            case STRIDED -> strided();
            case ROWS -> rows();
            case CONCATENATED -> concatenated();
            case HEAP_SEGMENT ->
                segment(MemorySegment.ofArray(new long[bytes / Long.BYTES + 1]).asSlice(0, bytes));
            case HEAP_NIO, HEAP_NIO_SWAPPED ->
                nio(ByteBuffer.allocate(bytes + 8).position(8).order(order));
            case DIRECT_NIO, DIRECT_NIO_SWAPPED ->
                nio(ByteBuffer.allocateDirect(bytes + 8).limit(bytes).order(order));
            case CONFINED_ARENA, SHARED_ARENA -> {
                Arena arena = kind == Kind.CONFINED_ARENA && !Cases.HAS_THREADS ? Arena.ofConfined() : Arena.ofShared();
                closer = arena::close;
                yield segment(arena.allocate(bytes));
            }
            case AUTO_ARENA -> segment(Arena.ofAuto().allocate(bytes));
            case ALLOCATED, ALLOCATED_SEGMENT, ALLOCATED_NIO -> allocated(mpi.allocate(type, total));
        };
    }

    private Buf strided() {
        MemorySegment whole = MemorySegment.ofArray(new long[Data.bytes(type, 2L * total) / Long.BYTES + 1]);
        parts.add(whole);
        return Buf.of(whole, type).as(type.resized(0, 2 * type.byteSize()).commit(), 0, total);
    }

    private Buf concatenated() {
        List<Buf> views = new ArrayList<>();
        for (int count : new int[] {total / 7, 0, total / 2, total - total / 7 - total / 2}) {
            int bytes = Data.bytes(type, count);
            views.add(segment(
                    views.size() == 2
                            ? Arena.ofAuto().allocate(bytes)
                            : MemorySegment.ofArray(new long[bytes / Long.BYTES + 1])
                                    .asSlice(0, bytes)));
        }
        return Buf.concat(views);
    }

    private Buf allocated(SharedBuf shared) {
        closer = shared::close;
        if (kind == Kind.ALLOCATED_NIO) {
            return nio(shared.asByteBuffer());
        }
        Buf view = segment(shared.segment());
        return kind == Kind.ALLOCATED ? shared : view;
    }

    private Buf segment(MemorySegment segment) {
        parts.add(segment);
        return Buf.of(segment, type);
    }

    private Buf nio(ByteBuffer bytes) {
        parts.add(MemorySegment.ofBuffer(bytes));
        return switch (type.toString()) {
            case "BYTE" -> Buf.of(bytes);
            case "CHAR" -> Buf.of(bytes.asCharBuffer());
            case "SHORT" -> Buf.of(bytes.asShortBuffer());
            case "INT" -> Buf.of(bytes.asIntBuffer());
            case "LONG" -> Buf.of(bytes.asLongBuffer());
            case "FLOAT" -> Buf.of(bytes.asFloatBuffer());
            case "DOUBLE" -> Buf.of(bytes.asDoubleBuffer());
            default -> Buf.of(bytes, type);
        };
    }

    private Buf array() {
        Object array = Array.newInstance(((ValueLayout) type.layout()).carrier(), total);
        parts.add(array);
        return switch (array) {
            case byte[] values -> Buf.of(values);
            case boolean[] values -> Buf.of(values);
            case char[] values -> Buf.of(values);
            case short[] values -> Buf.of(values);
            case int[] values -> Buf.of(values);
            case long[] values -> Buf.of(values);
            case float[] values -> Buf.of(values);
            default -> Buf.of((double[]) array);
        };
    }

    private Buf rows() {
        int height = 13;
        while (total % height != 0) {
            height--;
        }
        Object[] rows = (Object[]) Array.newInstance(((ValueLayout) type.layout()).carrier(), height, total / height);
        parts.addAll(List.of(rows));
        return Buf.ofRows(rows);
    }

    private void transfer(byte[] image, boolean writes) {
        if (kind == Kind.STRIDED) {
            transferEveryOther((MemorySegment) parts.getFirst(), image, writes);
            return;
        }
        for (int i = 0, start = 0; i < parts.size(); i++) {
            int length =
                    parts.get(i) instanceof MemorySegment part ? (int) part.byteSize() : image.length / parts.size();
            MemorySegment piece = MemorySegment.ofArray(image).asSlice(start, length);
            switch (parts.get(i)) {
                case boolean[] flags -> transfer(flags, image, start, writes);
                case MemorySegment memory ->
                    MemorySegment.copy(writes ? piece : memory, 0, writes ? memory : piece, 0, length);
                case Object array
                when writes -> MemorySegment.copy(piece, unaligned(), 0, array, 0, Array.getLength(array));
                case Object array -> MemorySegment.copy(array, 0, piece, unaligned(), 0, Array.getLength(array));
            }
            start += length;
        }
    }

    private void transferEveryOther(MemorySegment memory, byte[] image, boolean writes) {
        byte[] spread = memory.toArray(ValueLayout.JAVA_BYTE);
        int width = Data.bytes(type, 1);
        for (int start = 0; start < image.length; start += width) {
            for (int at = start; at < start + width; at++) {
                if (writes) {
                    spread[start + at] = image[at];
                } else {
                    image[at] = spread[start + at];
                }
            }
        }
        if (writes) {
            memory.copyFrom(MemorySegment.ofArray(spread));
        }
    }

    private static void transfer(boolean[] flags, byte[] image, int start, boolean writes) {
        for (int i = 0; i < flags.length; i++) {
            if (writes) {
                flags[i] = image[start + i] != 0;
            } else {
                image[start + i] = (byte) (flags[i] ? 1 : 0);
            }
        }
    }

    private ValueLayout unaligned() {
        return ((ValueLayout) type.layout()).withByteAlignment(1);
    }

    private byte[] withMargins(byte[] content) {
        same(content.length, Data.bytes(type, total - 2L * margin));
        return margin == 0 ? content : Data.put(type, Data.blank(type, total), margin, content);
    }

    private byte[] reordered(byte[] image) {
        if (!kind.isSwapped()) {
            return image;
        }
        byte[] swapped = new byte[image.length];
        int last = Data.bytes(type, 1) - 1;
        for (int i = 0; i < image.length; i++) {
            swapped[i] = image[i ^ last];
        }
        return swapped;
    }
}
