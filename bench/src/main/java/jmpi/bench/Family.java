package jmpi.bench;

import jmpi.Type;

/** What benchmarks share: how they are timed, on how many ranks they run, and their buffers' type. */
enum Family {
    /** Two ranks, timed as one loop. */
    PAIR,
    /** A ring of any size, timed as one loop. */
    RING,
    /** Each call is timed alone, and followed by a barrier that is not. */
    MOVEMENT,
    /** As {@link #MOVEMENT}, on floats. */
    REDUCTION,
    /** No data, timed as one loop. */
    SYNCHRONISATION;

    boolean timesEachCall() {
        return this == MOVEMENT || this == REDUCTION;
    }

    Type type() {
        return this == REDUCTION ? Type.FLOAT : Type.BYTE;
    }
}
