package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.Type;
import jmpi.Window;
import mpi.Info;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;

/** Parents and children, in the role that the first argument names. */
public final class Family {
    private static final int LONG = 1 << 17;

    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            switch (args[0]) {
                case "parent" -> parent(mpi);
                case "child" -> child(mpi, args);
                case "cousin" -> cousin(mpi, Integer.parseInt(args[1]));
                case "compat" -> compat(mpi);
                case "compat-child" -> {
                    MPI.fromJmpi(mpi);
                    Intercomm.getParent().send(new int[] {Integer.parseInt(args[1])}, 1, MPI.INT, 0, 0);
                    Intercomm.getParent().disconnect();
                    assertThat(Intercomm.getParent().isNull()).isTrue();
                }
                case "spawn" ->
                    world.spawn(List.of(List.of(args).subList(1, args.length)), 0)
                            .recv(Buf.of(new int[1]), 0, 4);
                case "exchange" ->
                    exchange(
                            mpi,
                            mpi.parent().isPresent()
                                    ? mpi.parent().get()
                                    : world.spawn(List.of(List.of(args).subList(1, args.length)), 0));
                case "wait" -> {
                    System.out.println("pid " + ProcessHandle.current().pid());
                    mpi.parent().orElseThrow().recv(Buf.of(new int[1]), 0, 5);
                }
                case "throw" -> throw new IllegalStateException("the child's bug");
                case "server" -> serve(mpi);
                case "client" -> {
                    String port = mpi.lookupName("the service").orElseThrow();
                    exchange(mpi, world.connect(port, 0));
                    world.connect(port, 0).agree(true);
                    Runtime.getRuntime().halt(9);
                }
                default -> assertThat(mpi.parent()).isPresent();
            }
        }
    }

    private static void parent(Mpi mpi) throws IOException {
        Comm world = mpi.world();
        assertThat(mpi.parent()).isEmpty();
        for (List<String> bad : List.of(
                List.of("java", "NoSuchClass"),
                List.of("-np", "0", "true"),
                List.of("true"),
                List.of("--timeout", "1", "true"))) {
            assertThatThrownBy(() -> world.spawn(List.of(bad), 1))
                    .isInstanceOfSatisfying(
                            MpiException.class, e -> assertThat(e.reason()).isEqualTo(MpiException.Reason.SPAWN));
        }
        long mapped = Scenarios.mappedRankFiles();
        try (InterComm children = world.spawn(3, Family.class, "child", "a b", ":", "$HOME")) {
            assertThat(children.remoteSize()).isEqualTo(3);
            exchange(mpi, children);
        }
        // Two jobs that have never met are joined through their common parents.
        try (InterComm first = world.spawn(1, Family.class, "cousin", "0");
                Comm withFirst = first.merge(false);
                InterComm second = withFirst.spawn(1, Family.class, "cousin", "1")) {
            exchange(mpi, second);
        }
        while (Scenarios.mappedRankFiles() > mapped) {
            world.failedRanks();
        }
    }

    private static void child(Mpi mpi, String[] args) {
        assertThat(args).containsExactly("child", "a b", ":", "$HOME");
        assertThat(System.getProperty("inherited")).isEqualTo("yes");
        exchange(mpi, mpi.parent().orElseThrow());
    }

    private static void cousin(Mpi mpi, int number) {
        InterComm parents = mpi.parent().orElseThrow();
        exchange(mpi, number == 1 ? parents : parents.merge(true).spawn(null, 0));
    }

    /** Uses every protocol between two groups, and prints the transports. */
    private static void exchange(Mpi mpi, InterComm between) {
        int[] sum = new int[1];
        between.allReduce(Buf.of(new int[] {1}), Buf.of(sum), Op.SUM);
        assertThat(sum).containsExactly(between.remoteSize());
        try (Comm all = between.merge(false);
                SharedBuf out = mpi.allocate(Type.INT, LONG);
                Window window = all.allocateWindow(Type.LONG, 1)) {
            int size = all.size();
            Buf direct = Buf.of(ByteBuffer.allocateDirect(4 * LONG)
                    .order(ByteOrder.nativeOrder())
                    .asIntBuffer());
            int[] got = IntStream.generate(all::rank).limit(LONG).toArray();
            Buf.of(got).copyTo(out);
            all.sendRecv(out, (all.rank() + 1) % size, 0, direct, Comm.ANY_SOURCE, 0);
            all.sendRecv(direct, (all.rank() + 1) % size, 1, Buf.of(got), Comm.ANY_SOURCE, 1);
            assertThat(got).containsOnly((all.rank() + 2 * size - 2) % size);
            all.allReduce(out, Op.SUM);
            out.copyTo(Buf.of(got));
            assertThat(got).containsOnly(size * (size - 1) / 2);
            window.lockAll();
            window.fetchAndOpLong(1, size - 1, 0, Op.SUM);
            all.barrier();
            assertThat(window.fetchAndOpLong(0, size - 1, 0, Op.SUM)).isEqualTo(size);
            window.unlockAll();
            window.free();
            System.out.println(size + " ranks by "
                    + mpi.statistics().transports().stream()
                            .map(name -> name.split(" ", 2)[0])
                            .toList());
        }
    }

    private static void serve(Mpi mpi) throws IOException {
        Comm world = mpi.world();
        String port = world.rank() == 0 ? mpi.openPort() : null;
        if (port != null) {
            mpi.publishName("the service", port);
            assertThatThrownBy(() -> mpi.publishName("the service", port)).hasMessageContaining("already published");
            System.out.println(port);
        }
        exchange(mpi, world.accept(port, 0));
        InterComm doomed = world.accept(port, 0);
        doomed.agree(true);
        assertThatThrownBy(() -> doomed.recv(Buf.of(new int[1]), 0, 0)).hasMessageContaining("which has died");
        world.barrier();
    }

    private static void compat(Mpi mpi) {
        MPI.fromJmpi(mpi);
        assertThat(Intercomm.getParent().isNull()).isTrue();
        Info where = new Info();
        where.set("wdir", "/");
        int[] codes = {-1, -1, -1};
        String main = Family.class.getName();
        Intercomm children = MPI.COMM_SELF.spawnMultiple(
                new String[] {"java", "java"},
                new String[][] {{main, "compat-child", "10"}, {main, "compat-child", "20"}},
                new int[] {2, 1},
                new Info[] {where, MPI.INFO_NULL},
                0,
                codes);
        assertThat(codes).containsOnly(MPI.SUCCESS);
        for (int child = 0; child < 3; child++) {
            children.recv(codes, 1, MPI.INT, child, 0);
            assertThat(codes[0]).isEqualTo(child < 2 ? 10 : 20);
        }
        String port = Intracomm.openPort();
        Intracomm.publishName("x", port);
        assertThat(Intracomm.lookupName("x")).isEqualTo(port);
        Intracomm.unpublishName("x", port);
        Intracomm.closePort(port);
        MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
        assertThatThrownBy(() -> Intracomm.lookupName("x")).hasMessageContaining("no port is published");
    }
}
