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

    public Win(Buffer base, int size, int dispUnit, @Nullable Info info, Comm comm) {
        this(comm.errors.call(() -> partOf(base, size)), dispUnit * Views.elementBytes(base), info, comm);
    }

    /** Exposes {@code base}, like the other constructor, unless it is too small: then the memory is new and zeroed. */
    public Win(int size, int dispUnit, @Nullable Info info, Comm comm, Buffer base, int flavor) {
        this(
                comm.errors.call(() -> size <= base.capacity()
                        ? partOf(base, size)
                        : Views.segmentOf(Job.allocate(size, Views.elementBytes(base)))),
                dispUnit * Views.elementBytes(base),
                info,
                comm);
    }

    /** Makes a dynamic window. This API has no way to learn the displacement of what is attached; core's has. */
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

    public static int createKeyval() {
        return Attributes.createKey(Attributes.Kind.WINDOW);
    }

    public static void freeKeyval(int keyval) {
        Errors.WORLD.run(() -> Attributes.freeKey(Attributes.Kind.WINDOW, keyval));
    }

    public void attach(Buffer base, int size) {
        errors.run(() -> attached.put(base, core().attach(Buf.of(partOf(base, size), Type.BYTE))));
    }

    public void detach(Buffer base) {
        errors.run(() -> {
            if (!(attached.remove(base) instanceof Long displacement)) {
                throw new MPIException(MPI.ERR_BASE, "the buffer is not attached");
            }
            core().detach(displacement);
        });
    }

    public Group getGroup() {
        return new Group(errors.call(this::core).group());
    }

    public void fence(int assertion) {
        run(Window::fence);
    }

    public void start(Group group, int assertion) {
        run(core -> core.start(Group.coreOf(group)));
    }

    public void complete() {
        run(Window::complete);
    }

    public void post(Group group, int assertion) {
        run(core -> core.post(Group.coreOf(group)));
    }

    public void waitFor() {
        run(Window::waitFor);
    }

    public boolean test() {
        return errors.call(() -> core().test());
    }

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

    public void unlock(int rank) {
        run(core -> core.unlock(rank));
    }

    public void lockAll(int assertion) {
        run(core -> {
            checkMayLock();
            core.lockAll(assertionsOf(assertion));
        });
    }

    public void unlockAll() {
        run(Window::unlockAll);
    }

    public void sync() {
        run(Window::sync);
    }

    public void flush(int targetRank) {
        run(core -> core.flush(targetRank));
    }

    public void flushAll() {
        run(Window::flushAll);
    }

    public void flushLocal(int targetRank) {
        run(core -> core.flushLocal(targetRank));
    }

    public void flushLocalAll() {
        run(Window::flushLocalAll);
    }

    @Override
    public void free() {
        run(Window::free);
        window = null;
    }

    public void setErrhandler(Errhandler errhandler) {
        errors.set(errhandler);
    }

    public Errhandler getErrhandler() {
        return errors.handler;
    }

    public void callErrhandler(int errorCode) {
        errors.raise(errorCode);
    }

    /** Keeps a serialised copy of the value. */
    public void setAttr(int keyval, @Nullable Object value) {
        errors.run(() -> attributes.set(keyval, value));
    }

    /** {@link MPI#WIN_BASE} gives a {@code Long}; the size and the unit are {@code Integer}s, in bytes. */
    public @Nullable Object getAttr(int keyval) {
        return errors.<@Nullable Object>call(() -> switch (keyval) {
            case MPI.WIN_BASE -> (Object) memory.address();
            case MPI.WIN_SIZE -> (Object) Counts.narrow(memory.byteSize());
            case MPI.WIN_DISP_UNIT -> (Object) unitBytes;
            default -> attributes.get(keyval);
        });
    }

    public void deleteAttr(int keyval) {
        errors.run(() -> attributes.delete(keyval));
    }

    public Info getInfo() {
        return new Info(hints);
    }

    public void setInfo(Info info) {
        hints = Info.hintsOf(info);
    }

    public String getName() {
        return name;
    }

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
