package jmpi.nativempi;

import static java.lang.foreign.ValueLayout.JAVA_INT;

import java.lang.foreign.MemorySegment;
import jmpi.Comm;
import jmpi.Type;
import jmpi.nativempi.library.Constant;
import jmpi.nativempi.library.MpiLibrary;

/**
 * Describes a message of the C MPI that was received or probed. A send's and a collective's status is empty.
 *
 * @param source the sender's rank
 * @param tag the message's tag
 * @param byteSize the length of the message's data
 */
public record NativeStatus(int source, int tag, long byteSize) {
    static final NativeStatus EMPTY = new NativeStatus(Comm.ANY_SOURCE, Comm.ANY_TAG, 0);

    /** {@code MPI_Get_count}: returns the length in items, or {@link Comm#UNDEFINED} if it ends inside one. */
    public long count(Type type) {
        long itemBytes = Staging.dataBytesOf(type);
        return itemBytes == 0 ? 0 : byteSize % itemBytes == 0 ? byteSize / itemBytes : Comm.UNDEFINED;
    }

    /** Reads an {@code MPI_Status}. */
    static NativeStatus of(MpiLibrary library, MemorySegment status) {
        int source = status.get(JAVA_INT, library.abi.sourceOffset);
        if (source == library.valueOf(Constant.PROC_NULL)) {
            return new NativeStatus(Comm.NULL_RANK, Comm.ANY_TAG, 0);
        }
        long bytes = library.get("MPI_Get_elements_x", status.address(), library.valueOf(Constant.BYTE));
        return new NativeStatus(source, status.get(JAVA_INT, library.abi.tagOffset), bytes);
    }
}
