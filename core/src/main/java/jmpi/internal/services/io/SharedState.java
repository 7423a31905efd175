package jmpi.internal.services.io;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import jmpi.MpiException;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.ReduceOp;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.services.rma.WindowAccess;
import jmpi.internal.services.rma.WindowAtomics;
import jmpi.internal.services.rma.WindowImpl;
import jmpi.internal.services.rma.WindowRegistry;
import jmpi.internal.services.rma.WindowSync;
import jmpi.internal.services.rma.WindowTarget;
import org.jspecify.annotations.Nullable;

/** What the ranks of a file share, in windows on its rank 0: the shared file pointer, and the lock of atomic mode. */
final class SharedState {
    private record Handle(WindowSync sync, WindowAtomics atomics) {
        static Handle open(WindowRegistry windows, CommImpl comm) {
            WindowImpl window = WindowImpl.allocate(windows, comm, Datatype.of(Element.LONG), comm.rank() == 0 ? 1 : 0);
            WindowAccess access = new WindowAccess(window);
            return new Handle(new WindowSync(window, access), new WindowAtomics(access));
        }
    }

    private final WindowRegistry windows;
    private final CommImpl comm;
    private final Handle pointer;
    private @Nullable Handle lock;

    /** A window's lock belongs to the rank, so its threads take turns. */
    private boolean isLocking;

    /** Collective. */
    SharedState(WindowRegistry windows, CommImpl comm) {
        this.windows = windows;
        this.comm = comm;
        this.pointer = Handle.open(windows, comm);
        pointer.sync.lock("lock", 0, false, WindowTarget.Locking.NEVER);
    }

    long fetchAndAdd(long items) {
        return update(Predefined.SUM, items);
    }

    void set(long items) {
        var _ = update(Predefined.REPLACE, items);
    }

    /** Collective. */
    void prepareLock() {
        lock = lock == null ? Handle.open(windows, comm) : lock;
    }

    <T extends @Nullable Object> T locked(boolean isExclusive, Supplier<T> access) {
        while (isLocking) {
            comm.runtime.progress.progressOnce();
        }
        WindowSync sync = requireNonNull(lock).sync;
        isLocking = true;
        try {
            sync.lock("lock", 0, isExclusive, WindowTarget.Locking.NOW);
            T result = access.get();
            sync.unlock(0);
            return result;
        } finally {
            isLocking = false;
        }
    }

    /** It does not wait. */
    void close() {
        try {
            pointer.sync.unlock(0);
        } catch (MpiException rankZeroHasDied) {
            // The epoch has ended all the same.
        }
        var _ = pointer.sync.end("close");
        if (lock != null) {
            var _ = lock.sync.end("close");
        }
    }

    private long update(Predefined op, long operand) {
        return pointer.atomics.scalar(Element.LONG, ReduceOp.of(op), operand, 0, 0, 0);
    }
}
