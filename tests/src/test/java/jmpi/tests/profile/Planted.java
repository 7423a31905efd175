package jmpi.tests.profile;

import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.ThreadLevel;

/**
 * A job with the fault that its argument names. Work is a sleep, so that it does not depend on how many cores there
 * are.
 */
final class Planted {
    static final int STEPS = 40;
    static final int CULPRIT = 3;
    static final int QUICK_CALLS = 20_000;

    private static final long WORK_MS = 15;
    private static Object[] live = {};

    private Planted() {}

    public static void main(String[] args) throws InterruptedException {
        if (args[0].equals("threads")) {
            Mpi.run(5, ThreadLevel.MULTIPLE, mpi -> run(mpi.world(), "slow"));
            return;
        }
        try (Mpi mpi = Mpi.init()) {
            run(mpi.world(), args[0]);
        }
    }

    private static void run(Comm world, String fault) throws InterruptedException {
        boolean isCulprit = world.rank() == CULPRIT;
        for (int step = 0; step < STEPS; step++) {
            Thread.sleep(WORK_MS);
            world.barrier();
            if (isCulprit && (fault.equals("slow") || fault.equals("late"))) {
                Thread.sleep(2 * WORK_MS);
            } else if (isCulprit && fault.equals("gc")) {
                collectGarbage();
            }
            if (fault.equals("late")) {
                passMessage(world);
            } else {
                world.allReduce(step, Op.SUM);
            }
        }
        end(world, fault);
    }

    private static void collectGarbage() {
        live = live.length > 0
                ? live
                : Stream.generate(Object::new).limit(1_500_000).toArray();
        System.gc();
    }

    private static void passMessage(Comm world) {
        Buf message = Buf.of(new byte[1000]);
        if (world.rank() == CULPRIT) {
            world.send(message, 1, 0);
        } else if (world.rank() == 1) {
            world.recv(message, Comm.ANY_SOURCE, 0);
        }
    }

    private static void save(Comm world) {
        world.replaceFile(Path.of(System.getProperty("saved")), file -> {
            LockSupport.parkNanos(200_000_000);
            file.writeAtAll(world.rank(), Buf.of(new byte[1]));
        });
        world.objects(String.class).sort(List.of("a", "b"), Comparator.naturalOrder());
    }

    private static void end(Comm world, String fault) {
        switch (fault) {
            case "files" -> save(world);
            case "none" ->
                IntStream.range(0, QUICK_CALLS)
                        .forEach(_ -> world.sendRecv(
                                Buf.of(new int[2]), world.rank(), 0, Buf.of(new int[2]), world.rank(), 0));
            case "hang" -> world.recv(Buf.of(new int[1]), (world.rank() + 1) % world.size(), 7);
            case "halt" -> {
                if (world.rank() == CULPRIT) {
                    Runtime.getRuntime().halt(9);
                }
                world.bcast(0, CULPRIT);
            }
            default -> {}
        }
    }
}
