package jmpi.tests.launcher;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.ThreadLevel;

/** Ranks that wait for ever, or call collectives that do not match. It prints "waiting" just before. */
public final class Stall {
    private Stall() {}

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init(args[0].equals("threads") ? ThreadLevel.MULTIPLE : ThreadLevel.FUNNELED)) {
            Comm world = mpi.world();
            int rank = world.rank();
            Buf buffer = Buf.of(new int[4]);
            world.barrier();
            System.out.println("waiting");
            switch (args[0]) {
                case "cycle" -> world.recv(buffer, 1 - rank, 7 + rank);
                case "threads" -> waitInAThread(world, buffer);
                case "wrong-tag" -> missByATag(world, buffer);
                case "slow" -> waitForInput(world);
                case "alive" -> passRoundTheRing(world, buffer);
                case "root" -> world.bcast(buffer, rank);
                case "count" -> world.allReduce(buffer.slice(0, 1 + rank), Op.SUM);
                case "type" -> world.allReduce(rank == 0 ? buffer : Buf.of(new float[4]), Op.SUM);
                case "op" -> world.allReduce(buffer, rank == 0 ? Op.SUM : Op.MAX);
                default -> callDifferently(world, buffer);
            }
        }
    }

    private static void waitInAThread(Comm world, Buf buffer) {
        world.setName("solver");
        CompletableFuture.runAsync(
                        () -> world.probe(1 - world.rank(), (int) buffer.count()), Thread::startVirtualThread)
                .join();
    }

    private static void missByATag(Comm world, Buf buffer) {
        if (world.rank() == 0) {
            world.recv(buffer, 1, 5);
        } else if (world.rank() == 1) {
            world.send(buffer, 0, 6);
        }
        world.barrier();
    }

    private static void passRoundTheRing(Comm world, Buf buffer) {
        while (true) {
            world.allReduce(1.0, Op.SUM);
            world.sendRecvReplace(
                    buffer, (world.rank() + 1) % world.size(), 0, (world.rank() + world.size() - 1) % world.size(), 0);
        }
    }

    private static void waitForInput(Comm world) throws IOException {
        if (world.rank() == 0) {
            System.in.read();
        }
        world.barrier();
    }

    private static void callDifferently(Comm world, Buf buffer) {
        if (world.rank() == 0) {
            world.barrier();
        } else {
            world.bcast(buffer, 0);
        }
    }
}
