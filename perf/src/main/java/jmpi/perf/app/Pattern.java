package jmpi.perf.app;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Locale;
import java.util.function.IntConsumer;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.PersistentRequest;
import jmpi.Request;
import jmpi.Type;
import jmpi.bench.BufferKind;

/** One step of an application. It writes all that it sends, and checks what it receives. */
enum Pattern {
    /** A nonblocking halo exchange round a ring, and a residual. */
    STENCIL,
    /** The same exchange with persistent requests. */
    PERSISTENT,
    /** A message passed round a ring by blocking calls. */
    RELAY,
    /** An alltoall, with this length for each peer. */
    TRANSPOSE,
    /** An allreduce in place. */
    GRADIENT,
    /** A broadcast from each rank in turn. */
    PIVOT;

    private record Field(MemorySegment memory, Buf buffer) {
        static Field of(Mpi mpi, BufferKind kind, long bytes) {
            MemorySegment memory = switch (kind) {
                case SHARED -> mpi.allocate(Type.BYTE, bytes).segment();
                case DIRECT -> Arena.ofAuto().allocate(bytes, Long.BYTES);
                case ARRAY -> MemorySegment.ofArray(new double[Math.toIntExact(bytes / Double.BYTES)]);
            };
            return new Field(memory, Buf.of(memory, Type.DOUBLE));
        }

        Buf write(int step) {
            memory.fill((byte) step);
            return buffer;
        }

        void expect(int step) {
            if (memory.get(ValueLayout.JAVA_BYTE, memory.byteSize() - 1) != (byte) step) {
                throw new IllegalStateException("wrong data in step " + step);
            }
        }
    }

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Returns what runs the step with a given number. */
    IntConsumer prepare(Mpi mpi, BufferKind kind, long bytes) {
        Comm world = mpi.world();
        long total = this == TRANSPOSE ? bytes * world.size() : bytes;
        Field out = Field.of(mpi, kind, total);
        Field in = Field.of(mpi, kind, total);
        return switch (this) {
            case STENCIL, PERSISTENT -> halo(world, out, in, Field.of(mpi, kind, bytes), Field.of(mpi, kind, bytes));
            case RELAY -> step -> relay(world, out, in, step);
            case TRANSPOSE ->
                step -> {
                    world.allToAll(out.write(step), in.buffer);
                    in.expect(step);
                };
            case GRADIENT ->
                step -> {
                    // Some bytes would make a NaN.
                    int small = step & 63;
                    world.allReduce(out.write(world.rank() == 0 ? small : 0), Op.SUM);
                    out.expect(small);
                };
            case PIVOT ->
                step -> {
                    int root = step % world.size();
                    world.bcast(world.rank() == root ? out.write(step) : out.buffer, root);
                    out.expect(step);
                };
        };
    }

    private IntConsumer halo(Comm world, Field toNext, Field fromPrevious, Field toPrevious, Field fromNext) {
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        PersistentRequest[] persistent = {
            world.recvInit(fromPrevious.buffer, previous, 0), world.recvInit(fromNext.buffer, next, 1),
            world.sendInit(toNext.buffer, next, 0), world.sendInit(toPrevious.buffer, previous, 1)
        };
        return step -> {
            toNext.write(step);
            toPrevious.write(step);
            if (this == PERSISTENT) {
                PersistentRequest.startAll(persistent);
                Request.waitAll(persistent);
            } else {
                Request.waitAll(
                        world.irecv(fromPrevious.buffer, previous, 0),
                        world.irecv(fromNext.buffer, next, 1),
                        world.isend(toNext.buffer, next, 0),
                        world.isend(toPrevious.buffer, previous, 1));
            }
            fromPrevious.expect(step);
            fromNext.expect(world.allReduce(step, Op.MAX));
        };
    }

    private static void relay(Comm world, Field out, Field in, int step) {
        int next = (world.rank() + 1) % world.size();
        if (world.rank() == 0) {
            world.send(out.write(step), next, 0);
        }
        world.recv(in.buffer, (world.rank() + world.size() - 1) % world.size(), 0);
        in.expect(step);
        if (world.rank() != 0) {
            world.send(out.write(step), next, 0);
        }
    }
}
