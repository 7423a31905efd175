package jmpi.internal.base.memory;

/** The addresses that a {@link SharedHeap} hands out. Free memory reads as zeros, and stays readable. */
sealed interface HeapSpace permits MappedSpace, ChunkedSpace {
    /** Returns how much a block of this length really takes. */
    long footprint(long bytes);

    /** Returns the address of a block, or {@link FreeRanges#NONE}. */
    long take(long bytes);

    void give(long address, long bytes);

    boolean contains(long address);
}
