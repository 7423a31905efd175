package jmpi.internal.services.records;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Buffers the numbers and texts of one encoding. */
final class Output {
    private static final int BUFFER_BYTES = 4096;
    private static final int MAX_NUMBER_BYTES = 10;

    int depth;
    private final OutputStream stream;
    private final ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).order(ByteOrder.LITTLE_ENDIAN);

    Output(OutputStream stream) {
        this.stream = stream;
    }

    /** Seven bits a byte, so that small numbers are short. */
    void unsigned(long value) throws IOException {
        ByteBuffer out = room(MAX_NUMBER_BYTES);
        long rest = value;
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        out.put((byte) rest);
    }

    void signed(long value) throws IOException {
        unsigned((value << 1) ^ (value >> (Long.SIZE - 1)));
    }

    void float32(float value) throws IOException {
        room(Float.BYTES).putFloat(value);
    }

    void float64(double value) throws IOException {
        room(Double.BYTES).putDouble(value);
    }

    /** By chars, since UTF-8 would lose a lone surrogate. */
    void text(String text) throws IOException {
        unsigned(text.length());
        for (int i = 0; i < text.length(); i++) {
            unsigned(text.charAt(i));
        }
    }

    /** Returns the buffer, with room for at least so many bytes. */
    ByteBuffer room(int bytes) throws IOException {
        if (buffer.remaining() < bytes) {
            flush();
        }
        return buffer;
    }

    void flush() throws IOException {
        stream.write(buffer.array(), 0, buffer.position());
        buffer.clear();
    }
}
