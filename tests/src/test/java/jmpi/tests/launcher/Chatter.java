package jmpi.tests.launcher;

import jmpi.Mpi;

/** All ranks at once write lines in pieces, some longer than a pipe, to both streams. The last has no newline. */
public final class Chatter {
    static final int LINES = 200;

    private Chatter() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            int rank = mpi.world().rank();
            mpi.world().barrier();
            for (int index = 0; index < LINES; index++) {
                String line = line(rank, index);
                String rest = line.substring(3) + (index < LINES - 1 ? "\n" : "");
                System.out.print(line.substring(0, 3));
                System.err.print(line.substring(0, 3));
                System.out.print(rest);
                System.err.print(rest);
            }
        }
    }

    static String line(int rank, int index) {
        return rank + ":" + index + ":" + Integer.toString(rank).repeat(index % 100 == 50 ? 100_000 : 40);
    }
}
