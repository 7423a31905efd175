package jmpi.internal.services.rma;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.process.ProcessGroup;
import jmpi.internal.comm.CommImpl;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.startup.runtime.RankRuntime;
import jmpi.internal.transport.spi.RankResources;

/**
 * The windows that hold memory on this rank: those that it has open, and those that it has closed before some others.
 */
public final class WindowRegistry {
    private record Closing(ProcessGroup ranks, PendingOperation everyone) {}

    /** What all of the rank's windows update elements with. */
    final AtomicUpdater atomics;

    /** The open windows by id, each with the scope of its views of other ranks' memory. */
    private final Map<Long, MemorySegment.Scope> open = new HashMap<>();

    private final Map<Long, Closing> closing = new HashMap<>();

    public WindowRegistry(RankRuntime runtime) {
        this.atomics = new AtomicUpdater(runtime.reducer, runtime.transports.arena());
    }

    /** Keeps the segments of windows that the program left open usable after the rank has closed. */
    public void keepOpenWindowsMapped(RankResources resources) {
        open.values().forEach(resources::keepMappedWhileReachable);
    }

    void onOpen(long id, MemorySegment.Scope views) {
        open.put(id, views);
    }

    void onClose(long id, ProcessGroup ranks, PendingOperation everyone) {
        open.remove(id);
        closing.put(id, new Closing(ranks, everyone));
    }

    void onGone(long id) {
        open.remove(id);
        closing.remove(id);
    }

    /**
     * Collectively waits for the release of each closed window whose ranks are all in {@code comm} and have closed it.
     */
    void awaitThoseClosedByAll(CommImpl comm) {
        Map<Long, Closing> own = new HashMap<>(closing);
        long[] mine = open.keySet().stream().mapToLong(Long::longValue).toArray();
        BlockLayout blocks = BlockLayout.of(comm.collectives.allGather(mine.length));
        long[] openSomewhere = new long[(int) blocks.total()];
        comm.collectives.allGatherv(BufferDescriptor.of(mine), BufferDescriptor.of(openSomewhere), blocks);
        LongStream.of(openSomewhere).forEach(own::remove);
        for (Closing window : own.values()) {
            if (window.ranks.difference(comm.group()).size() == 0) {
                comm.runtime.progress.awaitSuccess(window.everyone);
            }
        }
        comm.runtime.progress.progressOnce();
    }
}
