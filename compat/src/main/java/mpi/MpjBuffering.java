package mpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import jmpi.Buf;
import jmpi.Communicator;
import jmpi.MpiException;
import jmpi.Type;

/** What MPJ Express does for its programs, which come to rely on it. It applies under {@code jmpirun --mpj}. */
final class MpjBuffering {
    /** The length up to which a send does not wait for its receive, or -1 without {@code --mpj}. */
    private static final long MAX_BUFFERED_BYTES =
            Long.parseLong(System.getenv().getOrDefault("JMPIRUN_MPJ", "-1"));

    private static final List<Type> PRIMITIVES =
            List.of(Type.BOOLEAN, Type.CHAR, Type.SHORT, Type.INT, Type.LONG, Type.FLOAT, Type.DOUBLE);

    private MpjBuffering() {}

    static void send(Communicator comm, Buf buffer, int dest, int tag) {
        if (MAX_BUFFERED_BYTES < 0 || buffer.byteSize() > MAX_BUFFERED_BYTES || !tryBuffered(comm, buffer, dest, tag)) {
            comm.send(buffer, dest, tag);
        }
    }

    /** The program may change the buffer at once. */
    static jmpi.Request isend(Communicator comm, Buf buffer, int dest, int tag) {
        if (MAX_BUFFERED_BYTES >= 0 && tryBuffered(comm, buffer, dest, tag)) {
            return comm.isend(buffer, Communicator.NULL_RANK, tag);
        }
        return comm.isend(detached(buffer), dest, tag);
    }

    /** Returns a copy, if the program may change the buffer while it is being sent. */
    static Buf detached(Buf buffer) {
        if (MAX_BUFFERED_BYTES < 0) {
            return buffer;
        }
        long bytes = buffer.byteSize();
        MemorySegment room = MemorySegment.ofArray(new long[(int) Math.ceilDiv(bytes, Long.BYTES)])
                .asSlice(0, bytes);
        Buf packed = Buf.of(room, Type.BYTE);
        var _ = buffer.pack(packed, 0);
        // So that a receive of another type is still an error.
        return PRIMITIVES.contains(buffer.type()) ? Buf.of(room, buffer.type()) : packed;
    }

    private static boolean tryBuffered(Communicator comm, Buf buffer, int dest, int tag) {
        try {
            comm.bsend(buffer, dest, tag);
            return true;
        } catch (MpiException e) {
            if (e.reason() != MpiException.Reason.NO_MEMORY) {
                throw e;
            }
            return false;
        }
    }
}
