package jmpi.internal.coll.select;

import jmpi.internal.coll.Collective;

/** A tuned algorithm, for calls of up to {@code maxBytes} among exactly this many ranks on this many hosts. */
public record TunedChoice(Collective collective, int ranks, int hosts, long maxBytes, String algorithm) {
    public static final long ANY_BYTES = Long.MAX_VALUE;

    /** Tells whether both are for the same collective on the same shape of job. */
    public boolean isRivalOf(TunedChoice other) {
        return collective == other.collective && ranks == other.ranks && hosts == other.hosts;
    }
}
