package jmpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.UserAllocator;
import jmpi.internal.startup.runtime.RankRuntime;

/**
 * Memory from {@link Mpi#allocate}, which every rank on the host can reach, so that a large message is copied once.
 *
 * <p>It is freed by {@link #close}, or else by the garbage collector once no view of it is left. Its segment and NIO
 * views are in native byte order, may be used by any thread, and are as fast to send as the buffer itself.
 */
public final class SharedBuf extends Buf implements AutoCloseable {
    private final RankRuntime runtime;
    private final UserAllocator.Lease lease;

    private SharedBuf(RankRuntime runtime, UserAllocator.Lease lease, Type type, long count) {
        super(Buf.of(lease.segment(), Type.BYTE).as(type, 0, count).descriptor());
        this.runtime = runtime;
        this.lease = lease;
    }

    static SharedBuf allocate(RankRuntime runtime, Type type, long count) {
        return new SharedBuf(runtime, runtime.allocator.allocate(type.datatype.roomFor(count)), type, count);
    }

    /** Returns the memory as a segment. */
    public MemorySegment segment() {
        return lease.segment();
    }

    /** Returns a new view of the memory's bytes. NIO views are limited to 2 GiB; {@link #segment} is not. */
    public ByteBuffer asByteBuffer() {
        return segment().asByteBuffer().order(ByteOrder.nativeOrder());
    }

    /** Returns a new view of a buffer of {@link Type#CHAR}. */
    public CharBuffer asCharBuffer() {
        return bytesOf(Element.CHAR).asCharBuffer();
    }

    /** Returns a new view of a buffer of {@link Type#SHORT}. */
    public ShortBuffer asShortBuffer() {
        return bytesOf(Element.SHORT).asShortBuffer();
    }

    /** Returns a new view of a buffer of {@link Type#INT}. */
    public IntBuffer asIntBuffer() {
        return bytesOf(Element.INT).asIntBuffer();
    }

    /** Returns a new view of a buffer of {@link Type#LONG}. */
    public LongBuffer asLongBuffer() {
        return bytesOf(Element.LONG).asLongBuffer();
    }

    /** Returns a new view of a buffer of {@link Type#FLOAT}. */
    public FloatBuffer asFloatBuffer() {
        return bytesOf(Element.FLOAT).asFloatBuffer();
    }

    /** Returns a new view of a buffer of {@link Type#DOUBLE}. */
    public DoubleBuffer asDoubleBuffer() {
        return bytesOf(Element.DOUBLE).asDoubleBuffer();
    }

    /**
     * {@code MPI_Free_mem}: invalidates every view, and frees the memory once no unfinished request uses it. Closing
     * again does nothing.
     */
    @Override
    public void close() {
        lease.close();
        runtime.reclaim();
    }

    private ByteBuffer bytesOf(Element wanted) {
        if (descriptor().element.storage() != wanted && descriptor().element != Element.BYTE) {
            throw new MpiException(
                    MpiException.Reason.TYPE, "the buffer is " + this + ", so it has no view as " + wanted);
        }
        return asByteBuffer();
    }
}
