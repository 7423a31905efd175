package jmpi.internal.engine.progress;

import java.io.Serializable;
import java.util.List;
import jmpi.internal.base.process.Ranks;

/**
 * A wait in which nothing is moving, as the user would put it.
 *
 * @param peer a world rank, {@link Ranks#ANY} or {@link #OTHER_JOB}
 * @param action what it waits to do with the peer; empty inside a collective
 * @param tag empty inside a collective
 * @param nearMisses unmatched messages that differ from the awaited one in only one respect
 * @param blockedNs for how long nothing has moved, or 0 if the wait has a time limit
 */
public record BlockedWait(
        int peer, String action, String tag, String communicator, List<String> nearMisses, long blockedNs)
        implements Serializable {
    public static final int OTHER_JOB = -3;
}
