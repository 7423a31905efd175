package jmpi.internal.services.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.SequencedSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.operation.PendingOperation;
import org.jspecify.annotations.Nullable;

/** One rank's part of an open file. Callers have entered its communicator's guard. */
public final class FileImpl {
    public enum Direction {
        READ,
        WRITE
    }

    public enum Scope {
        INDEPENDENT,
        COLLECTIVE
    }

    /** Where an access starts. */
    public enum Pointer {
        EXPLICIT,
        OWN,
        SHARED
    }

    public final CommImpl comm;

    /** The path that error messages show. */
    public final Path path;

    public long position;
    public boolean isAtomic;
    final LocalFile local;
    final DiskResources disk;
    final @Nullable Object identity;

    /** Whether any rank reaches it by NFS. */
    final boolean isOnNfs;

    Striping striping;
    int[] aggregators;
    CollectiveAccess.@Nullable Round round;

    /** The failure of the first write that failed, kept even after it has been reported to the program. */
    @Nullable
    MpiException firstFailedWrite;

    private final OpenFiles files;
    private final Path actualPath;
    private final Set<OpenOption> options;
    private final SharedState shared;

    /** The failed writes whose outcome the program has not asked for. */
    private final SequencedSet<FileOperation> unreported = new LinkedHashSet<>();

    private final SequencedSet<FileOperation> running = new LinkedHashSet<>();

    /** Collective calls take their steps one call after the other, or the ranks would mix them up. */
    private final ArrayDeque<Runnable> queuedCollectives = new ArrayDeque<>();

    private FileView view = FileView.WHOLE;
    private boolean hasBegunClosing;
    private @Nullable FileClosing closing;

    /** Collective. */
    private FileImpl(
            OpenFiles files, CommImpl comm, Path path, Path actualPath, Set<OpenOption> options, LocalFile local) {
        this.files = files;
        this.comm = comm;
        this.path = path;
        this.actualPath = actualPath;
        this.options = options;
        this.local = local;
        this.disk = new DiskResources(local);
        this.identity = FileLookup.identityOf(actualPath);
        this.isOnNfs = comm.collectives.allReduceMax(local instanceof NfsFile ? 1 : 0) != 0;
        Striping own = comm.rank() == 0 ? Striping.of(actualPath) : Striping.DEFAULT;
        int[] words = {own.bytes(), own.count()};
        comm.collectives.bcast(BufferDescriptor.of(words), 0);
        this.striping = new Striping(words[0], words[1]);
        this.aggregators = striping.aggregators(hostsOf(comm));
        this.shared = new SharedState(files.windows, comm);
    }

    /**
     * Opens {@code actualPath}, which error messages show as {@code path}. Rank 0 creates or empties it before the
     * others open it.
     */
    public static FileImpl open(OpenFiles files, CommImpl parent, Path path, Path actualPath, OpenOption... given) {
        Set<OpenOption> options = checked(given);
        CommImpl comm = new IntraCommFactory(parent).ofAllRanks(null);
        comm.setName("the file " + path);
        comm.runtime.engine.faults.communicators.markIndivisible(comm.context.context());
        Set<OpenOption> own = new HashSet<>(options);
        List.of(APPEND, DELETE_ON_CLOSE).forEach(own::remove);
        if (comm.rank() != 0) {
            List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING).forEach(own::remove);
        }
        List<LocalFile> opened = new ArrayList<>();
        try {
            files.awaitClosed(comm, actualPath, options.contains(WRITE) || options.contains(DELETE_ON_CLOSE));
            FileErrors.runOnFirst(comm, "open", path, () -> opened.add(LocalFile.open(actualPath, own)));
            FileErrors.runOnAll(
                    comm,
                    "open",
                    path,
                    comm.rank() == 0 ? () -> {} : () -> opened.add(LocalFile.open(actualPath, own)));
            FileImpl file = new FileImpl(files, comm, path, actualPath, options, opened.getFirst());
            comm.runtime.transports.resources().closeWithRank(file.disk);
            if (options.contains(APPEND)) {
                FileErrors.runOnFirst(comm, "open", path, () -> file.position = file.local.size());
                file.position = comm.collectives.bcast(file.position, 0);
                file.seekShared(file.position);
            }
            files.add(file);
            return file;
        } catch (MpiException e) {
            opened.forEach(file -> FileErrors.attempt("close", path, file::close));
            comm.free();
            throw e;
        }
    }

    public long size() {
        long[] bytes = new long[1];
        FileErrors.run("find the size of", path, () -> bytes[0] = local.size());
        return bytes[0];
    }

    public void resize(long bytes, boolean preallocates) {
        checkOpenFor(true);
        if (bytes < 0) {
            throw new MpiException(MpiException.Reason.COUNT, "the size is " + bytes + " but must not be negative");
        }
        awaitRunning();
        var _ = agreedOn("the size", bytes);
        FileErrors.runOnFirst(comm, "set the size of", path, () -> {
            if (preallocates) {
                local.preallocate(bytes, options.contains(READ));
            } else {
                local.setSize(bytes);
            }
        });
    }

    public void sync() {
        awaitRunning();
        MpiException failure = options.contains(WRITE) ? FileErrors.attempt("sync", path, local::sync) : null;
        FileErrors.throwOnAll(comm, path, takeUnreported() instanceof MpiException write ? write : failure);
    }

    public void setView(FileView next) {
        seekShared(0);
        view = next;
        position = 0;
    }

    public void setAtomic(boolean atomic) {
        awaitRunning();
        if (agreedOn("atomic", atomic ? 1 : 0) != 0) {
            shared.prepareLock();
        }
        isAtomic = atomic;
    }

    public void setStripeBytes(int bytes) {
        if (!Striping.isValidLength(bytes)) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "bytes is " + bytes + " but must be a multiple of " + Striping.MIN_BYTES + ", up to "
                            + Striping.MAX_BYTES);
        }
        awaitRunning();
        striping = new Striping((int) agreedOn("bytes", bytes), striping.count());
    }

    public void setStripeCount(int count) {
        if (count < 1) {
            throw new MpiException(MpiException.Reason.COUNT, "count is " + count + " but must be positive");
        }
        awaitRunning();
        striping = new Striping(striping.bytes(), (int) agreedOn("count", count));
        aggregators = striping.aggregators(hostsOf(comm));
    }

    public long byteOffset(long items) {
        return view.fileOffset(view.streamOffset(items, 1));
    }

    public long endPosition() {
        return view.itemsBefore(size());
    }

    public void seek(long items) {
        var _ = view.streamOffset(items, 0);
        position = items;
    }

    public long sharedPosition() {
        return shared.fetchAndAdd(0);
    }

    public void seekShared(long items) {
        var _ = view.streamOffset(items, 0);
        awaitRunning();
        long agreed = agreedOn("the offset", items);
        if (comm.rank() == 0) {
            shared.set(agreed);
        }
        comm.collectives.barrier();
    }

    /**
     * Starts an access. The offset counts only with {@link Pointer#EXPLICIT}, and a collective one by the shared
     * pointer is in rank order.
     */
    public PendingOperation start(
            Direction direction,
            Scope scope,
            Pointer pointer,
            long offset,
            BufferDescriptor buffer,
            boolean isBlocking) {
        boolean writes = direction == Direction.WRITE;
        boolean isCollective = scope == Scope.COLLECTIVE;
        long items = itemsIn(writes, buffer);
        FileAccess access = new FileAccess(writes, view, pointer == Pointer.OWN ? position : offset, buffer);
        if (pointer == Pointer.SHARED) {
            access = new FileAccess(
                    writes, view, isCollective ? reserveInOrder(items) : shared.fetchAndAdd(items), buffer);
        }
        comm.runtime.engine.effects++;
        position += pointer == Pointer.OWN ? items : 0;
        return isCollective ? startCollective(access, isBlocking) : startAlone(access, isBlocking);
    }

    /** Ends this rank's use without waiting for another. The rank's exit waits until all have done so. */
    public void close() {
        close(false);
    }

    /** @param isLeftOpen whether the rank is leaving the job, which then waits for no closing of other ranks */
    void close(boolean isLeftOpen) {
        if (!hasBegunClosing) {
            FileClosing last = startClosing(isLeftOpen);
            last.hasCaller = false;
            if (last.ownFailure != null) {
                throw last.ownFailure;
            }
        }
    }

    /** Waits until all ranks have closed, and throws what any of them has to report. */
    public void closeAll() {
        awaitRunning();
        // Another thread may have closed it meanwhile.
        comm.guard.checkUsable();
        FileClosing last = startClosing(false);
        comm.runtime.progress.await(last);
        if (isOnNfs) {
            var _ = FileErrors.attempt("close", path, () -> FileLookup.refresh(actualPath));
        }
        last.throwIfFailed();
    }

    boolean isClosed() {
        return closing != null;
    }

    boolean changesFile() {
        return options.contains(WRITE) || options.contains(DELETE_ON_CLOSE);
    }

    void awaitClosedByAll() {
        comm.runtime.progress.await(requireNonNull(closing));
    }

    void delete() throws IOException {
        FileLookup.deleteIfSame(actualPath, identity);
    }

    void onReported(FileOperation operation) {
        unreported.remove(operation);
    }

    /** Revokes the communicator after a collective's message has failed, so that no rank keeps waiting for this one. */
    void onOutOfStep(MpiException cause) {
        if (!CommunicatorFaults.isFault(cause) && !running.isEmpty()) {
            comm.runtime.engine.faults.revoke(comm.context.context());
        }
    }

    private static Set<OpenOption> checked(OpenOption[] given) {
        Set<OpenOption> options = new HashSet<>(Arrays.asList(given));
        if (options.contains(APPEND) && !options.contains(READ)) {
            options.add(WRITE);
        }
        if (!options.contains(WRITE)) {
            options.add(READ);
            if (Stream.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING).anyMatch(options::contains)) {
                throw new MpiException(
                        MpiException.Reason.STATE, "the options " + Arrays.toString(given) + " need WRITE");
            }
        }
        return options;
    }

    private static int[] hostsOf(CommImpl comm) {
        return IntStream.of(comm.context.peers())
                .map(comm.runtime.transports.processes()::hostOf)
                .toArray();
    }

    private long itemsIn(boolean writes, BufferDescriptor buffer) {
        checkOpenFor(writes);
        var _ = writes
                ? comm.runtime.buffers.readable(buffer, "buffer")
                : comm.runtime.buffers.writable(buffer, "buffer");
        if (view.isEmpty()) {
            return 0;
        }
        if (buffer.bytes % view.etype.size != 0
                || (buffer.bytes > 0 && !view.etype.element.accepts(buffer.element, buffer.bytes))) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "buffer is " + buffer + ", which is no whole number of the view's items, " + view.etype);
        }
        return buffer.bytes / view.etype.size;
    }

    private void checkOpenFor(boolean writes) {
        if (!options.contains(writes ? WRITE : READ)) {
            throw new MpiException(
                    MpiException.Reason.STATE,
                    path + " was opened without the option " + (writes ? WRITE : READ),
                    writes ? new NonWritableChannelException() : new NonReadableChannelException());
        }
    }

    private long agreedOn(String name, long value) {
        long[] all = comm.collectives.allGather(value);
        if (LongStream.of(all).anyMatch(other -> other != value)) {
            throw new MpiException(MpiException.Reason.COUNT, name + " must be the same on all ranks");
        }
        return value;
    }

    private long reserveInOrder(long items) {
        awaitRunning();
        BlockLayout blocks = BlockLayout.of(comm.collectives.allGather(items));
        return comm.collectives.bcast(comm.rank() == 0 ? shared.fetchAndAdd(blocks.total()) : 0, 0)
                + blocks.offset(comm.rank());
    }

    private FileOperation startAlone(FileAccess access, boolean isBlocking) {
        FileOperation operation = track(new FileOperation(this, isBlocking), access);
        Consumer<@Nullable MpiException> ending = outcome -> {
            operation.failure = outcome;
            operation.end();
        };
        if (isAtomic) {
            ending.accept(runLocked(operation, access));
            return operation;
        }
        boolean isInline = operation.staysOnThisThread(access.buffer.memory.isConfined());
        operation.onDisk(access.writes ? "write" : "read", isInline, () -> runAlone(access, isInline), ending);
        return operation;
    }

    private FileOperation startCollective(FileAccess access, boolean isBlocking) {
        CollectiveAccess operation = track(new CollectiveAccess(this, access, isBlocking), access);
        if (isAtomic) {
            operation.onDoneAlone(runLocked(operation, access));
        }
        queuedCollectives.addLast(isAtomic ? () -> operation.agreeOnOutcome(operation::end) : operation::begin);
        operation.atEnd(() -> {
            queuedCollectives.removeFirst();
            if (!queuedCollectives.isEmpty()) {
                comm.runtime.progress.later(queuedCollectives.getFirst());
            }
        });
        if (queuedCollectives.size() == 1) {
            queuedCollectives.getFirst().run();
        }
        return operation;
    }

    private @Nullable MpiException runLocked(FileOperation operation, FileAccess access) {
        try {
            return shared.<@Nullable MpiException>locked(
                    access.writes,
                    () -> operation.attempt(access.writes ? "write" : "read", () -> runAlone(access, true)));
        } catch (MpiException e) {
            return e;
        }
    }

    private void runAlone(FileAccess access, boolean isInline) throws IOException {
        Stripe stripe = isInline ? disk.takeStripe(striping.bytes()) : disk.threadsStripe();
        if (isInline) {
            disk.give(stripe);
        }
        access.runAlone(local, stripe);
    }

    private <T extends FileOperation> T track(T operation, FileAccess access) {
        running.add(operation);
        operation.counted = access;
        access.buffer.memory.retain();
        operation.atEnd(() -> {
            running.remove(operation);
            if (access.writes && operation.failure != null) {
                unreported.add(operation);
                firstFailedWrite = firstFailedWrite == null ? operation.failure : firstFailedWrite;
            }
            access.buffer.memory.release();
            if (closing != null && running.isEmpty()) {
                comm.runtime.progress.later(closing::begin);
            }
        });
        return operation;
    }

    private void awaitRunning() {
        while (!running.isEmpty()) {
            comm.runtime.progress.await(running.getFirst());
        }
    }

    /** Returns the failure of a write that the program has not heard of, which the caller must throw. */
    private @Nullable MpiException takeUnreported() {
        try {
            if (!unreported.isEmpty()) {
                unreported.getFirst().throwIfFailed();
            }
            return null;
        } catch (MpiException e) {
            unreported.clear();
            return e;
        }
    }

    private FileClosing startClosing(boolean isLeftOpen) {
        hasBegunClosing = true;
        String closed = "the file " + path + " was closed";
        comm.guard.unusable = closed;
        FileClosing last =
                new FileClosing(files, this, isLeftOpen, options.contains(DELETE_ON_CLOSE) ? this::delete : null);
        finishOwnParts();
        last.note(takeUnreported());
        running.stream()
                .filter(call -> requireNonNull(call.counted).writes)
                .forEach(call -> last.note(call.ownFailure));
        shared.close();
        closing = last;
        last.atEnd(() -> {
            files.remove(this);
            round = null;
            comm.freeOnce();
            comm.guard.unusable = closed;
        });
        if (running.isEmpty()) {
            last.begin();
        }
        comm.runtime.detachedSends.adopt(last, () -> {});
        return last;
    }

    /** Finishes this rank's part of every access, by waiting only for the disk. */
    private void finishOwnParts() {
        for (FileOperation call : List.copyOf(running)) {
            if (call instanceof CollectiveAccess collective && collective.detach() instanceof FileAccess whole) {
                var _ = startAlone(whole, false);
            }
        }
        if (!running.isEmpty() && disk.hasThread()) {
            // The disk thread runs steps in order, so waiting for an empty step waits for all earlier ones.
            FileOperation last = new FileOperation(this, false);
            last.onDisk("close", false, () -> {}, _ -> last.end());
            comm.runtime.progress.await(last);
        }
    }
}
