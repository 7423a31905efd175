package jmpi.faults;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Request;
import jmpi.ThreadLevel;
import jmpi.Type;
import jmpi.Window;

/**
 * A program in {@code runWithRecovery} whose result needs every rank's work in every step. The simulation calls it, and
 * the tests of real processes run this file by itself.
 */
public final class RecoveringStencil {
    public static final int STEPS = 4;
    public static final String RESTORE = "restore";
    public static final String LAST_STEP = "step " + STEPS;

    /** Enough for the parts to go by rendezvous. */
    private static final int CELLS = 50_000;

    /** @param half a communicator that the step waits on and the loop does not know, or null */
    private record State(int step, long[] cells, Comm half) {}

    private final Consumer<String> onPhase;

    /** Every step and restore uses it, so a message that lands after its step has failed would show. */
    private final long[] scratch = new long[CELLS];

    private RecoveringStencil(Consumer<String> onPhase) {
        this.onPhase = onPhase;
    }

    /** Takes a seed. The first victim dies in some step, every other time the last, and the next ones in a restore. */
    public static void main(String[] args) {
        int seed = Integer.parseInt(args[0]);
        try (Mpi mpi = Mpi.init(seed % 4 == 3 ? ThreadLevel.MULTIPLE : ThreadLevel.FUNNELED)) {
            Random random = new Random(seed * 7919L);
            List<Integer> ranks = new ArrayList<>(
                    IntStream.range(0, mpi.world().size()).boxed().toList());
            Collections.shuffle(ranks, random);
            int place = ranks.indexOf(mpi.world().rank());
            String fatal = place > deathsOf(seed) - 1
                    ? ""
                    : place > 0 ? RESTORE : seed % 2 == 0 ? LAST_STEP : "step " + (1 + random.nextInt(STEPS));
            long delayNs = new Random(seed * 31L + place).nextLong(1 << (18 + random.nextInt(8)));
            Thread killer = Thread.ofPlatform().unstarted(() -> {
                LockSupport.parkNanos(delayNs);
                Runtime.getRuntime().halt(9);
            });
            long[] cells = run(mpi.world(), phase -> {
                if (phase.equals(fatal) && killer.getState() == Thread.State.NEW) {
                    killer.start();
                }
                while (phase.equals(fatal + " done")) {
                    LockSupport.park();
                }
            });
            System.out.println(Arrays.equals(cells, expected()) ? "exact" : "wrong");
        }
    }

    public static int deathsOf(int seed) {
        return 1 + seed % 3;
    }

    public static long[] run(Comm world, Consumer<String> onPhase) {
        RecoveringStencil program = new RecoveringStencil(onPhase);
        return world.runWithRecovery(
                        new State(0, initial(), null), state -> state.step == STEPS, program::step, program::restore)
                .state()
                .cells;
    }

    public static long[] expected() {
        long[] cells = initial();
        for (int step = 0; step < STEPS; step++) {
            cells = next(cells, 0, CELLS);
        }
        return cells;
    }

    private State step(Comm comm, State last) {
        String phase = "step " + (last.step + 1);
        onPhase.accept(phase);
        Comm half = last.half == null ? comm.split(comm.rank() % 2, 0) : last.half;
        Blocks parts = Blocks.even(CELLS, comm.size());
        long[] own = next(last.cells, (int) parts.offset(comm.rank()), (int) parts.count(comm.rank()));
        long[] all = switch (last.step % 3) {
            case 0 -> byMessages(comm, own, parts);
            case 1 -> byWindow(comm, own, parts);
            default -> {
                comm.allGatherv(Buf.of(own), Buf.of(scratch), parts);
                yield scratch.clone();
            }
        };
        // The half without the dead rank may wait here for one that has left the step.
        if (last.step % 2 == 0) {
            half.barrier();
        } else {
            try (Window window = half.allocateWindow(Type.LONG, 1)) {
                comm.bcast(0, comm.size() - 1);
                window.fence();
                window.put(Buf.of(new long[1]), 0, 0);
                window.fence();
            }
        }
        onPhase.accept(phase + " done");
        return new State(last.step + 1, all, half);
    }

    private long[] byMessages(Comm comm, long[] own, Blocks parts) {
        List<Request> requests = new ArrayList<>();
        for (int peer = 0; peer < comm.size(); peer++) {
            requests.add(comm.irecv(Buf.of(scratch).slice(parts.offset(peer), parts.count(peer)), peer, 0));
            requests.add(comm.isend(Buf.of(own), peer, 0));
        }
        requests.forEach(Request::waitFor);
        return scratch.clone();
    }

    private long[] byWindow(Comm comm, long[] own, Blocks parts) {
        long[] all = new long[CELLS];
        try (Window window = comm.createWindow(Buf.of(own))) {
            window.fence();
            for (int peer = 0; peer < comm.size(); peer++) {
                window.get(Buf.of(all).slice(parts.offset(peer), parts.count(peer)), peer, 0);
            }
            window.fence();
        }
        return all;
    }

    private State restore(Comm comm, State last) {
        onPhase.accept(RESTORE);
        System.arraycopy(last.cells, 0, scratch, 0, CELLS);
        Comm half = comm.split(comm.rank() % 2, 0);
        half.bcast(Buf.of(scratch), 0);
        comm.barrier();
        onPhase.accept(RESTORE + " done");
        return new State(last.step, scratch.clone(), half);
    }

    private static long[] initial() {
        return LongStream.range(0, CELLS).map(cell -> cell * cell).toArray();
    }

    private static long[] next(long[] cells, int from, int count) {
        long[] next = new long[count];
        Arrays.setAll(next, i -> 31 * cells[from + i] + cells[CELLS - 1 - from - i] + 1);
        return next;
    }
}
