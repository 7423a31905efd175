package jmpi.internal.services.rma;

import jmpi.internal.base.datatype.TypeMap;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * Where in a target's window an access goes.
 *
 * @param start the displacement of the first item's origin, in bytes
 * @param layout null for one run
 * @param count how many items of the layout there are
 * @param bytes the length of the data
 */
public record TargetLayout(long start, @Nullable TypeMap layout, long count, long bytes) {
    /** Takes runs in the order of their data. */
    @FunctionalInterface
    interface Runs {
        void take(long start, long bytes);
    }

    /** Returns the data as a stream from offset 0, given the window's address. */
    Memory in(long address) {
        return layout == null
                ? ContiguousMemory.at(address + start)
                : layout.view(ContiguousMemory.ADDRESSES, address + start, count);
    }

    void forEachRun(Runs runs) {
        if (layout == null) {
            runs.take(start, bytes);
            return;
        }
        layout.shape.repeated(count, layout.extent).walk(start, 0, bytes, (at, runBytes, stride, times) -> {
            for (long i = 0; i < times; i++) {
                runs.take(at + i * stride, runBytes);
            }
        });
    }
}
