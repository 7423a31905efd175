package jmpi.internal.startup.setup;

import java.io.IOException;
import java.math.BigInteger;
import java.util.List;
import jmpi.ffi.ProcessStatus;
import jmpi.internal.transport.spi.Bootstrap;

/** Whether this rank has a core to itself, and so may spin. Bound ranks see few cores, yet need not share them. */
final class Oversubscription {
    private static final String KEY = "cpus";

    private Oversubscription() {}

    /** Publishes this rank's CPU mask. A barrier must follow before {@link #areEnough} reads the masks. */
    static void publish(Bootstrap job) throws IOException {
        job.publish(KEY, ProcessStatus.cpuMask().toString(Character.MAX_RADIX));
    }

    static boolean areEnough(Bootstrap job, List<Integer> ranksOnMachine) throws IOException {
        int cores = Runtime.getRuntime().availableProcessors();
        if (ranksOnMachine.size() <= cores) {
            return true;
        }
        BigInteger own = ProcessStatus.cpuMask();
        int rivals = 0;
        for (int rank : ranksOnMachine) {
            if (own.and(new BigInteger(job.lookUp(rank, KEY), Character.MAX_RADIX))
                                    .signum()
                            != 0
                    && ++rivals > cores) {
                return false;
            }
        }
        return true;
    }
}
