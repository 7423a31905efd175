package jmpi.tests.suite;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.internal.startup.runtime.RankRuntime;

/** A job whose ranks say where they listen, and make their first connections only when a file appears. */
final class Listening {
    private Listening() {}

    public static void main(String[] args) throws Exception {
        try (Mpi mpi = Mpi.init()) {
            var runtime = Mpi.class.getDeclaredField("runtime");
            runtime.setAccessible(true);
            System.out.println(ProcessHandle.current().pid() + " "
                    + ((RankRuntime) runtime.get(mpi)).transports.network().address());
            Comm world = mpi.world();
            for (String signal : args) {
                while (!Files.exists(Path.of(signal))) {
                    Thread.sleep(5);
                }
                long[] out = LongStream.range(0, 20_000L * world.size())
                        .map(i -> i % 20_000 + world.rank())
                        .toArray();
                long[] in = new long[out.length];
                world.allToAll(Buf.of(out), Buf.of(in));
                System.out.println(
                        "right " + IntStream.range(0, in.length).allMatch(i -> in[i] == i % 20_000 + i / 20_000));
            }
        }
    }
}
