package jmpi.tests.files;

import java.nio.file.Path;
import java.util.Arrays;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Request;
import jmpi.Type;

/**
 * Replaces a file for ever, each time filled with the next number. Each rank prints its process id after the first.
 * With a second argument it leaves the waiting to {@code replaceFile}.
 */
final class Checkpoints {
    static final int INTS_PER_RANK = 50_000;

    private Checkpoints() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Comm world = mpi.world();
            Type turn = Type.INT.contiguous(10).resized(0, 40L * world.size()).commit();
            int[] state = new int[INTS_PER_RANK];
            boolean waits = args.length == 1;
            for (int generation = 1; ; generation++) {
                Arrays.fill(state, generation);
                world.replaceFile(Path.of(args[0]), file -> {
                    file.setView(40L * world.rank(), Type.INT, turn);
                    Request write = file.nonblocking().writeAll(Buf.of(state));
                    if (waits) {
                        write.waitFor();
                    }
                });
                if (generation == 1) {
                    System.out.println(ProcessHandle.current().pid());
                }
            }
        }
    }
}
