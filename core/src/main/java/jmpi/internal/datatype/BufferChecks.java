package jmpi.internal.datatype;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.internal.memory.SharedHeap;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a rank can use a buffer for as long as a call may take.
 *
 * @param refusesConfined whether threads other than the caller may have to move its data
 */
public record BufferChecks(SharedHeap heap, boolean refusesConfined) {
    public BufferDescriptor readable(@Nullable BufferDescriptor buffer, String name) {
        requireNonNull(buffer, name).checkReadable(name);
        checkShareable(buffer, name);
        return buffer;
    }

    public BufferDescriptor writable(@Nullable BufferDescriptor buffer, String name) {
        requireNonNull(buffer, name).checkWritable(name);
        checkShareable(buffer, name);
        return buffer;
    }

    private void checkShareable(BufferDescriptor buffer, String name) {
        if (buffer.memory.isForeignTo(heap)) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " was allocated by another rank's Mpi, or an earlier one; each must allocate its own");
        }
        if (refusesConfined && buffer.memory.isConfined()) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " is confined to this thread, but above ThreadLevel.FUNNELED, or with a progress thread, any"
                            + " thread may have to move its data; use Mpi.allocate or Arena.ofShared");
        }
    }
}
