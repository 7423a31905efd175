package jmpi.tests.launcher;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.ObjectCalls;

/** Two ranks that run short of Java heap, or leave messages behind, in the way that the argument names. */
public final class Exhaust {
    private static final int MESSAGES = 20;
    private static Object[] ballast;

    private Exhaust() {}

    public static void main(String[] args) throws InterruptedException {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            switch (args[0]) {
                case "thread" -> dieInAThread(world);
                case "iprobe" -> probeOnAFullHeap(world);
                case "flood" -> flood(world);
                case "unreceived" -> world.bsend(Buf.of(new int[100_000]), 1 - world.rank(), 77);
                case "object" -> sendObject(world, Integer.parseInt(args[1]));
                default -> throw new IllegalArgumentException(args[0]);
            }
        }
    }

    private static void dieInAThread(Comm world) throws InterruptedException {
        if (world.rank() == 1) {
            Thread worker = new Thread(Exhaust::fillHeap);
            worker.start();
            worker.join();
            ballast = null;
        }
        world.barrier();
    }

    private static void probeOnAFullHeap(Comm world) {
        Buf data = Buf.of(new byte[32_000]);
        world.iprobe(0, 1);
        world.barrier();
        if (world.rank() == 0) {
            world.recv(data, 1, 0);
            LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
            for (int i = 0; i < MESSAGES; i++) {
                world.send(data, 1, 0);
            }
            world.send(data, 1, 1);
            return;
        }
        world.send(data, 0, 0);
        try {
            fillHeap();
        } catch (OutOfMemoryError full) {
            probeUntilDone(world);
        }
        for (int i = 0; i < MESSAGES; i++) {
            world.recv(data, 0, 0);
        }
        world.recv(data, 0, 1);
        System.out.println("all arrived");
    }

    private static void probeUntilDone(Comm world) {
        try {
            while (world.iprobe(0, 1).isEmpty()) {
                Thread.onSpinWait();
            }
            ballast = null;
        } catch (OutOfMemoryError expected) {
            ballast = null;
        }
    }

    private static void flood(Comm world) {
        Buf value = Buf.of(new int[1]);
        int sent = 0;
        try {
            for (; world.rank() == 0 && sent < 1_000_000; sent++) {
                world.bsend(value, 1, 0);
            }
        } catch (MpiException e) {
            System.out.println(e.reason());
        }
        for (int left = world.bcast(sent, 0); world.rank() == 1 && left > 0; left--) {
            world.recv(value, 0, 0);
        }
    }

    /** The arrays are small enough for the collector to pack them. */
    private static void sendObject(Comm world, int mebibytes) {
        ObjectCalls<byte[][]> calls = world.objects(byte[][].class);
        byte[][] object = new byte[world.rank() == 0 ? 16 * mebibytes : 0][1 << 16];
        try {
            System.out.println(calls.bcast(object, 0).length / 16);
        } catch (MpiException e) {
            System.out.println("refused");
        }
    }

    private static void fillHeap() {
        while (true) {
            ballast = new Object[] {ballast};
        }
    }
}
