package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.PointToPoint;

/** A worker's loop, and the messages that it exchanges with rank 0 of a communicator. */
public final class Worker {
    /** A task is one message, and an empty one ends the loop. An outcome is its length, and then its bytes. */
    static final int TASK = 0;

    static final int LENGTH = 1;
    static final int OUTCOME = 2;

    private Worker() {}

    /** The caller has not entered the guard, so that tasks may call jmpi. */
    public static void serve(CommImpl comm) {
        LeftoverThreads.watch(comm.runtime, _ -> false, () -> {
            boolean isDismissed = false;
            while (!isDismissed) {
                isDismissed = !serveOne(comm);
            }
        });
    }

    /** Runs a task, which finds neither an interrupt nor a class loader that an earlier one left on the thread. */
    static byte[] run(byte[] task) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        var _ = Thread.interrupted();
        try {
            return TaskCodec.run(task);
        } finally {
            var _ = Thread.interrupted();
            thread.setContextClassLoader(loader);
        }
    }

    private static boolean serveOne(CommImpl comm) {
        PointToPoint manager = comm.pointToPoint;
        byte[] task = comm.guard.call(() -> {
            byte[] bytes = new byte[(int) requireNonNull(manager.probe(0, TASK)).bytes()];
            manager.recv(BufferDescriptor.of(bytes), 0, TASK);
            return bytes;
        });
        if (task.length == 0) {
            return false;
        }
        byte[] outcome = run(task);
        comm.guard.run(() -> {
            manager.send(BufferDescriptor.of(new int[] {outcome.length}), 0, LENGTH);
            manager.send(BufferDescriptor.of(outcome), 0, OUTCOME);
        });
        return true;
    }
}
