package mpi;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import jmpi.Codec;
import org.jspecify.annotations.Nullable;

/**
 * Objects as bytes: one serialised array, and padding.
 *
 * <p>A probe sees only a message's length, but programs ask it how many objects to make room for. So the padding makes
 * the length tell: its lowest five bits say how many bits the count has, and the next are those below the count's
 * highest. That costs under 32 bytes an object.
 */
final class ObjectFormat {
    private static final int WIDTH_BITS = 5;
    private static final int MAX_OBJECTS = (1 << 25) - 1;
    private static final Codec<Object[]> CODEC = Codec.serialization(Object[].class);

    /** Stands in for objects that were left unread, since they do not fit the receiver's array. */
    record Misfit(String why) {}

    /** It leaves the error to {@link ObjectSlots#write}, so that a collective first runs to its end. */
    private record Checking(Codec<? extends Object[]> typed) implements Codec<Object[]> {
        @Override
        public void encode(Object[] objects, OutputStream out) throws IOException {
            CODEC.encode(objects, out);
        }

        @Override
        public Object[] decode(InputStream in) throws IOException {
            try {
                return typed.decode(in);
            } catch (IOException e) {
                if (e.getCause() instanceof ClassCastException mismatch) {
                    return new Object[] {new Misfit(String.valueOf(mismatch.getMessage()))};
                }
                throw e;
            }
        }
    }

    private ObjectFormat() {}

    /** Returns a codec that reads only objects that the span's array can hold. */
    static Codec<Object[]> codecFor(Span room) {
        return room.buffer() instanceof Object[] array && array.getClass() != Object[].class
                ? new Checking(Codec.serialization(array.getClass()))
                : CODEC;
    }

    @SuppressWarnings("NullAway")
    static byte[] encode(@Nullable Object[] objects) {
        if (objects.length > MAX_OBJECTS) {
            throw new MPIException(MPI.ERR_COUNT, "a message holds at most " + MAX_OBJECTS + " objects");
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        try {
            CODEC.encode(objects, out);
        } catch (IOException e) {
            throw new MPIException(MPI.ERR_CONVERSION, "cannot serialise the objects: " + e, e);
        }
        int width = Integer.SIZE - Integer.numberOfLeadingZeros(objects.length);
        int ending = ((objects.length - Integer.highestOneBit(objects.length)) << WIDTH_BITS) | width;
        out.writeBytes(new byte[Math.floorMod(ending - out.size(), 1 << (WIDTH_BITS + Math.max(0, width - 1)))]);
        return out.toByteArray();
    }

    static Object[] decode(byte[] bytes) {
        return decode(bytes, CODEC);
    }

    static Object[] decode(byte[] bytes, Codec<Object[]> codec) {
        try {
            return codec.decode(new ByteArrayInputStream(bytes));
        } catch (IOException e) {
            throw new MPIException(MPI.ERR_CONVERSION, "cannot deserialise the objects: " + e, e);
        }
    }

    /** Returns the number of objects in a message of this length. */
    static long countIn(long bytes) {
        long highest = (1L << (bytes & ((1 << WIDTH_BITS) - 1))) >> 1;
        return highest == 0 ? 0 : highest | ((bytes >> WIDTH_BITS) & (highest - 1));
    }
}
