package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.io.FileInputStream;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Request;

/** Jobs that look at their first messages and sockets, and so cannot share a job with other cases. */
final class Connections {
    private Connections() {}

    /** The arguments are a scenario, and a folder for signals. */
    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            Signal signal = new Signal(Path.of(args[1], "signal"));
            switch (args[0]) {
                case "first" -> firstMessagesArriveUnattended(world, signal);
                case "idle" -> idleRanksStayUnconnected(world);
                case "hopeless" -> aWildcardWaitIsJudgedByItsCommunicator(world);
                default -> fanInWhileOneRankHasNoDescriptors(world, Integer.parseInt(args[0]), signal);
            }
        }
    }

    /** The second round finds the connection made, and is a burst. */
    private static void firstMessagesArriveUnattended(Comm world, Signal arrived) throws Exception {
        int last = world.size() - 1;
        for (int messages : new int[] {3, 2000}) {
            if (world.rank() == 1) {
                List<Request> sends = new ArrayList<>();
                for (int i = 0; i < messages; i++) {
                    sends.add(world.isend(Buf.of(new int[] {i}), last, 0));
                }
                arrived.await();
                Request.waitAll(sends);
            } else if (world.rank() == last) {
                int[] value = new int[1];
                for (int i = 0; i < messages; i++) {
                    world.recv(Buf.of(value), Comm.ANY_SOURCE, 0);
                    same(value[0], i);
                }
                arrived.raise();
            }
        }
    }

    /** The ranks wait long enough to check on their peers several times. */
    private static void idleRanksStayUnconnected(Comm world) throws Exception {
        int last = world.size() - 1;
        if (world.rank() == 0) {
            long before = sockets();
            Thread.sleep(1500);
            same(sockets(), before);
            for (int peer = 1; peer <= last; peer++) {
                world.send(Buf.of(new int[0]), peer, 0);
            }
        } else {
            long before = sockets();
            world.recv(Buf.of(new int[0]), Comm.ANY_SOURCE, 0);
            check(sockets() <= before + 2, "only rank 0 has connected");
        }
    }

    /** The communicator has ranks 1 and up, of which all but one exit while rank 0 lives. */
    private static void aWildcardWaitIsJudgedByItsCommunicator(Comm world) {
        Comm others = world.split(Math.min(1, world.rank()), 0);
        if (world.rank() == 0) {
            world.recv(Buf.of(new int[0]), 1, 0);
        } else if (world.rank() == 1) {
            refused(
                    Reason.UNREACHABLE,
                    "every other rank of the communicator has exited",
                    () -> others.recv(Buf.of(new int[1]), Comm.ANY_SOURCE, 0));
            world.send(Buf.of(new int[0]), 0, 0);
        }
    }

    private static void fanInWhileOneRankHasNoDescriptors(Comm world, int exhausted, Signal ready) throws Exception {
        List<InputStream> held = new ArrayList<>();
        if (world.rank() == exhausted) {
            try {
                while (true) {
                    held.add(new FileInputStream("/dev/null"));
                }
            } catch (FileNotFoundException full) {
                // One is left for the JVM to load classes with.
                held.removeLast().close();
                Files.createDirectory(ready.file());
            }
        }
        while (!Files.exists(ready.file())) {
            Thread.sleep(5);
        }
        if (world.rank() == 0) {
            for (int peer = 1; peer < world.size(); peer++) {
                world.recv(Buf.of(new int[0]), Comm.ANY_SOURCE, 0);
            }
        } else {
            world.send(Buf.of(new int[0]), 0, 0);
        }
        // Peers that left at once could take turns with one descriptor.
        world.barrier();
        Reference.reachabilityFence(held);
    }

    private static long sockets() throws IOException {
        try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
            return descriptors.filter(Connections::isSocket).count();
        }
    }

    private static boolean isSocket(Path descriptor) {
        try {
            return Files.readSymbolicLink(descriptor).toString().startsWith("socket:");
        } catch (IOException closedMeanwhile) {
            return false;
        }
    }
}
