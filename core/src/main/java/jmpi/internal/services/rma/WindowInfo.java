package jmpi.internal.services.rma;

import java.nio.LongBuffer;
import jmpi.internal.base.memory.Element;
import jmpi.internal.transport.spi.HostMemory;

/**
 * What a rank tells the others about its part of a window.
 *
 * @param element what the memory holds, or bytes for anything
 * @param hasGaps whether it was allocated as items that are not one run
 * @param heapOwner the window's rank in whose shared heap the memory lies, if it does
 * @param location where it lies there, or {@link HostMemory#NOT_SHARED}
 * @param lock where the rank's {@link WindowLock} lies in its own heap
 */
public record WindowInfo(
        long bytes, long unitBytes, Element element, boolean hasGaps, int heapOwner, long location, long lock) {
    public static final int WORDS = 7;

    public static WindowInfo read(LongBuffer words) {
        return new WindowInfo(
                words.get(),
                words.get(),
                Element.ofOrdinal((int) words.get()),
                words.get() != 0,
                (int) words.get(),
                words.get(),
                words.get());
    }

    public long[] words() {
        return new long[] {bytes, unitBytes, element.ordinal(), hasGaps ? 1 : 0, heapOwner, location, lock};
    }
}
