package jmpi.internal.services.rma;

import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;

/**
 * Memory that a rank exposes.
 *
 * @param element what it holds, or bytes for anything
 */
public record Region(Memory memory, long offset, long bytes, Element element) {
    /** Tells whether a run lies inside, and is whole elements. */
    boolean holds(long start, long length) {
        return start >= 0 && length <= bytes - start && ((start | length) & (element.storage().bytes - 1)) == 0;
    }
}
