package jmpi.internal.services.objects;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.ChunkedMemory;
import jmpi.internal.comm.CommImpl;

/** Encoded objects, one block of bytes for each, with the methods that encode and decode them. */
record EncodedObjects<T>(CommImpl comm, ObjectCodec<T> codec, ChunkedMemory memory, BlockLayout blocks) {
    static <T> EncodedObjects<T> encode(CommImpl comm, ObjectCodec<T> codec, List<T> values) {
        ChunkedMemory memory = new ChunkedMemory();
        long[] lengths = new long[values.size()];
        int index = 0;
        for (T value : values) {
            if (value == null) {
                throw comm.guard.failed(new MpiException(
                        MpiException.Reason.CODEC,
                        "cannot send null as an object; send an Optional, or a record that holds the null"));
            }
            long start = memory.length();
            try {
                codec.encode(value, memory.appender());
            } catch (IOException e) {
                checkRoom(comm, memory);
                throw failure(comm, "cannot encode a " + value.getClass().getName(), e);
            }
            checkRoom(comm, memory);
            lengths[index++] = memory.length() - start;
        }
        return new EncodedObjects<>(comm, codec, memory, BlockLayout.of(lengths));
    }

    /** Allocates a collective's receive buffer. A failure also fails the communicator, since other ranks have begun. */
    static <T> EncodedObjects<T> expect(CommImpl comm, ObjectCodec<T> codec, long... lengths) {
        EncodedObjects<T> room = new EncodedObjects<>(comm, codec, new ChunkedMemory(), BlockLayout.of(lengths));
        if (!room.memory.reserve(room.blocks.total())) {
            comm.runtime.collectives.fail(comm.collectives.team);
            checkRoom(comm, room.memory);
        }
        return room;
    }

    BufferDescriptor bytes() {
        return new BufferDescriptor(memory, 0, memory.length(), Datatype.BYTE);
    }

    T decode(int block) {
        try {
            checkRoom(comm, memory);
            return codec.decode(memory.reader(blocks.offset(block), blocks.count(block)));
        } catch (IOException | VirtualMachineError e) {
            throw decodingFailure(comm, blocks.count(block), e);
        }
    }

    List<T> decodeAll() {
        try {
            return IntStream.range(0, blocks.counts.length)
                    .mapToObj(this::decode)
                    .toList();
        } catch (VirtualMachineError e) {
            throw failure(comm, "cannot decode " + blocks.counts.length + " objects", e);
        }
    }

    static MpiException decodingFailure(CommImpl comm, long bytes, Throwable cause) {
        return failure(comm, "cannot decode an object of " + bytes + " bytes", cause);
    }

    private static void checkRoom(CommImpl comm, ChunkedMemory memory) {
        if (memory.isExhausted()) {
            throw comm.guard.failed(new MpiException(
                    MpiException.Reason.NO_MEMORY,
                    "the Java heap has no room for " + memory.length() + " bytes of encoded objects; raise -Xmx"));
        }
    }

    /**
     * Wraps even an {@link Error} in an exception, since an error from a call would mean that the call had no effect.
     */
    static MpiException failure(CommImpl comm, String what, Throwable cause) {
        return comm.guard.failed(new MpiException(
                cause instanceof OutOfMemoryError ? MpiException.Reason.NO_MEMORY : MpiException.Reason.CODEC,
                what + ": " + cause,
                cause));
    }
}
