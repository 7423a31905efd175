package jmpi.internal.base.errors;

import jmpi.MpiException;
import org.jspecify.annotations.Nullable;

/** The checks of single arguments that many calls share. */
public final class ArgumentChecks {
    private ArgumentChecks() {}

    public static MpiException outOfRange(MpiException.Reason reason, String argument, long value, long min, long max) {
        return new MpiException(reason, argument + " is " + value + " but must be from " + min + " to " + max);
    }

    public static int checkRank(String argument, int rank, int ranks) {
        if (rank < 0 || rank >= ranks) {
            throw outOfRange(MpiException.Reason.RANK, argument, rank, 0, ranks - 1L);
        }
        return rank;
    }

    public static int checkTag(String argument, int tag) {
        if (tag < 0) {
            throw outOfRange(MpiException.Reason.TAG, argument, tag, 0, Integer.MAX_VALUE);
        }
        return tag;
    }

    public static MpiException badRank(String argument, int rank, int ranks, String others) {
        return new MpiException(
                MpiException.Reason.RANK,
                argument + " is " + rank + " but must be from 0 to " + (ranks - 1) + ", " + others);
    }

    public static <T> T atRoot(@Nullable T argument, String name) {
        if (argument == null) {
            throw new MpiException(MpiException.Reason.BUFFER, name + " is null, but the root needs it");
        }
        return argument;
    }

    public static MpiException badTopology(String why) {
        return new MpiException(MpiException.Reason.TOPOLOGY, why);
    }
}
