package jmpi.internal.base.datatype;

import static java.util.Objects.requireNonNull;

import jmpi.MpiException;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a rank can use a buffer for as long as a call may take.
 *
 * @param refusesConfined whether threads other than the caller may have to move a buffer's data
 */
public record BufferChecks(SharedHeap heap, boolean refusesConfined) {
    public BufferDescriptor readable(@Nullable BufferDescriptor buffer, String name) {
        check(requireNonNull(buffer, name).memory, buffer.type, false, name);
        return buffer;
    }

    public BufferDescriptor writable(@Nullable BufferDescriptor buffer, String name) {
        check(requireNonNull(buffer, name).memory, buffer.type, true, name);
        return buffer;
    }

    public void check(Memory memory, Datatype type, boolean writes, String name) {
        if (type.isDerived || !(memory.needsNoChecks || memory.isOpenToAllThreadsOf(heap))) {
            checkEachRule(memory, type, writes, name);
        }
    }

    private void checkEachRule(Memory memory, Datatype type, boolean writes, String name) {
        type.checkNotFreed();
        memory.checkAccess(writes, name);
        if (memory.isForeignTo(heap)) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " was allocated by another rank's Mpi, or an earlier one; each must allocate its own");
        }
        if (refusesConfined && memory.isConfined()) {
            throw new MpiException(
                    MpiException.Reason.BUFFER,
                    name + " is confined to this thread, but above ThreadLevel.FUNNELED, or with a progress thread, any"
                            + " thread may have to move its data; use Mpi.allocate or Arena.ofShared");
        }
    }
}
