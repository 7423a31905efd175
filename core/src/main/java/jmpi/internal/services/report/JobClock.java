package jmpi.internal.services.report;

import static java.util.Objects.requireNonNull;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.fault.CommunicatorFaults;

/**
 * A clock that all ranks of a job read alike.
 *
 * @param originNs this rank's {@link System#nanoTime} at which it shows 0
 * @param runId a random number on which the ranks agree
 */
record JobClock(long originNs, long runId) {
    private static final int ROUND_TRIPS = 20;

    /** The words that each rank gives the others. */
    private static final int OFFSET = 0;

    private static final int TIME = 1;
    private static final int RANDOM = 2;
    private static final int WORDS = 3;

    /** Collective. The ranks of a host share a clock, so only its first rank compares that with rank 0's. */
    static JobClock agree(CommImpl world) {
        ProcessTable processes = world.runtime.transports.processes();
        Map<Integer, Integer> leaders = new LinkedHashMap<>();
        for (int rank = 0; rank < world.size(); rank++) {
            leaders.putIfAbsent(processes.hostOf(rank), rank);
        }
        long offsetNs = 0;
        try {
            for (int leader : leaders.values()) {
                if (leader != 0 && (world.rank() == 0 || world.rank() == leader)) {
                    offsetNs = compare(world.internal(), leader);
                }
            }
            long[] all = world.collectives.allGather(
                    offsetNs, System.nanoTime(), ThreadLocalRandom.current().nextLong());
            int ownLeader = requireNonNull(leaders.get(processes.hostOf(world.rank())));
            return new JobClock(all[TIME] + all[WORDS * ownLeader + OFFSET], all[RANDOM]);
        } catch (MpiException e) {
            rethrowUnlessFault(e);
            return new JobClock(System.nanoTime(), processes.jobId());
        }
    }

    /** Returns how far the leader's clock is ahead of rank 0's, assuming that the quickest round trip is symmetric. */
    private static long compare(CommImpl comm, int leader) {
        long[] time = new long[1];
        long quickestNs = Long.MAX_VALUE;
        long offsetNs = 0;
        try {
            for (int trip = 0; trip < ROUND_TRIPS; trip++) {
                if (comm.rank() == 0) {
                    receive(comm, time, leader);
                    time[0] = System.nanoTime();
                    send(comm, time, leader);
                    continue;
                }
                long startNs = System.nanoTime();
                send(comm, time, 0);
                receive(comm, time, 0);
                long tripNs = System.nanoTime() - startNs;
                offsetNs = tripNs < quickestNs ? startNs + tripNs / 2 - time[0] : offsetNs;
                quickestNs = Math.min(quickestNs, tripNs);
            }
        } catch (MpiException e) {
            rethrowUnlessFault(e);
        }
        return offsetNs;
    }

    private static void send(CommImpl comm, long[] time, int dest) {
        comm.guard.run(() -> comm.pointToPoint.send(BufferDescriptor.of(time), dest, 0));
    }

    private static void receive(CommImpl comm, long[] time, int source) {
        comm.guard.run(() -> comm.pointToPoint.recv(BufferDescriptor.of(time), source, 0));
    }

    /** Ignores a death or a revocation, which the program's own calls will report. */
    private static void rethrowUnlessFault(MpiException failure) {
        if (!CommunicatorFaults.isFault(failure)) {
            throw failure;
        }
    }
}
