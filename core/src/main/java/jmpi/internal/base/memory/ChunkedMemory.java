package jmpi.internal.base.memory;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** Growable memory on the Java heap, of any length. It is a list of chunks, so full chunks are never copied. */
public final class ChunkedMemory extends Memory {
    /** Short enough for any collector to treat as an ordinary object. */
    private static final int CHUNK_BYTES = 256 << 10;

    private static final int FIRST_BYTES = 128;

    /** Only the first can be shorter than the others. */
    private final List<byte[]> chunks = new ArrayList<>(1);

    private long length;
    private boolean isExhausted;

    public ChunkedMemory() {
        super(new Object(), 0, null);
    }

    /** Returns the end of what has been written or reserved. */
    public long length() {
        return length;
    }

    /** Tells whether growing ran out of Java heap. This memory is then empty, and drops all writes. */
    public boolean isExhausted() {
        return isExhausted;
    }

    /** Makes it at least this long, and tells whether that worked. */
    public boolean reserve(long bytes) {
        length = Math.max(length, bytes);
        try {
            while (!isExhausted && capacity() < bytes) {
                grow(bytes);
            }
        } catch (OutOfMemoryError e) {
            chunks.clear();
            isExhausted = true;
        }
        return !isExhausted;
    }

    /** Returns a stream that appends, and that throws once the memory is exhausted. */
    public OutputStream appender() {
        return new OutputStream() {
            @Override
            public void write(int value) throws IOException {
                long at = extend(1);
                chunkAt(at)[(int) (at % CHUNK_BYTES)] = (byte) value;
            }

            @Override
            public void write(byte[] from, int offset, int bytes) throws IOException {
                Objects.checkFromIndexSize(offset, bytes, from.length);
                forEachRun(
                        extend(bytes),
                        bytes,
                        (chunk, at, done, run) -> System.arraycopy(from, offset + (int) done, chunk, at, run));
            }
        };
    }

    /** Returns a stream of a range. */
    public InputStream reader(long start, long bytes) {
        return new InputStream() {
            private long position = start;

            @Override
            public int read() {
                return available() == 0 ? -1 : Byte.toUnsignedInt(chunkAt(position)[(int) (position++ % CHUNK_BYTES)]);
            }

            @Override
            public int read(byte[] to, int offset, int most) {
                Objects.checkFromIndexSize(offset, most, to.length);
                int count = Math.min(most, available());
                forEachRun(
                        position,
                        count,
                        (chunk, at, done, run) -> System.arraycopy(chunk, at, to, offset + (int) done, run));
                position += count;
                return count == 0 && most > 0 ? -1 : count;
            }

            @Override
            public int available() {
                return (int) Math.min(Integer.MAX_VALUE, start + bytes - position);
            }
        };
    }

    @Override
    void read(long offset, Memory to, long toOffset, long bytes) {
        forEachRun(offset, bytes, (chunk, at, done, run) -> to.write(toOffset + done, flat(chunk), at, run));
    }

    @Override
    void write(long offset, ContiguousMemory from, long fromOffset, long bytes) {
        if (reserve(offset + bytes)) {
            forEachRun(offset, bytes, (chunk, at, done, run) -> from.copyTo(fromOffset + done, flat(chunk), at, run));
        }
    }

    private interface RunVisitor {
        void visit(byte[] chunk, int at, long done, int run);
    }

    private void forEachRun(long offset, long bytes, RunVisitor visitor) {
        for (long done = 0; done < bytes; ) {
            int at = (int) ((offset + done) % CHUNK_BYTES);
            int run = (int) Math.min(bytes - done, CHUNK_BYTES - at);
            visitor.visit(chunkAt(offset + done), at, done, run);
            done += run;
        }
    }

    /** Returns where the new bytes start. */
    private long extend(int bytes) throws IOException {
        if (!reserve(length + bytes)) {
            throw new IOException("the Java heap is full");
        }
        return length - bytes;
    }

    private long capacity() {
        return chunks.size() == 1 ? chunks.getFirst().length : (long) chunks.size() * CHUNK_BYTES;
    }

    private void grow(long wanted) {
        if (chunks.isEmpty()) {
            chunks.add(new byte[Math.clamp(wanted, FIRST_BYTES, CHUNK_BYTES)]);
        } else if (capacity() < CHUNK_BYTES) {
            chunks.set(0, Arrays.copyOf(chunks.getFirst(), (int)
                    Math.min(CHUNK_BYTES, Math.max(wanted, 2 * capacity()))));
        } else {
            chunks.add(new byte[CHUNK_BYTES]);
        }
    }

    private byte[] chunkAt(long offset) {
        return chunks.get((int) (offset / CHUNK_BYTES));
    }

    private static ContiguousMemory flat(byte[] chunk) {
        return ContiguousMemory.of(chunk);
    }
}
