package jmpi.internal.base.memory;

import java.io.IOException;
import java.io.UncheckedIOException;
import jmpi.ffi.Descriptor;
import jmpi.ffi.SharedFiles;

/** Makes heaps in shared mappings, the only kind of memory whose pages a heap can give back. */
final class MappedHeap {
    private MappedHeap() {}

    static SharedHeap withLimit(long limitBytes) {
        long capacityBytes = 4 * limitBytes;
        try (Descriptor file = SharedFiles.create("jmpi-test", capacityBytes)) {
            return new SharedHeap(
                    SharedFiles.map("/proc/self/fd/" + file.number(), capacityBytes), capacityBytes, limitBytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
