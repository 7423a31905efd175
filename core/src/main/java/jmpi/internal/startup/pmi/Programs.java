package jmpi.internal.startup.pmi;

import java.io.IOException;
import jmpi.internal.transport.spi.Bootstrap;

/** Finds how many ranks run each program, under a launcher that tells each rank only its own {@code MPI_APPNUM}. */
public final class Programs {
    private static final String KEY = "appnum";

    private Programs() {}

    /** A barrier must follow. Slurm numbers its one program -1. */
    public static void publish(Bootstrap job, int appNum) throws IOException {
        job.publish(KEY, Integer.toString(Math.max(0, appNum)));
    }

    /** Launchers number the ranks program by program, so a binary search finds where each ends. */
    public static long[] countRanks(Bootstrap job) throws IOException {
        long[] counts = new long[appNumOf(job, job.size() - 1) + 1];
        int first = 0;
        for (int program = 0; program < counts.length - 1; program++) {
            int low = first;
            int high = job.size() - 1;
            while (low < high) {
                int middle = (low + high) >>> 1;
                if (appNumOf(job, middle) > program) {
                    high = middle;
                } else {
                    low = middle + 1;
                }
            }
            counts[program] = (long) low - first;
            first = low;
        }
        counts[counts.length - 1] = (long) job.size() - first;
        return counts;
    }

    private static int appNumOf(Bootstrap job, int rank) throws IOException {
        return Integer.parseInt(job.lookUp(rank, KEY));
    }
}
