package jmpi.internal.io;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.TRUNCATE_EXISTING;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.Set;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.MpiException;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.comm.RequestState;
import jmpi.internal.datatype.BlockLayout;
import jmpi.internal.datatype.BufferDescriptor;
import jmpi.internal.fault.CommunicatorFaults;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.rma.WindowRegistry;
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

    private static final int DEFAULT_STRIPE_BYTES = 1 << 20;
    private static final int MIN_STRIPE_BYTES = 64;
    private static final int MAX_STRIPE_BYTES = 256 << 20;
    private static final int MAX_AGGREGATORS_PER_HOST = 8;

    public final CommImpl comm;

    /** What messages call the file. */
    public final Path path;

    public long position;
    public boolean isAtomic;
    final LocalFile local;
    final int[] aggregators;
    int stripeBytes = DEFAULT_STRIPE_BYTES;

    /** The first, even if the program never asked for its outcome. */
    @Nullable
    MpiException failedWrite;

    private final Path actualPath;
    private final Set<OpenOption> options;
    private final SharedState shared;
    private final Arena stripeMemory = Arena.ofShared();
    private final AutoCloseable stripes = this::freeStripes;
    private final ArrayDeque<Stripe> spareStripes = new ArrayDeque<>();
    private final SequencedSet<FileOperation> running = new LinkedHashSet<>();

    /** Collective calls take their steps one call after the other, or the ranks would mix them up. */
    private final ArrayDeque<Runnable> queuedCollectives = new ArrayDeque<>();

    private FileView view = FileView.WHOLE;
    private @Nullable ExecutorService diskThread;

    /** Only that thread uses it. */
    private @Nullable Stripe diskStripe;

    private @Nullable FileOperation closing;

    private FileImpl(
            WindowRegistry windows,
            CommImpl comm,
            Path path,
            Path actualPath,
            Set<OpenOption> options,
            LocalFile local) {
        this.comm = comm;
        this.path = path;
        this.actualPath = actualPath;
        this.options = options;
        this.local = local;
        this.shared = new SharedState(windows, comm);
        ProcessTable processes = comm.runtime.transports.processes();
        Map<Integer, Integer> seenOnHost = new HashMap<>();
        this.aggregators = IntStream.range(0, comm.size())
                .filter(rank -> seenOnHost.merge(processes.hostOf(comm.context.peer(rank)), 1, Integer::sum)
                        <= MAX_AGGREGATORS_PER_HOST)
                .toArray();
    }

    /**
     * Opens {@code actualPath}, which messages call {@code path}. Rank 0 creates or empties it before the others open
     * it.
     */
    public static FileImpl open(
            WindowRegistry windows, CommImpl parent, Path path, Path actualPath, OpenOption... given) {
        Set<OpenOption> options = checked(given);
        CommImpl comm = new IntraCommFactory(parent).ofAllRanks(null);
        comm.setName("the file " + path);
        comm.runtime.engine.faults.communicators.markIndivisible(comm.context.context());
        Set<OpenOption> own = new HashSet<>(options);
        own.removeAll(
                comm.rank() == 0
                        ? List.of(APPEND, DELETE_ON_CLOSE)
                        : List.of(APPEND, DELETE_ON_CLOSE, CREATE, CREATE_NEW, TRUNCATE_EXISTING));
        List<LocalFile> opened = new ArrayList<>();
        try {
            // Some rank may still be using the file under an earlier handle.
            comm.collectives.barrier();
            FileErrors.runOnFirst(comm, "open", path, () -> opened.add(new LocalFile(actualPath, own)));
            FileErrors.runOnAll(
                    comm, "open", path, comm.rank() == 0 ? () -> {} : () -> opened.add(new LocalFile(actualPath, own)));
            FileImpl file = new FileImpl(windows, comm, path, actualPath, options, opened.getFirst());
            comm.runtime.transports.resources().closeWithRank(file.local);
            comm.runtime.transports.resources().closeWithRank(file.stripes);
            if (options.contains(APPEND)) {
                file.position = comm.collectives.bcast(file.size(), 0);
                file.seekShared(file.position);
            }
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
        comm.collectives.barrier();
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
        FileErrors.runOnAll(comm, "sync", path, options.contains(WRITE) ? local::sync : () -> {});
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
        if (bytes < MIN_STRIPE_BYTES || bytes > MAX_STRIPE_BYTES || bytes % MIN_STRIPE_BYTES != 0) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "bytes is " + bytes + " but must be a multiple of " + MIN_STRIPE_BYTES + ", up to "
                            + MAX_STRIPE_BYTES);
        }
        awaitRunning();
        stripeBytes = (int) agreedOn("bytes", bytes);
        spareStripes.clear();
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
    public RequestState start(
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
        comm.runtime.progress.effects++;
        position += pointer == Pointer.OWN ? items : 0;
        return new RequestState(
                comm.guard, isCollective ? startCollective(access, isBlocking) : startAlone(access, isBlocking));
    }

    /** Ends this rank's use. The result is done when all ranks have done so, and the rank's exit waits for that. */
    public RequestState close() {
        if (closing == null) {
            awaitRunning();
            FileOperation last = new FileOperation(this, true);
            closing = last;
            MpiException failure = FileErrors.attempt("close", path, local::close);
            release();
            // The other ranks' descriptors stay valid. Later, the path might name another file.
            if (comm.rank() == 0 && options.contains(DELETE_ON_CLOSE) && failure == null) {
                failure = FileErrors.attempt("delete", path, () -> Files.deleteIfExists(actualPath));
            }
            String closed = "the file " + path + " was closed";
            last.atEnd(() -> {
                comm.freeOnce();
                comm.guard.unusable = closed;
            });
            last.afterCollective(CollectiveVariant.BARRIER, null, null, null, CollectiveCall.NO_ROOT, last::end);
            comm.runtime.detachedSends.adopt(last, () -> {});
            comm.guard.unusable = closed;
            if (failure != null) {
                throw failure;
            }
        }
        return new RequestState(comm.guard, closing);
    }

    Stripe takeStripe() {
        return spareStripes.isEmpty() ? new Stripe(stripeMemory, stripeBytes) : spareStripes.removeLast();
    }

    void give(@Nullable Stripe stripe) {
        if (stripe != null) {
            spareStripes.addLast(stripe);
        }
    }

    ExecutorService diskThread() {
        if (diskThread == null) {
            diskThread = Executors.newSingleThreadExecutor(
                    Thread.ofVirtual().name("jmpi-disk").factory());
        }
        return diskThread;
    }

    /** Follows the failure of a collective call's messages, so that the other ranks do not wait for this one's. */
    void onOutOfStep(MpiException cause) {
        if (!CommunicatorFaults.isFault(cause) && closing == null) {
            comm.runtime.engine.faults.revoke(comm.context.context());
        }
    }

    private static Set<OpenOption> checked(OpenOption[] given) {
        Set<OpenOption> options = new HashSet<>(List.of(given));
        if (options.contains(APPEND) && !options.contains(READ)) {
            options.add(WRITE);
        }
        if (!options.contains(WRITE)) {
            options.add(READ);
            if (!Collections.disjoint(options, List.of(CREATE, CREATE_NEW, TRUNCATE_EXISTING))) {
                throw new MpiException(MpiException.Reason.STATE, "the options " + List.of(given) + " need WRITE");
            }
        }
        return options;
    }

    private long itemsIn(boolean writes, BufferDescriptor buffer) {
        checkOpenFor(writes);
        var _ = writes
                ? comm.runtime.buffers.readable(buffer, "buffer")
                : comm.runtime.buffers.writable(buffer, "buffer");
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
                    MpiException.Reason.STATE, path + " was opened without the option " + (writes ? WRITE : READ));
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
            operation.bytes = access.bytes();
            operation.end();
        };
        if (isAtomic) {
            ending.accept(runLocked(operation, access));
            return operation;
        }
        // The disk's thread takes one access at a time, so all of its accesses share a stripe.
        boolean isInline = operation.staysOnThisThread(access.buffer.memory.isConfined());
        operation.onDisk(access.writes ? "write" : "read", isInline, () -> runAlone(access, isInline), ending);
        return operation;
    }

    private FileOperation startCollective(FileAccess access, boolean isBlocking) {
        CollectiveAccess operation = track(new CollectiveAccess(this, access, isBlocking), access);
        MpiException atomicOutcome = isAtomic ? runLocked(operation, access) : null;
        queuedCollectives.addLast(isAtomic ? () -> operation.endWith(atomicOutcome) : operation::begin);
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
        access.stopAtEndOf(local);
        if (isInline) {
            Stripe stripe = takeStripe();
            give(stripe);
            access.runAlone(local, stripe);
        } else {
            diskStripe = diskStripe == null ? new Stripe(stripeMemory, DEFAULT_STRIPE_BYTES) : diskStripe;
            access.runAlone(local, diskStripe);
        }
    }

    private <T extends FileOperation> T track(T operation, FileAccess access) {
        running.add(operation);
        operation.hasConfinedBuffer = access.buffer.memory.isConfined();
        access.buffer.memory.retain();
        operation.atEnd(() -> {
            running.remove(operation);
            failedWrite = failedWrite == null && access.writes ? operation.failure() : failedWrite;
            access.buffer.memory.release();
        });
        return operation;
    }

    private void awaitRunning() {
        while (!running.isEmpty()) {
            comm.runtime.progress.await(running.getFirst());
        }
    }

    private void release() {
        comm.runtime.transports.resources().closeNow(local);
        comm.runtime.transports.resources().closeNow(stripes);
        shared.close();
    }

    /** The disk's thread reaches a stripe by its address, so it must have ended. */
    private void freeStripes() {
        if (diskThread != null) {
            diskThread.close();
        }
        stripeMemory.close();
    }
}
