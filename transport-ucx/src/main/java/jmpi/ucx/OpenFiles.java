package jmpi.ucx;

import jmpi.MpiException;
import jmpi.ffi.ThisProcess;

/** Checks for free descriptors in advance, since UCX aborts or fails without a reason when it runs out of them. */
final class OpenFiles {
    /** A connection takes a socket on each rail, and as many again while both ends connect at once. */
    static final int PER_CONNECTION = 2 * RdmaPlan.RAILS;

    /** What the JVM, jmpi and UCX hold beside connections, roughly. */
    private static final int BESIDE_CONNECTIONS = 64;

    private static final int ASSURED_PEERS = 64;

    private OpenFiles() {}

    static void require(int descriptors) {
        if (!ThisProcess.canOpen(descriptors)) {
            throw new MpiException(MpiException.Reason.SYSTEM, "cannot join the job: " + describeShortage());
        }
    }

    /**
     * Returns the descriptors that start-up requires for connections, since UCX can abort if a rank cannot accept one.
     * The count is capped, because a rank of a large job may talk to few of its peers.
     */
    static int forFirstConnections(int peers) {
        return 2 * Math.min(peers, ASSURED_PEERS);
    }

    /** Tells whether sockets from all of this many peers might not fit. */
    static boolean mayRunOut(int peers) {
        return ThisProcess.openFileLimit() < BESIDE_CONNECTIONS + (long) PER_CONNECTION * peers;
    }

    static String describeShortage() {
        return describeShortage(ThisProcess.openFileLimit());
    }

    static String describeShortage(long limit) {
        return "ulimit -n is " + limit
                + ", which leaves UCX too few descriptors; raise it (nofile in /etc/security/limits.conf, or LimitNOFILE for a systemd service)";
    }
}
