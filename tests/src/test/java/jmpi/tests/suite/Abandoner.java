package jmpi.tests.suite;

import static jmpi.tests.suite.Checks.refused;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import jmpi.Buf;
import jmpi.Mpi;
import jmpi.MpiException.Reason;
import jmpi.Type;

/** Rank 0 closes with a long send unfinished, and reuses its buffer. Rank 1 must not receive the new content. */
final class Abandoner {
    private Abandoner() {}

    /** The argument is a file that does not exist yet. */
    public static void main(String[] args) throws Exception {
        Path reused = Path.of(args[0]);
        MemorySegment memory = Arena.ofAuto().allocate(1 << 20);
        try (Mpi mpi = Mpi.init()) {
            if (mpi.world().rank() == 1) {
                mpi.world().probe(0, 0);
                while (!Files.exists(reused)) {
                    Thread.sleep(10);
                }
                refused(Reason.UNREACHABLE, "rank 0", () -> mpi.world().recv(Buf.of(memory, Type.BYTE), 0, 0));
                return;
            }
            mpi.world().isend(Buf.of(memory, Type.BYTE), 1, 0);
        }
        memory.fill((byte) 1);
        Files.createFile(reused);
        // Gives the receiver time to read what it must not.
        Thread.sleep(500);
        Reference.reachabilityFence(memory);
    }
}
