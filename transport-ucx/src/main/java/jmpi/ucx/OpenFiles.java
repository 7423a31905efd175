package jmpi.ucx;

import jmpi.MpiException;
import jmpi.ffi.ThisProcess;

/** UCX ends the process, or fails without a cause, when it runs out of descriptors. So they are asked for first. */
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
     * UCX can abort when two ranks connect to each other and one cannot accept. A small job is spared that by a refusal
     * at its start; a large one may never talk to more peers than fit.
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
