package jmpi.internal.coll.algorithm;

import java.util.stream.LongStream;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;

/**
 * Any reduction of half precision. Each rank gets one part of every input, and so no partial result travels or is
 * rounded. Cost: 2 (p a + n b) + n c, and p n c for a scan.
 */
public final class AllOperandsReduce implements ScheduledAlgorithm {
    public static final AllOperandsReduce INSTANCE = new AllOperandsReduce();

    private AllOperandsReduce() {}

    @Override
    public void plan(CollectiveCall call, Schedule steps) {
        boolean scatters = call.collective == Collective.REDUCE_SCATTER;
        if (!scatters) {
            call.send.split(call.size);
        }
        long bytes = call.send.bytes(call.rank);
        long[] offsets =
                LongStream.range(0, call.size).map(member -> member * bytes).toArray();
        Memory operands = steps.scratch(call.size * bytes);
        for (int distance = 1; distance < call.size; distance++) {
            if (bytes > 0) {
                steps.receive(call.below(distance), operands, offsets[call.below(distance)], bytes);
            }
            if (call.send.bytes(call.above(distance)) > 0) {
                steps.send(call.above(distance), call.send, call.above(distance));
            }
        }
        steps.copy(call.send.memory(), call.send.offset(call.rank), operands, offsets[call.rank], bytes);
        steps.await();
        if (scatters) {
            steps.reduceHalves(operands, offsets, call.size, call.recv.memory(), call.recv.start(), bytes);
        } else {
            collect(call, steps);
            distribute(call, steps, operands, offsets, bytes);
        }
    }

    private static void collect(CollectiveCall call, Schedule steps) {
        for (int distance = 1; distance < call.size && operandsFor(call, call.rank) > 0; distance++) {
            int member = call.below(distance);
            if (call.send.bytes(member) > 0) {
                steps.receive(member, call.recv.memory(), resultOffset(call, member), call.send.bytes(member));
            }
        }
    }

    /**
     * Reduces this rank's part for each receiver and sends it, highest rank first. Each result overwrites its last
     * operand, which the scan results of lower ranks do not need.
     */
    private static void distribute(CollectiveCall call, Schedule steps, Memory operands, long[] offsets, long bytes) {
        int reduced = 0;
        for (int member = call.size - 1; member >= 0 && bytes > 0; member--) {
            int count = operandsFor(call, member);
            if (count == 0) {
                continue;
            }
            if (count != reduced) {
                steps.reduceHalves(operands, offsets, count, operands, offsets[count - 1], bytes);
                reduced = count;
            }
            if (member == call.rank) {
                steps.copy(operands, offsets[count - 1], call.recv.memory(), resultOffset(call, member), bytes);
            } else {
                steps.send(member, operands, offsets[count - 1], bytes);
            }
        }
    }

    /** Returns how many ranks' inputs a rank's result combines. */
    private static int operandsFor(CollectiveCall call, int member) {
        return switch (call.collective) {
            case SCAN -> member + 1;
            case EXSCAN -> member;
            default -> call.root == CollectiveCall.NO_ROOT || call.root == member ? call.size : 0;
        };
    }

    private static long resultOffset(CollectiveCall call, int part) {
        return call.recv.start() + call.send.offset(part) - call.send.start();
    }
}
