package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.lang.reflect.Array;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import jmpi.Buf;
import jmpi.Type;
import org.jspecify.annotations.Nullable;

/** Turns the dialects' buffers into core's, and remembers recent results, which cost a good part of a short message. */
final class Views {
    static final Buf NOTHING = Buf.of(new byte[0]);

    private static final int RECENT_BITS = 8;

    private record View(Object buffer, int offset, long count, Type type, Buf buf) {}

    /** Weak, so that no buffer is kept alive. Races are harmless: a view's fields are final. */
    @SuppressWarnings("unchecked")
    private static final @Nullable WeakReference<View>[] RECENT =
            (WeakReference<View>[]) new WeakReference<?>[1 << RECENT_BITS];

    private Views() {}

    /** Views a span, given the memory and the type that it stands for. */
    static Buf of(Object buffer, Span span, Type type) {
        if (recent(buffer, span.offset(), span.count(), type) instanceof Buf known) {
            return known;
        }
        Buf buf = make(buffer, span, type);
        if (!(buffer instanceof Buffer
                || buffer instanceof byte[]
                || span.layout().base().fills(buffer))) {
            // MPJ's calls must go on refusing an array of another type.
            return buf;
        }
        RECENT[slotOf(buffer, span.offset(), span.count())] =
                new WeakReference<>(new View(buffer, span.offset(), span.count(), type, buf));
        return buf;
    }

    /** Returns a view that needs no checks: of a range of an array of the very type, or else a recent one. */
    @SuppressWarnings("ReferenceEquality")
    static @Nullable Buf ready(@Nullable Object buffer, int offset, long count, @Nullable Type type) {
        Buf whole;
        if (type == Type.DOUBLE && buffer instanceof double[] array) {
            whole = Buf.of(array);
        } else if (type == Type.INT && buffer instanceof int[] array) {
            whole = Buf.of(array);
        } else if (type == Type.BYTE && buffer instanceof byte[] array) {
            whole = Buf.of(array);
        } else if (type == Type.LONG && buffer instanceof long[] array) {
            whole = Buf.of(array);
        } else if (type == Type.FLOAT && buffer instanceof float[] array) {
            whole = Buf.of(array);
        } else if (type == Type.CHAR && buffer instanceof char[] array) {
            whole = Buf.of(array);
        } else {
            return recent(buffer, offset, count, type);
        }
        return offset >= 0 && count > 0 && offset + count <= whole.count() ? whole.slice(offset, count) : null;
    }

    /** Returns the view that {@link #of} has lately made for the same arguments, if it is still there. */
    private static @Nullable Buf recent(@Nullable Object buffer, int offset, long count, @Nullable Type type) {
        return RECENT[slotOf(buffer, offset, count)] instanceof WeakReference<View> recent
                        && recent.get() instanceof View view
                        && view.buffer == buffer
                        && view.offset == offset
                        && view.count == count
                        && view.type.equals(type)
                ? view.buf
                : null;
    }

    /** Views all of a buffer. A NIO buffer is plain bytes, which may hold any type. */
    static Buf whole(Object buffer) {
        return switch (buffer) {
            case Buffer nio -> Buf.of(segmentOf(nio), Type.BYTE);
            case byte[] array -> Buf.of(array);
            case boolean[] array -> Buf.of(array);
            case char[] array -> Buf.of(array);
            case short[] array -> Buf.of(array);
            case int[] array -> Buf.of(array);
            case long[] array -> Buf.of(array);
            case float[] array -> Buf.of(array);
            case double[] array -> Buf.of(array);
            default -> throw notABuffer(buffer);
        };
    }

    static MemorySegment segmentOf(Buffer buffer) {
        try {
            return MemorySegment.ofBuffer(buffer.duplicate().clear());
        } catch (IllegalArgumentException e) {
            throw new MPIException(MPI.ERR_BUFFER, "the buffer wraps text, not an array; use toCharArray()", e);
        }
    }

    static int length(Object buffer) {
        if (buffer instanceof Buffer nio) {
            return nio.capacity();
        }
        if (!buffer.getClass().isArray()) {
            throw notABuffer(buffer);
        }
        return Array.getLength(buffer);
    }

    static int elementBytes(Object buffer) {
        return switch (buffer) {
            case byte[] _, boolean[] _, ByteBuffer _, mpjbuf.Buffer _ -> Byte.BYTES;
            case char[] _, short[] _, CharBuffer _, ShortBuffer _ -> Short.BYTES;
            case int[] _, float[] _, IntBuffer _, FloatBuffer _ -> Integer.BYTES;
            case long[] _, double[] _, LongBuffer _, DoubleBuffer _ -> Long.BYTES;
            case Object[] _ -> Base.OBJECT.bytes;
            default -> throw notABuffer(buffer);
        };
    }

    private static void checkOffset(Object buffer, int offset) {
        if (offset < 0 || offset > length(buffer)) {
            throw new MPIException(MPI.ERR_BUFFER, "offset is " + offset + " but must be from 0 to " + length(buffer));
        }
    }

    private static int slotOf(@Nullable Object buffer, int offset, long count) {
        return ((System.identityHashCode(buffer) + offset + 31 * (int) count) * 0x9E37_79B9)
                >>> (Integer.SIZE - RECENT_BITS);
    }

    private static Buf make(Object buffer, Span span, Type type) {
        if (buffer instanceof Buffer slice && (span.offset() < 0 || span.start() < 0)) {
            Slices.Origin origin = Slices.originOf(slice);
            return make(origin.buffer(), origin.offset() + span.offset(), span, type);
        }
        return make(buffer, span.offset(), span, type);
    }

    private static Buf make(Object buffer, int offset, Span span, Type type) {
        boolean isRaw = span.style() != Span.Style.MPJ && !span.layout().base().fills(buffer);
        Buf whole = isRaw ? bytesOf(buffer) : whole(buffer);
        checkOffset(buffer, offset);
        return whole.as(
                type, (long) offset * elementBytes(buffer) / whole.type().byteSize(), span.count());
    }

    private static Buf bytesOf(Object buffer) {
        return whole(
                switch (buffer) {
                    case char[] array -> CharBuffer.wrap(array);
                    case short[] array -> ShortBuffer.wrap(array);
                    case int[] array -> IntBuffer.wrap(array);
                    case long[] array -> LongBuffer.wrap(array);
                    case float[] array -> FloatBuffer.wrap(array);
                    case double[] array -> DoubleBuffer.wrap(array);
                    default -> buffer;
                });
    }

    private static MPIException notABuffer(Object buffer) {
        return new MPIException(
                MPI.ERR_BUFFER,
                "the buffer is a " + buffer.getClass().getTypeName()
                        + " but must be a primitive array or a NIO buffer, or else an array of MPI.OBJECT");
    }
}
