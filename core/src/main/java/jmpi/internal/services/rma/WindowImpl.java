package jmpi.internal.services.rma;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.BufferViews;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.memory.UserAllocator;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.comm.IntraCommFactory;
import jmpi.internal.comm.Recovery;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.transport.registration.ExplicitRegistration;
import jmpi.internal.transport.registration.RemoteRegistration;
import jmpi.internal.transport.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/** One rank's part of a window, with its collective creation and its freeing. Callers have entered the guard. */
public final class WindowImpl {
    /** Sent as {@link WindowInfo#lock} by a rank that had no memory for the window. */
    private static final long FAILED = -1;

    public final CommImpl comm;

    final Regions regions = new Regions();

    /** Holds the views of other ranks' memory. */
    final Arena views = Arena.ofShared();

    final boolean isDynamic;

    WindowTarget[] targets = new WindowTarget[0];

    /** Whether some accesses to this rank must go through its {@link TargetServer}. */
    boolean serves;

    public @Nullable BufferDescriptor buffer;

    private final RankRuntime runtime;
    private final WindowRegistry windows;

    private final HostMemory host;

    private final WindowContext window;

    private boolean hasGaps;

    private long lock = SharedHeap.FULL;

    private UserAllocator.@Nullable Lease allocated;

    private @Nullable MpiException failure;

    private @Nullable ExplicitRegistration reservation;

    private @Nullable TargetServer server;

    private WindowImpl(WindowRegistry windows, CommImpl parent, boolean isDynamic) {
        this.runtime = parent.runtime;
        this.windows = windows;
        this.host = runtime.transports.host();
        this.isDynamic = isDynamic;
        this.comm = new IntraCommFactory(parent).ofAllRanks(null);
        this.window = new WindowContext(
                runtime.engine, runtime.progress, runtime.transports, windows.atomics, comm.internal().context);
        comm.setName("a window of " + parent.context.name());
        runtime.engine.faults.communicators.markIndivisible(comm.context.context());
        localPeers().forEach(host::retainHeap);
        windows.onOpen(window.context().context(), views.scope());
    }

    public static WindowImpl allocate(WindowRegistry windows, CommImpl parent, Datatype type, long count) {
        long bytes = type.roomFor(count);
        return new WindowImpl(windows, parent, false).setUp(parts -> {
            BufferDescriptor memory = parts.allocate(type, bytes);
            parts.expose(new Region(memory.memory, 0, memory.bytes, type.element), Math.max(1, type.extent()));
            parts.buffer = memory.as(type, 0, count);
        });
    }

    public static WindowImpl allocateShared(WindowRegistry windows, CommImpl parent, Datatype type, long count) {
        long bytes = type.roomFor(count);
        for (int rank = 0; rank < parent.size(); rank++) {
            if (!parent.runtime.transports.host().isSharedWith(parent.context.peer(rank))) {
                throw new MpiException(
                        MpiException.Reason.STATE,
                        "rank " + rank + " shares no memory with this rank; make the window from splitShared's result");
            }
        }
        return new WindowImpl(windows, parent, false).setUp(parts -> {
            BlockLayout blocks = BlockLayout.of(parts.comm.collectives.allGather(bytes));
            BufferDescriptor all = parts.allocate(type, parent.rank() == 0 ? blocks.total() : 0);
            parts.regions.add(new Region(all.memory, 0, all.bytes, Element.BYTE));
            long location =
                    parts.comm.collectives.bcast(parts.host.locate(all.memory, 0), 0) + blocks.offset(parent.rank());
            parts.exchangeInfo(bytes, Math.max(1, type.extent()), type.element, 0, location);
            parts.buffer = bytesOf(parts.view(parent.rank()).orElseThrow()).as(type, 0, count);
        });
    }

    public static WindowImpl create(WindowRegistry windows, CommImpl parent, BufferDescriptor buffer, long unitBytes) {
        parent.runtime.buffers.writable(buffer, "buffer");
        if (unitBytes < 1 || unitBytes > Datatype.MAX_BYTES) {
            throw ArgumentChecks.outOfRange(MpiException.Reason.COUNT, "unitBytes", unitBytes, 1, Datatype.MAX_BYTES);
        }
        return new WindowImpl(windows, parent, false).setUp(parts -> {
            parts.expose(regionOf(buffer), unitBytes);
            parts.buffer = buffer;
        });
    }

    public static WindowImpl createDynamic(WindowRegistry windows, CommImpl parent) {
        return new WindowImpl(windows, parent, true).setUp(parts -> {
            // Displacement 0 stays empty, so that it can stand for none.
            parts.regions.add(new Region(ContiguousMemory.ADDRESSES, 0, 0, Element.BYTE));
            parts.exchangeInfo(Long.MAX_VALUE / 2, 1, Element.BYTE, parent.rank(), HostMemory.NOT_SHARED);
        });
    }

    public long attach(BufferDescriptor region) {
        checkDynamic();
        return regions.add(regionOf(runtime.buffers.writable(region, "buffer")));
    }

    public void detach(long displacement) {
        checkDynamic();
        if (displacement == 0 || !regions.remove(displacement)) {
            throw new MpiException(MpiException.Reason.RANGE, "nothing is attached at displacement " + displacement);
        }
    }

    private static BufferDescriptor bytesOf(MemorySegment segment) {
        return BufferViews.of(segment, Datatype.BYTE, ByteOrder.nativeOrder());
    }

    private void checkDynamic() {
        if (!isDynamic) {
            throw new MpiException(MpiException.Reason.STATE, "only a dynamic window has memory attached");
        }
    }

    private static Region regionOf(BufferDescriptor buffer) {
        return new Region(buffer.memory, buffer.offset, buffer.bytes, buffer.element);
    }

    public Optional<MemorySegment> view(int rank) {
        WindowTarget target = targets[ArgumentChecks.checkRank("rank", rank, targets.length)];
        if (allocated != null
                && rank == comm.rank()
                && target.info.bytes() == allocated.segment().byteSize()) {
            return Optional.of(allocated.segment());
        }
        return target.address == Memory.NO_ADDRESS
                ? Optional.empty()
                : Optional.of(RawMemory.view(target.address, target.info.bytes(), views));
    }

    /** Ends the program's use. The memory stays exposed until all ranks have closed; the result completes then. */
    PendingOperation close() {
        // Agree if the job outlives deaths: a death would end a barrier while survivors still access this memory.
        PendingOperation everyone = IntStream.of(comm.context.peers()).anyMatch(runtime.engine.faults.notices::outlives)
                ? new Recovery(comm).startBarrier()
                : comm.collectives.startBarrier();
        // Count as a running collective, so that the freed communicator still gets the deaths that the server needs.
        comm.collectives.team.onStarted();
        runtime.progress.whenDone(everyone, () -> {
            if (everyone.failure() == null) {
                destroy();
            } else {
                // Other ranks may still reach the memory, which therefore stays.
                windows.onGone(window.context().context());
            }
            comm.collectives.team.onFinished();
        });
        windows.onClose(window.context().context(), comm.group(), everyone);
        closeOwnUse();
        return everyone;
    }

    /** Runs the set-up steps. A fault closes the window, since other ranks may have succeeded and be using it. */
    private WindowImpl setUp(Consumer<WindowImpl> steps) {
        boolean haveAllCome = false;
        try {
            comm.collectives.barrier();
            haveAllCome = true;
            steps.accept(this);
            return this;
        } catch (MpiException e) {
            if (CommunicatorFaults.isFault(e)) {
                var _ = close();
                if (!haveAllCome) {
                    // Do not wait for this close: a rank without the communicator never closes. Nothing is exposed yet.
                    windows.onGone(window.context().context());
                }
            }
            throw e;
        }
    }

    private IntStream localPeers() {
        return IntStream.of(comm.context.peers()).filter(host::isSharedWith);
    }

    private BufferDescriptor allocate(Datatype type, long bytes) {
        hasGaps = !type.map.isDense();
        tryToAllocate(bytes);
        if (comm.collectives.allReduceMax(allocated == null ? 1 : 0) != 0) {
            windows.awaitThoseClosedByAll(comm);
            tryToAllocate(bytes);
        }
        return allocated == null ? BufferDescriptor.of(new byte[0]) : bytesOf(allocated.segment());
    }

    private void tryToAllocate(long bytes) {
        try {
            allocated = allocated == null ? runtime.allocator.allocate(bytes) : allocated;
            failure = null;
        } catch (MpiException e) {
            failure = e;
        }
    }

    private void expose(Region region, long unitBytes) {
        regions.add(region);
        boolean isOurs = region.memory().address(region.offset()) != Memory.NO_ADDRESS;
        // Keep only jmpi's own memory registered. The program may free other memory at any time.
        if (isOurs && spansHosts() && region.memory() instanceof ContiguousMemory flat) {
            reservation = new ExplicitRegistration(runtime.transports.cache(), flat, region.offset(), region.bytes());
        }
        exchangeInfo(
                region.bytes(),
                unitBytes,
                region.element(),
                comm.rank(),
                host.locate(region.memory(), region.offset()));
    }

    private void exchangeInfo(long bytes, long unitBytes, Element element, int heapOwner, long location) {
        lock = failure == null ? host.heap().allocate(WindowLock.BYTES) : SharedHeap.FULL;
        serves = location == HostMemory.NOT_SHARED || spansHosts();
        if (serves && lock != SharedHeap.FULL) {
            server = new TargetServer(window, regions, new WindowLock(lock));
            server.listen();
        }
        long lockLocation = lock == SharedHeap.FULL ? FAILED : host.locate(ContiguousMemory.ADDRESSES, lock);
        LongBuffer all = LongBuffer.wrap(comm.collectives.allGather(
                new WindowInfo(bytes, unitBytes, element, hasGaps, heapOwner, location, lockLocation).words()));
        WindowInfo[] infos = new WindowInfo[comm.size()];
        for (int rank = 0; rank < infos.length; rank++) {
            infos[rank] = WindowInfo.read(all);
            if (infos[rank].lock() == FAILED) {
                closeOwnUse();
                destroy();
                throw failure != null
                        ? failure
                        : new MpiException(
                                MpiException.Reason.NO_MEMORY,
                                "rank " + rank
                                        + " has no room for the window in its shared heap; raise JMPI_MAX_SHARED");
            }
        }
        IntFunction<@Nullable RemoteRegistration> pinned = spansHosts() ? exchangeKeys() : _ -> null;
        targets = new WindowTarget[infos.length];
        Arrays.setAll(targets, rank -> new WindowTarget(window, rank, infos[rank], pinned.apply(rank)));
    }

    private IntFunction<@Nullable RemoteRegistration> exchangeKeys() {
        BufferDescriptor own =
                bytesOf(reservation == null ? MemorySegment.ofArray(new byte[0]) : reservation.describe());
        long[] lengths = comm.collectives.allGather(own.bytes);
        BlockLayout blocks = BlockLayout.of(lengths);
        BufferDescriptor keys = BufferDescriptor.temporary(Element.BYTE, blocks.total());
        comm.collectives.allGatherv(own, keys, blocks);
        MemorySegment kept = Arena.ofAuto().allocate(blocks.total());
        keys.copyTo(bytesOf(kept));
        return rank -> {
            int peer = comm.context.peer(rank);
            return lengths[rank] == 0 || host.isSharedWith(peer)
                    ? null
                    : new RemoteRegistration(
                            requireNonNull(runtime.transports.cache()),
                            peer,
                            kept.asSlice(blocks.offset(rank), lengths[rank]));
        };
    }

    private boolean spansHosts() {
        return !IntStream.of(comm.context.peers()).allMatch(host::isSharedWith);
    }

    private void closeOwnUse() {
        comm.free();
        comm.guard.unusable = "the window was freed";
        views.close();
        localPeers().forEach(host::releaseHeap);
        if (allocated != null) {
            allocated.close();
            runtime.reclaim();
        }
    }

    private void destroy() {
        windows.onGone(window.context().context());
        if (server != null) {
            server.stop();
        }
        if (reservation != null) {
            reservation.close();
        }
        regions.clear();
        if (lock != SharedHeap.FULL) {
            host.heap().free(lock, WindowLock.BYTES);
        }
    }
}
