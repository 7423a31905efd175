package jmpi.tests.embedding;

import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.Type;
import jmpi.Window;

/** A program that no launcher starts. Its argument says what it does, and it prints how that ended. */
public final class Guest {
    private static final int LONG = 100_000;

    private Guest() {}

    public static void main(String[] args) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> System.out.println("hook")));
        for (String action : args) {
            if (action.equals("announce")) {
                System.out.println("started");
                continue;
            }
            if (action.equals("interruptible")) {
                Thread main = Thread.currentThread();
                Thread.ofPlatform().start(() -> interruptOnEachLine(main));
                continue;
            }
            try (Mpi mpi = Mpi.init()) {
                act(mpi, action);
            } catch (MpiException e) {
                System.out.println(e.reason() + " " + e.worldRanks() + " " + e.getMessage());
            }
        }
    }

    /** It keeps the JVM alive until the input ends. */
    private static void interruptOnEachLine(Thread thread) {
        while (IO.readln() != null) {
            thread.interrupt();
        }
    }

    private static void act(Mpi mpi, String action) throws InterruptedException {
        Comm world = mpi.world();
        switch (action) {
            case "sum" -> System.out.println("sum " + world.allReduce(world.rank() + 1, Op.SUM));
            case "transports" -> System.out.println(mpi.statistics().transports());
            case "port" -> {
                String[] parts = mpi.openPort().split("/", -1);
                System.out.println(parts[1] + " " + parts[4]);
                IO.readln();
            }
            case "stray" -> {
                Thread.ofPlatform().start(() -> Integer.parseInt("stray")).join();
                System.out.println("alive");
            }
            case "abort" -> {
                world.barrier();
                if (world.rank() == world.size() - 1) {
                    mpi.abort(3, "enough");
                }
                world.probe(world.rank() == 0 ? Comm.ANY_SOURCE : 0, 0);
            }
            case "watchdog" -> {
                world.barrier();
                if (world.rank() == 1) {
                    Thread.ofPlatform().start(() -> mpi.abort(1, "stuck"));
                    new Semaphore(0).acquire();
                }
                world.recv(Buf.of(new int[1]), 1, 0);
            }
            case "run" -> Mpi.run(3, inner -> System.out.println(inner.world().allReduce(1, Op.SUM)));
            case "join" -> Mpi.join(0, 2, text -> new String[] {text, text}).close();
            default -> communicateForEver(mpi, action);
        }
    }

    private static void communicateForEver(Mpi mpi, String how) {
        Comm world = mpi.world();
        Buf array = Buf.of(new double[LONG * world.size()]);
        Buf allocated = mpi.allocate(Type.DOUBLE, LONG * world.size());
        Window window = world.allocateWindow(Type.DOUBLE, LONG);
        for (int turn = 0; ; turn++) {
            if (turn == 20) {
                System.out.println("running");
            }
            switch (how) {
                case "messages" ->
                    world.nonblocking()
                            .allToAll(turn % 4 == 0 ? allocated : array)
                            .waitFor();
                case "window" -> {
                    window.lockAll();
                    window.accumulate(array.slice(0, LONG), 0, 0, Op.SUM);
                    window.unlockAll();
                    world.barrier();
                }
                case "chatter" -> chatter(world, turn);
                default -> world.allReduce(array.slice(0, 1), Op.SUM);
            }
        }
    }

    /** Rank 0 waits for rank 2 while rank 1 keeps it awake, and the others poll for a message from rank 2. */
    private static void chatter(Comm world, int turn) {
        Buf word = Buf.of(new int[1]);
        if (turn < 20) {
            world.barrier();
        } else if (world.rank() == 0) {
            world.recv(word, 2, 0);
        } else {
            LockSupport.parkNanos(10_000_000);
            if (world.rank() == 1) {
                world.isend(word, 0, 1).release();
            } else if (world.rank() != 2) {
                world.iprobe(2, 0);
            }
        }
    }
}
