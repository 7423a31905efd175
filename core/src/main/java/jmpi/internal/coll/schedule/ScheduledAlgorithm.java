package jmpi.internal.coll.schedule;

import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.CollectiveCall;

/** Works by messages, over any transport, and serves blocking and nonblocking calls alike. */
public interface ScheduledAlgorithm extends Algorithm {
    /** Lists this rank's steps; nothing moves yet. */
    void plan(CollectiveCall call, Schedule steps);
}
