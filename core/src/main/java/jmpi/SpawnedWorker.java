package jmpi;

import jmpi.internal.services.executor.Worker;

/** The program that {@link MpiExecutor#spawn} starts. */
final class SpawnedWorker {
    private SpawnedWorker() {}

    public static void main(String[] args) {
        try (Mpi mpi = Mpi.init()) {
            Worker.serve(mpi.parent().orElseThrow().impl);
        }
    }
}
