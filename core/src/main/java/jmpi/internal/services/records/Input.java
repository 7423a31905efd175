package jmpi.internal.services.records;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** The reverse of {@link Output}, for bytes that may be anything. */
final class Input {
    private static final int BUFFER_BYTES = 4096;

    int depth;
    private final InputStream stream;
    private final ByteBuffer buffer =
            ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN).limit(0);

    Input(InputStream stream) {
        this.stream = stream;
    }

    long unsigned() throws IOException {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            byte next = atLeast(1).get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return value;
            }
        }
        throw new IOException("a number is too long");
    }

    long signed() throws IOException {
        long folded = unsigned();
        return (folded >>> 1) ^ -(folded & 1);
    }

    float float32() throws IOException {
        return atLeast(Float.BYTES).getFloat();
    }

    double float64() throws IOException {
        return atLeast(Double.BYTES).getDouble();
    }

    String text() throws IOException {
        int length = below(Integer.MAX_VALUE);
        if (isAsciiAhead(length)) {
            int start = buffer.position();
            buffer.position(start + length);
            return new String(buffer.array(), start, length, StandardCharsets.ISO_8859_1);
        }
        StringBuilder text = new StringBuilder(initialCapacity(length, 1));
        for (int i = 0; i < length; i++) {
            text.append((char) unsigned());
        }
        return text.toString();
    }

    /** Reads a number that must be below a limit. */
    int below(int limit) throws IOException {
        long value = unsigned();
        if (value < 0 || value >= limit) {
            throw new IOException("the number " + value + " is out of range");
        }
        return (int) value;
    }

    /** Returns for how many of so many items to make room at first. A length alone must not fill the heap. */
    int initialCapacity(int count, int bytesEach) throws IOException {
        return count <= BUFFER_BYTES
                ? count
                : Math.min(count, Math.max(BUFFER_BYTES, stream.available() / bytesEach + BUFFER_BYTES));
    }

    /** Returns the buffer, holding at least so many bytes. */
    ByteBuffer atLeast(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            buffer.compact();
            buffer.limit(buffer.position() + stream.readNBytes(buffer.array(), buffer.position(), buffer.remaining()))
                    .position(0);
            if (buffer.remaining() < bytes) {
                throw new EOFException("the message ends inside an object");
            }
        }
        return buffer;
    }

    private boolean isAsciiAhead(int length) {
        if (length > buffer.remaining()) {
            return false;
        }
        int bits = 0;
        for (int i = 0; i < length; i++) {
            bits |= buffer.get(buffer.position() + i);
        }
        return bits >= 0;
    }
}
