package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.Iterator;
import java.util.stream.LongStream;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.PointToPoint;

/** A worker's loop, and the messages that it exchanges with rank 0 of a communicator. */
public final class Worker {
    /** A task is one message, and an empty one ends the loop. An outcome is its length, and then its bytes. */
    static final int TASK = 0;

    static final int LENGTH = 1;
    static final int OUTCOME = 2;

    /** The {@link SharedValue#messages} of a value, and later its id. */
    static final int SHARE = 3;

    static final int FORGET = 4;

    private Worker() {}

    /** The caller has not entered the guard, so that tasks may call jmpi. */
    public static void serve(CommImpl comm) {
        LeftoverThreads.watch(comm.runtime, _ -> false, () -> {
            SharedValues copies = new SharedValues();
            boolean isDismissed = false;
            while (!isDismissed) {
                isDismissed = !serveOne(comm, copies);
            }
        });
    }

    /** Runs a task, which finds neither an interrupt nor a class loader that an earlier one left on the thread. */
    static byte[] run(byte[] task, SharedValues copies) {
        Thread thread = Thread.currentThread();
        ClassLoader loader = thread.getContextClassLoader();
        var _ = Thread.interrupted();
        try {
            return TaskCodec.run(task, copies);
        } finally {
            var _ = Thread.interrupted();
            thread.setContextClassLoader(loader);
        }
    }

    private static boolean serveOne(CommImpl comm, SharedValues copies) {
        PointToPoint manager = comm.pointToPoint;
        var next = comm.guard.call(() -> requireNonNull(manager.probe(0, Ranks.ANY)));
        if (next.tag() == SHARE) {
            receiveShared(comm, copies);
            return true;
        }
        if (next.tag() == FORGET) {
            long[] id = new long[1];
            comm.guard.run(() -> manager.recv(BufferDescriptor.of(id), 0, FORGET));
            copies.remove(id[0]);
            return true;
        }
        byte[] task = new byte[(int) next.bytes()];
        comm.guard.run(() -> manager.recv(BufferDescriptor.of(task), 0, TASK));
        if (task.length == 0) {
            return false;
        }
        byte[] outcome = run(task, copies);
        comm.guard.run(() -> {
            manager.send(BufferDescriptor.of(new int[] {outcome.length}), 0, LENGTH);
            manager.send(BufferDescriptor.of(outcome), 0, OUTCOME);
        });
        return true;
    }

    /** It is decoded as it arrives, so that the worker never holds it twice. */
    @SuppressWarnings("EnumOrdinal")
    private static void receiveShared(CommImpl comm, SharedValues copies) {
        long[] header = new long[3];
        comm.guard.run(() -> comm.pointToPoint.recv(BufferDescriptor.of(header), 0, SHARE));
        byte[] chunk = new byte[header[2] == 1 ? SharedValue.MIN_CHUNK_BYTES : SharedValue.MAX_CHUNK_BYTES];
        Iterator<MemorySegment> chunks = LongStream.range(0, header[2])
                .mapToObj(_ -> comm.guard.call(() -> {
                    long bytes =
                            requireNonNull(comm.pointToPoint.probe(0, SHARE)).bytes();
                    comm.pointToPoint.recv(BufferDescriptor.of(chunk), 0, SHARE);
                    return MemorySegment.ofArray(chunk).asSlice(0, bytes);
                }))
                .iterator();
        copies.add(header[0], SharedValue.Use.values()[(int) header[1]], chunks);
        chunks.forEachRemaining(_ -> {});
    }
}
