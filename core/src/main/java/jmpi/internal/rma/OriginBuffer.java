package jmpi.internal.rma;

import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Memory;

/** The origin's side of an access: data from {@code offset} on. */
public record OriginBuffer(Memory memory, long offset) {
    /** Stands for a side that the access does not have. */
    public static final OriginBuffer NONE = new OriginBuffer(ContiguousMemory.ADDRESSES, 0);
}
