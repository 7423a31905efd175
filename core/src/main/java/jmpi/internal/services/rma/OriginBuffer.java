package jmpi.internal.services.rma;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;

/** The origin's side of an access: data from {@code offset} on. */
public record OriginBuffer(Memory memory, long offset) {
    /** Stands for a side that the access does not have. */
    public static final OriginBuffer NONE = new OriginBuffer(ContiguousMemory.ADDRESSES, 0);
}
