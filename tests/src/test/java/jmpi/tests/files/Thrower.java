package jmpi.tests.files;

import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import jmpi.Mpi;
import jmpi.MpiFile;

/** Rank 0 throws while a file is open and the others wait for it. */
final class Thrower {
    private Thrower() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init();
                MpiFile file =
                        mpi.world().open(Path.of(args[0]), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.sync();
            if (mpi.world().rank() == 0) {
                throw new IllegalStateException("diverged");
            }
            mpi.world().barrier();
        }
    }
}
