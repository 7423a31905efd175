package jmpi;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import jmpi.internal.base.memory.Element;
import jmpi.internal.services.rma.RmaOperation;
import jmpi.internal.services.rma.WindowAccess;
import jmpi.internal.services.rma.WindowAtomics;
import jmpi.internal.services.rma.WindowImpl;
import jmpi.internal.services.rma.WindowSync;
import jmpi.internal.services.rma.WindowTarget.Locking;
import jmpi.internal.startup.runtime.CallGuard;
import org.jspecify.annotations.Nullable;

/**
 * Memory on each rank of a communicator that the others read and write without a matching call.
 *
 * <pre>{@code
 * try (Window counter = world.allocateWindow(Type.LONG, 1)) {
 *     counter.lockAll();
 *     long ticket = counter.fetchAndOpLong(1, 0, 0, Op.SUM);
 *     counter.unlockAll();
 *     world.barrier();
 * }
 * }</pre>
 *
 * <p>Accesses are made inside an <em>epoch</em>: between two {@link #fence}s, from {@link #start} to {@link #complete},
 * or under a lock. Atomic accesses are atomic against all others of the same type from any rank, and those of one
 * origin take effect in order. An access to allocated memory on the same host needs nothing of its target. Others may
 * wait until the target is inside a jmpi call, unless it has a progress thread.
 */
public final class Window implements AutoCloseable {
    private final Mpi mpi;
    private final WindowImpl impl;
    private final CallGuard guard;
    private final WindowAccess access;
    private final WindowAtomics atomics;
    private final WindowSync sync;
    private final @Nullable Buf buffer;

    /** @param given the buffer that the program made the window from, if it did */
    Window(Mpi mpi, WindowImpl impl, @Nullable Buf given) {
        this.mpi = mpi;
        this.impl = impl;
        this.guard = impl.comm.guard;
        this.access = new WindowAccess(impl);
        this.atomics = new WindowAtomics(access);
        this.sync = new WindowSync(impl, access);
        this.buffer = given == null && impl.buffer != null ? new Buf(impl.buffer) : given;
    }
    // The window itself.

    /** {@code MPI_Win_get_attr}: returns this rank's part. A dynamic window has none. */
    public Buf buffer() {
        return guard.call(() -> {
            if (buffer == null) {
                throw new MpiException(MpiException.Reason.STATE, "a dynamic window has only what is attached to it");
            }
            return buffer;
        });
    }

    /** Returns this rank's part, for loads and stores. It must lie in allocated memory. */
    public MemorySegment segment() {
        return guard.call(() -> segmentOf(impl.comm.rank())
                .orElseThrow(() -> new MpiException(
                        MpiException.Reason.STATE,
                        "the window's memory is not from jmpi; use the buffer that it was made from")));
    }

    /**
     * {@code MPI_Win_shared_query}: returns a rank's part for loads and stores, if it lies in allocated memory on this
     * host.
     */
    public Optional<MemorySegment> segmentOf(int rank) {
        return guard.call(() -> impl.view(rank));
    }

    /** {@code MPI_Win_get_group}: returns the ranks. */
    public Group group() {
        return new Group(impl.comm.group());
    }

    /** {@code MPI_Win_get_name}: as {@link Comm#name}. */
    public String name() {
        return guard.call(impl.comm.context::name);
    }

    /** {@code MPI_Win_set_name}: as {@link Comm#setName}. */
    public void setName(String name) {
        guard.run(() -> impl.comm.setName(name));
    }

    /** {@code MPI_Win_get_errhandler}: as {@link Comm#errorHandler}. */
    public ErrorHandler errorHandler() {
        return ErrorHandlerBinding.get(guard);
    }

    /** {@code MPI_Win_set_errhandler}: as {@link Comm#setErrorHandler}. */
    public void setErrorHandler(ErrorHandler handler) {
        ErrorHandlerBinding.set(guard, mpi, handler);
    }

    /**
     * {@code MPI_Win_attach}: adds a buffer to a dynamic window, and returns the displacement of its first byte, which
     * the program must tell the other ranks. The unit is a byte. Only the target knows what is attached, so an access
     * that misses fails later, in its request or in the call that completes it.
     */
    public long attach(Buf buffer) {
        return guard.call(() -> impl.attach(buffer.descriptor()));
    }

    /** {@code MPI_Win_detach}: takes away the buffer for which {@link #attach} returned the displacement. */
    public void detach(long displacement) {
        guard.run(() -> impl.detach(displacement));
    }

    // Puts and gets.

    /**
     * {@code MPI_Put}: copies a buffer into a rank's window. The buffer must stay as it is until a flush or the epoch's
     * end.
     *
     * @param rank a rank, or {@link Comm#NULL_RANK}
     * @param displacement where the data starts, in the target's units
     */
    public void put(Buf origin, int rank, long displacement) {
        access.move(true, origin.descriptor(), rank, displacement, null, false);
    }

    /** {@code MPI_Put}: as {@link #put(Buf, int, long)}, into as many items of {@code layout} as the buffer fills. */
    public void put(Buf origin, int rank, long displacement, Type layout) {
        access.move(true, origin.descriptor(), rank, displacement, layout.datatype, false);
    }

    /** {@code MPI_Get}: fills a buffer from a rank's window. It has the data after a flush or the epoch's end. */
    public void get(Buf origin, int rank, long displacement) {
        access.move(false, origin.descriptor(), rank, displacement, null, false);
    }

    /** {@code MPI_Get}: as {@link #get(Buf, int, long)}, from as many items of {@code layout} as fill the buffer. */
    public void get(Buf origin, int rank, long displacement, Type layout) {
        access.move(false, origin.descriptor(), rank, displacement, layout.datatype, false);
    }

    /** {@code MPI_Rput}: as {@link #put(Buf, int, long)}. When the request is complete, the buffer may be changed. */
    public Request rput(Buf origin, int rank, long displacement) {
        return request(() -> access.move(true, origin.descriptor(), rank, displacement, null, true));
    }

    /** {@code MPI_Rput}: as {@link #put(Buf, int, long, Type)}, with a request. */
    public Request rput(Buf origin, int rank, long displacement, Type layout) {
        return request(() -> access.move(true, origin.descriptor(), rank, displacement, layout.datatype, true));
    }

    /** {@code MPI_Rget}: as {@link #get(Buf, int, long)}. When the request is complete, the buffer has the data. */
    public Request rget(Buf origin, int rank, long displacement) {
        return request(() -> access.move(false, origin.descriptor(), rank, displacement, null, true));
    }

    /** {@code MPI_Rget}: as {@link #get(Buf, int, long, Type)}, with a request. */
    public Request rget(Buf origin, int rank, long displacement, Type layout) {
        return request(() -> access.move(false, origin.descriptor(), rank, displacement, layout.datatype, true));
    }

    // Atomic accesses.

    /**
     * {@code MPI_Accumulate}: combines each element in a rank's window with the buffer's, atomically element by
     * element.
     *
     * @param op a predefined operation, or {@link Op#REPLACE}
     */
    public void accumulate(Buf origin, int rank, long displacement, Op op) {
        atomics.update(origin.descriptor(), null, rank, displacement, null, op.impl, false);
    }

    /**
     * {@code MPI_Accumulate}: as {@link #accumulate(Buf, int, long, Op)}, into as many items of {@code layout} as the
     * buffer fills.
     */
    public void accumulate(Buf origin, int rank, long displacement, Type layout, Op op) {
        atomics.update(origin.descriptor(), null, rank, displacement, layout.datatype, op.impl, false);
    }

    /**
     * {@code MPI_Get_accumulate}: as {@link #accumulate(Buf, int, long, Op)}, and fetches the old elements.
     * {@code result} has them after a flush or the epoch's end. With {@link Op#NO_OP}, {@code origin} is ignored. For
     * one element this is MPI's fetch-and-op.
     */
    public void getAccumulate(Buf origin, Buf result, int rank, long displacement, Op op) {
        atomics.update(origin.descriptor(), result.descriptor(), rank, displacement, null, op.impl, false);
    }

    /**
     * {@code MPI_Get_accumulate}: as {@link #getAccumulate(Buf, Buf, int, long, Op)}, with as many items of
     * {@code layout} as fill the result.
     */
    public void getAccumulate(Buf origin, Buf result, int rank, long displacement, Type layout, Op op) {
        atomics.update(origin.descriptor(), result.descriptor(), rank, displacement, layout.datatype, op.impl, false);
    }

    /**
     * {@code MPI_Raccumulate}: as {@link #accumulate(Buf, int, long, Op)}. When the request is complete, the buffer may
     * be changed.
     */
    public Request raccumulate(Buf origin, int rank, long displacement, Op op) {
        return request(() -> atomics.update(origin.descriptor(), null, rank, displacement, null, op.impl, true));
    }

    /** {@code MPI_Raccumulate}: as {@link #accumulate(Buf, int, long, Type, Op)}, with a request. */
    public Request raccumulate(Buf origin, int rank, long displacement, Type layout, Op op) {
        return request(
                () -> atomics.update(origin.descriptor(), null, rank, displacement, layout.datatype, op.impl, true));
    }

    /**
     * {@code MPI_Rget_accumulate}: as {@link #getAccumulate(Buf, Buf, int, long, Op)}. When the request is complete,
     * the result is there.
     */
    public Request rgetAccumulate(Buf origin, Buf result, int rank, long displacement, Op op) {
        return request(() ->
                atomics.update(origin.descriptor(), result.descriptor(), rank, displacement, null, op.impl, true));
    }

    /** {@code MPI_Rget_accumulate}: as {@link #getAccumulate(Buf, Buf, int, long, Type, Op)}, with a request. */
    public Request rgetAccumulate(Buf origin, Buf result, int rank, long displacement, Type layout, Op op) {
        return request(() -> atomics.update(
                origin.descriptor(), result.descriptor(), rank, displacement, layout.datatype, op.impl, true));
    }

    /**
     * {@code MPI_Compare_and_swap}: replaces one integer or boolean in a rank's window by {@code origin} if it equals
     * {@code expected}. {@code result} has the old one after a flush or the epoch's end.
     */
    public void compareAndSwap(Buf origin, Buf expected, Buf result, int rank, long displacement) {
        atomics.compareAndSwap(origin.descriptor(), expected.descriptor(), result.descriptor(), rank, displacement);
    }

    /**
     * {@code MPI_Fetch_and_op}: combines an {@code int} in a rank's window with the operand, and returns the old value.
     * It needs no flush.
     */
    public int fetchAndOpInt(int operand, int rank, long displacement, Op op) {
        return (int) atomics.scalar(Element.INT, op.impl, operand, 0, rank, displacement);
    }

    /** {@code MPI_Fetch_and_op}: as {@link #fetchAndOpInt}, for a {@code long}. */
    public long fetchAndOpLong(long operand, int rank, long displacement, Op op) {
        return atomics.scalar(Element.LONG, op.impl, operand, 0, rank, displacement);
    }

    /**
     * {@code MPI_Compare_and_swap}: replaces an {@code int} in a rank's window if it is as expected, and returns the
     * old value. It needs no flush.
     */
    public int compareAndSwapInt(int value, int expected, int rank, long displacement) {
        return (int) atomics.scalar(Element.INT, null, value, expected, rank, displacement);
    }

    /** {@code MPI_Compare_and_swap}: as {@link #compareAndSwapInt}, for a {@code long}. */
    public long compareAndSwapLong(long value, long expected, int rank, long displacement) {
        return atomics.scalar(Element.LONG, null, value, expected, rank, displacement);
    }

    // Synchronisation.

    /**
     * {@code MPI_Win_fence}: collectively completes all accesses since the last fence, at origins and targets, and
     * opens every rank to more.
     */
    public void fence() {
        guard.run(() -> sync.fence(true, true));
    }

    /** {@code MPI_Win_fence}: as {@link #fence()}, with the program's promises. */
    public void fence(WindowAssertion... assertions) {
        guard.run(() ->
                sync.fence(!has(assertions, WindowAssertion.NO_PRECEDE), !has(assertions, WindowAssertion.NO_SUCCEED)));
    }

    /**
     * {@code MPI_Win_post}: opens this rank's part to a group, each of whose ranks will {@link #start} and
     * {@link #complete}.
     */
    public void post(Group origins) {
        guard.run(() -> sync.post(origins.members, true));
    }

    /** {@code MPI_Win_post}: as {@link #post(Group)}, with the program's promises. */
    public void post(Group origins, WindowAssertion... assertions) {
        guard.run(() -> sync.post(origins.members, !has(assertions, WindowAssertion.NO_CHECK)));
    }

    /**
     * {@code MPI_Win_start}: waits until a group's ranks have each called {@link #post} for this one, and opens them to
     * its accesses.
     */
    public void start(Group ranks) {
        guard.run(() -> sync.start(ranks.members, true));
    }

    /** {@code MPI_Win_start}: as {@link #start(Group)}, with the program's promises. */
    public void start(Group ranks, WindowAssertion... assertions) {
        guard.run(() -> sync.start(ranks.members, !has(assertions, WindowAssertion.NO_CHECK)));
    }

    /** {@code MPI_Win_complete}: completes the accesses since {@link #start}, and tells their targets. */
    public void complete() {
        guard.run(sync::complete);
    }

    /** {@code MPI_Win_wait}: waits until the ranks of {@link #post} have all called {@link #complete}. */
    public void waitFor() {
        guard.run(sync::waitFor);
    }

    /** {@code MPI_Win_test}: as {@link #waitFor}, but returns false instead of waiting. */
    public boolean test() {
        return guard.call(sync::test);
    }

    /**
     * {@code MPI_Win_lock}: waits until no other rank holds a lock on a rank's part, and opens it. A rank's lock is
     * granted in the order asked for, and takes turns with {@link #lockAll()}. Like that, it asks the window's rank 0.
     */
    public void lock(int rank) {
        guard.run(() -> sync.lock("lock", rank, true, Locking.NOW));
    }

    /** {@code MPI_Win_lock}: as {@link #lock(int)}, with the program's promises. */
    public void lock(int rank, WindowAssertion... assertions) {
        guard.run(() -> sync.lock("lock", rank, true, locking(assertions)));
    }

    /**
     * {@code MPI_Win_lock}: as {@link #lock(int)}, but shares the rank with others that have called this or
     * {@link #lockAll()}.
     */
    public void lockShared(int rank) {
        guard.run(() -> sync.lock("lockShared", rank, false, Locking.NOW));
    }

    /** {@code MPI_Win_lock}: as {@link #lockShared(int)}, with the program's promises. */
    public void lockShared(int rank, WindowAssertion... assertions) {
        guard.run(() -> sync.lock("lockShared", rank, false, locking(assertions)));
    }

    /** {@code MPI_Win_unlock}: completes the accesses to a rank, and releases its lock. */
    public void unlock(int rank) {
        guard.run(() -> sync.unlock(rank));
    }

    /**
     * {@code MPI_Win_lock_all}: opens every rank under a shared lock. It waits until no rank holds an exclusive lock,
     * and then has all ranks at once. It asks only the window's rank 0, which from another host means waiting until
     * that is inside a jmpi call.
     */
    public void lockAll() {
        guard.run(() -> sync.lockAll(Locking.NOW));
    }

    /** {@code MPI_Win_lock_all}: as {@link #lockAll()}, with the program's promises. */
    public void lockAll(WindowAssertion... assertions) {
        guard.run(() -> sync.lockAll(locking(assertions)));
    }

    /** {@code MPI_Win_unlock_all}: completes all accesses, and releases the locks of {@link #lockAll()}. */
    public void unlockAll() {
        guard.run(sync::unlockAll);
    }

    /** {@code MPI_Win_flush}: under a lock, completes the accesses to a rank, both here and there. */
    public void flush(int rank) {
        sync.flush("flush", rank, true);
    }

    /**
     * {@code MPI_Win_flush_local}: under a lock, waits until the buffers of the accesses to a rank may be used again.
     */
    public void flushLocal(int rank) {
        sync.flush("flushLocal", rank, false);
    }

    /** {@code MPI_Win_flush_all}: as {@link #flush}, for all ranks. */
    public void flushAll() {
        guard.run(sync::flushAll);
    }

    /** {@code MPI_Win_flush_local_all}: as {@link #flushLocal}, for all ranks. */
    public void flushLocalAll() {
        guard.run(sync::flushLocalAll);
    }

    /**
     * {@code MPI_Win_sync}: orders this rank's own loads and stores in window memory against other ranks'. A loop that
     * watches a word calls it.
     */
    public void sync() {
        guard.run(sync::sync);
    }

    /**
     * {@code MPI_Win_free}: as {@link #close}, but every rank must call it, and it returns once they all have, so that
     * all accesses are over.
     */
    public void free() {
        guard.call(() -> new Request(guard, sync.end("free"), Type.BYTE)).waitFor();
        guard.gate.ifOpen(guard.runtime.progress::progressOnce);
    }

    /**
     * Frees the window on this rank, without waiting for the others, so that an exception can end the job. Allocated
     * memory cannot be used any more, but stays exposed until all ranks have closed. Once the rank has left the job,
     * calls that need its help throw: end with a fence, a barrier or {@link #free}. Closing again does nothing.
     */
    @Override
    public void close() {
        guard.gate.ifOpen(() -> {
            if (!sync.isClosed()) {
                try {
                    sync.end("close");
                } catch (MpiException e) {
                    throw guard.failed(e);
                }
            }
        });
    }

    @Override
    public String toString() {
        return "Window[rank " + impl.comm.rank() + " of " + impl.comm.size() + "]";
    }

    private static Locking locking(WindowAssertion[] assertions) {
        return has(assertions, WindowAssertion.NO_CHECK) ? Locking.NEVER : Locking.NOW;
    }

    private static boolean has(WindowAssertion[] assertions, WindowAssertion wanted) {
        return List.of(assertions).contains(wanted);
    }

    private Request request(Supplier<@Nullable RmaOperation> starter) {
        return guard.call(() -> new Request(guard, starter.get(), Type.BYTE));
    }
}
