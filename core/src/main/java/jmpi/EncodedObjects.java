package jmpi;

import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.internal.memory.ChunkedMemory;

/** Objects as bytes, one block for each, and the way between the two. */
record EncodedObjects<T>(Communicator comm, Codec<T> codec, ChunkedMemory memory, Blocks blocks) {
    static <T> EncodedObjects<T> encode(Communicator comm, Codec<T> codec, List<T> values) {
        ChunkedMemory memory = new ChunkedMemory();
        long[] lengths = new long[values.size()];
        int index = 0;
        for (T value : values) {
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
        return new EncodedObjects<>(comm, codec, memory, Blocks.of(lengths));
    }

    /** Makes room for what a collective brings. The other ranks have begun, so a failure is the communicator's too. */
    static <T> EncodedObjects<T> expect(Communicator comm, Codec<T> codec, long... lengths) {
        EncodedObjects<T> room = new EncodedObjects<>(comm, codec, new ChunkedMemory(), Blocks.of(lengths));
        if (!room.memory.reserve(room.blocks.total())) {
            comm.session.collectives.fail(comm.team);
            checkRoom(comm, room.memory);
        }
        return room;
    }

    Buf bytes() {
        return new Buf(memory, 0, memory.length(), Type.BYTE);
    }

    T decode(int block) {
        try {
            checkRoom(comm, memory);
            return codec.decode(memory.reader(blocks.offset(block), blocks.count(block)));
        } catch (IOException | VirtualMachineError e) {
            throw failure(comm, "cannot decode an object of " + blocks.count(block) + " bytes", e);
        }
    }

    List<T> decodeAll() {
        try {
            return IntStream.range(0, blocks.size()).mapToObj(this::decode).toList();
        } catch (VirtualMachineError e) {
            throw failure(comm, "cannot decode " + blocks.size() + " objects", e);
        }
    }

    private static void checkRoom(Communicator comm, ChunkedMemory memory) {
        if (memory.isExhausted()) {
            throw comm.gate.failed(new MpiException(
                    MpiException.Reason.NO_MEMORY,
                    "the Java heap has no room for " + memory.length() + " bytes of encoded objects; raise -Xmx"));
        }
    }

    /**
     * An error becomes an exception here, since an error that a call throws tells the program that nothing was done.
     */
    static MpiException failure(Communicator comm, String what, Throwable cause) {
        return comm.gate.failed(new MpiException(
                cause instanceof OutOfMemoryError ? MpiException.Reason.NO_MEMORY : MpiException.Reason.CODEC,
                what + ": " + cause,
                cause));
    }
}
