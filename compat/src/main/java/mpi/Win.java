package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Consumer;
import jmpi.Buf;
import jmpi.Type;
import jmpi.Window;
import jmpi.WindowAssertion;
import org.jspecify.annotations.Nullable;

/**
 * A window for one-sided calls. Sizes and displacement units count the buffer's own elements. A buffer from
 * {@link MPI#newByteBuffer} or its kin gives the fastest kind. Of the assertions, only {@link MPI#MODE_NOCHECK} on a
 * lock has an effect.
 */
public final class Win extends WinAccesses implements Freeable {
    public static final int WIN_NULL = 0;
    public static final int FLAVOR_PRIVATE = 0;
    public static final int FLAVOR_SHARED = 1;

    private final Attributes attributes = new Attributes(Attributes.Kind.WINDOW);
    private final Map<Buffer, Long> attached = Collections.synchronizedMap(new IdentityHashMap<>());
    private final MemorySegment memory;
    private final int unitBytes;
    private @Nullable Window window;
    private Map<String, String> hints;
    private String name = "";

    /** {@code MPI_Win_create}. */
    public Win(Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) {
        this(comm.errors.call(() -> partOf(base, size)), dispUnit * Views.elementBytes(base), info, comm);
    }

    /**
     * {@code MPI_Win_allocate}: exposes {@code base}, like the other constructor, unless it is too small: then the
     * memory is new and zeroed.
     */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, Buffer base, int flavor) {
        this(
                comm.errors.call(() -> size <= base.capacity()
                        ? partOf(base, size)
                        : Views.segmentOf(Job.allocate(size, Views.elementBytes(base)))),
                dispUnit * Views.elementBytes(base),
                info,
                comm);
    }

    /**
     * {@code MPI_Win_create_dynamic}: makes a dynamic window. This API has no way to learn the displacement of what is
     * attached; core's has.
     */
    public Win(@Nullable Info info, Comm comm) {
        this.memory = MemorySegment.NULL;
        this.unitBytes = 1;
        this.hints = Info.hintsOf(info);
        this.window = comm.errors.call(() -> oneGroup(comm).createDynamicWindow());
    }

    private Win(MemorySegment memory, int unitBytes, @Nullable Info info, Comm comm) {
        this.memory = memory;
        this.unitBytes = unitBytes;
        this.hints = Info.hintsOf(info);
        this.window = comm.errors.call(() -> oneGroup(comm).createWindow(Buf.of(memory, Type.BYTE), unitBytes));
    }

    /** {@code MPI_Win_create_keyval}. */
    public static int createKeyval() {
        return Attributes.createKey(Attributes.Kind.WINDOW);
    }

    /** {@code MPI_Win_free_keyval}. */
    public static void freeKeyval(int keyval) {
        Errors.WORLD.run(() -> Attributes.freeKey(Attributes.Kind.WINDOW, keyval));
    }

    /** {@code MPI_Win_attach}. */
    public void attach(Buffer base, int size) {
        errors.run(() -> attached.put(base, core().attach(Buf.of(partOf(base, size), Type.BYTE))));
    }

    /** {@code MPI_Win_detach}. */
    public void detach(Buffer base) {
        errors.run(() -> {
            if (!(attached.remove(base) instanceof Long displacement)) {
                throw new MPIException(MPI.ERR_BASE, "the buffer is not attached");
            }
            core().detach(displacement);
        });
    }

    /** {@code MPI_Win_get_group}. */
    public Group getGroup() {
        return new Group(errors.call(this::core).group());
    }

    /** {@code MPI_Win_fence}. */
    public void fence(int assertion) {
        run(Window::fence);
    }

    /** {@code MPI_Win_start}. */
    public void start(Group group, int assertion) {
        run(core -> core.start(Group.coreOf(group)));
    }

    /** {@code MPI_Win_complete}. */
    public void complete() {
        run(Window::complete);
    }

    /** {@code MPI_Win_post}. */
    public void post(Group group, int assertion) {
        run(core -> core.post(Group.coreOf(group)));
    }

    /** {@code MPI_Win_wait}. */
    public void waitFor() {
        run(Window::waitFor);
    }

    /** {@code MPI_Win_test}. */
    public boolean test() {
        return errors.call(() -> core().test());
    }

    /** {@code MPI_Win_lock}. */
    public void lock(int lockType, int rank, int assertion) {
        run(core -> {
            checkMayLock();
            switch (lockType) {
                case MPI.LOCK_EXCLUSIVE -> core.lock(rank, assertionsOf(assertion));
                case MPI.LOCK_SHARED -> core.lockShared(rank, assertionsOf(assertion));
                default ->
                    throw new MPIException(
                            MPI.ERR_LOCKTYPE,
                            "lockType is " + lockType + " but must be MPI.LOCK_EXCLUSIVE or MPI.LOCK_SHARED");
            }
        });
    }

    /** {@code MPI_Win_unlock}. */
    public void unlock(int rank) {
        run(core -> core.unlock(rank));
    }

    /** {@code MPI_Win_lock_all}. */
    public void lockAll(int assertion) {
        run(core -> {
            checkMayLock();
            core.lockAll(assertionsOf(assertion));
        });
    }

    /** {@code MPI_Win_unlock_all}. */
    public void unlockAll() {
        run(Window::unlockAll);
    }

    /** {@code MPI_Win_sync}. */
    public void sync() {
        run(Window::sync);
    }

    /** {@code MPI_Win_flush}. */
    public void flush(int targetRank) {
        run(core -> core.flush(targetRank));
    }

    /** {@code MPI_Win_flush_all}. */
    public void flushAll() {
        run(Window::flushAll);
    }

    /** {@code MPI_Win_flush_local}. */
    public void flushLocal(int targetRank) {
        run(core -> core.flushLocal(targetRank));
    }

    /** {@code MPI_Win_flush_local_all}. */
    public void flushLocalAll() {
        run(Window::flushLocalAll);
    }

    /** {@code MPI_Win_free}. */
    @Override
    public void free() {
        run(Window::free);
        window = null;
    }

    /** {@code MPI_Win_set_errhandler}. */
    public void setErrhandler(Errhandler errhandler) {
        errors.set(errhandler);
    }

    /** {@code MPI_Win_get_errhandler}. */
    public Errhandler getErrhandler() {
        return errors.handler;
    }

    /** {@code MPI_Win_call_errhandler}. */
    public void callErrhandler(int errorCode) {
        errors.raise(errorCode);
    }

    /** {@code MPI_Win_set_attr}: keeps a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) {
        errors.run(() -> attributes.set(keyval, value));
    }

    /**
     * {@code MPI_Win_get_attr}: {@link MPI#WIN_BASE} gives a {@code Long}; the size and the unit are {@code Integer}s,
     * in bytes.
     */
    public @Nullable Object getAttr(int keyval) {
        return errors.<@Nullable Object>call(() -> switch (keyval) {
            case MPI.WIN_BASE -> (Object) memory.address();
            case MPI.WIN_SIZE -> (Object) Counts.narrow(memory.byteSize());
            case MPI.WIN_DISP_UNIT -> (Object) unitBytes;
            default -> attributes.get(keyval);
        });
    }

    /** {@code MPI_Win_delete_attr}. */
    public void deleteAttr(int keyval) {
        errors.run(() -> attributes.delete(keyval));
    }

    /** {@code MPI_Win_get_info}. */
    public Info getInfo() {
        return new Info(hints);
    }

    /** {@code MPI_Win_set_info}. */
    public void setInfo(Info info) {
        hints = Info.hintsOf(info);
    }

    /** {@code MPI_Win_get_name}. */
    public String getName() {
        return name;
    }

    /** {@code MPI_Win_set_name}. */
    public void setName(String name) {
        run(core -> core.setName(name));
        this.name = name;
    }

    @Override
    Window core() {
        if (window == null) {
            throw new MPIException(MPI.ERR_WIN, "the window was freed");
        }
        return window;
    }

    private static MemorySegment partOf(Buffer base, int size) {
        if (size < 0) {
            throw new MPIException(MPI.ERR_SIZE, "size is " + size + " but must not be negative");
        }
        // Ranks that nobody accesses often pass an empty buffer, with the size that the others have.
        return Views.segmentOf(base).asSlice(0, (long) Math.min(size, base.capacity()) * Views.elementBytes(base));
    }

    private static jmpi.Comm oneGroup(Comm comm) {
        if (comm.core() instanceof jmpi.Comm ranks) {
            return ranks;
        }
        throw new MPIException(MPI.ERR_COMM, "an Intercomm cannot have a window; merge it");
    }

    private static WindowAssertion[] assertionsOf(int modes) {
        return (modes & MPI.MODE_NOCHECK) == 0
                ? new WindowAssertion[0]
                : new WindowAssertion[] {WindowAssertion.NO_CHECK};
    }

    private void checkMayLock() {
        if (Boolean.parseBoolean(hints.get("no_locks"))) {
            throw new MPIException(MPI.ERR_RMA_SYNC, "the window's info has no_locks");
        }
    }

    private void run(Consumer<Window> call) {
        errors.run(() -> call.accept(core()));
    }
}
