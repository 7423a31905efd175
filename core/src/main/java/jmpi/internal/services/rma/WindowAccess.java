package jmpi.internal.services.rma;

import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.Datatype;
import jmpi.internal.base.datatype.TypeMap;
import jmpi.internal.base.errors.ArgumentChecks;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.startup.runtime.CallGuard;
import jmpi.internal.startup.runtime.RankRuntime;
import org.jspecify.annotations.Nullable;

/** An origin's puts and gets, and the checks that every access to a window passes. */
public final class WindowAccess {
    /** Calls between polls if this rank serves no origin. A loop of direct accesses must still advance messages. */
    private static final int CALLS_PER_POLL = 64;

    final CallGuard guard;

    final RankRuntime runtime;

    final WindowTarget[] targets;

    final Epochs epochs;

    private final int pollMask;

    private int calls;

    public WindowAccess(WindowImpl parts) {
        this.guard = parts.comm.guard;
        this.runtime = guard.runtime;
        this.targets = parts.targets;
        this.pollMask = parts.serves ? 0 : CALLS_PER_POLL - 1;
        this.epochs = new Epochs(targets.length);
    }

    /** Makes progress, since a program may spin on any call that can show other ranks' updates. */
    void poll() {
        if ((++calls & pollMask) == 0) {
            runtime.progress.progressOnce();
        }
    }

    /** Returns null for the null rank. */
    @Nullable
    WindowTarget named(int rank) {
        guard.checkUsable();
        if (rank >= 0 && rank < targets.length) {
            return targets[rank];
        }
        if (rank != Ranks.NULL_RANK) {
            throw ArgumentChecks.badRank("rank", rank, targets.length, "or NULL_RANK");
        }
        return null;
    }

    /** Checks an access of one run, and returns where it starts, in bytes. */
    long validate(WindowTarget target, long displacement, Element element, long bytes) {
        long start = checkReach(target, displacement, element, 0, bytes);
        epochs.noteAccess(target.rank);
        return start;
    }

    TargetLayout validate(WindowTarget target, long displacement, BufferDescriptor data, @Nullable Datatype given) {
        Datatype layout = given == null && target.info.hasGaps() ? itemsOf(target, data) : given;
        if (layout == null) {
            return new TargetLayout(validate(target, displacement, data.element, data.bytes), null, 0, data.bytes);
        }
        layout.checkCommitted();
        long count = layout.size == 0 ? 0 : data.bytes / layout.size;
        // Memory that converts its elements needs a layout of the same width, since runs of bytes could split one.
        boolean matches = data.memory instanceof ContiguousMemory
                ? layout.element.accepts(data.element, 0)
                : layout.element.storage() == data.element.storage() || data.element == Element.BYTE;
        if (count * layout.size != data.bytes || !matches) {
            throw new MpiException(
                    matches ? MpiException.Reason.COUNT : MpiException.Reason.TYPE,
                    "the buffer is " + data + ", which is not whole items of " + layout);
        }
        TypeMap.Span reach = layout.reach(count);
        long start = checkReach(target, displacement, layout.element, reach.start(), reach.end());
        epochs.noteAccess(target.rank);
        return layout.map.isDense() || count == 0
                ? new TargetLayout(start, null, 0, data.bytes)
                : new TargetLayout(start, layout.map, count, data.bytes);
    }

    /** Returns null if the access is already complete. */
    public @Nullable RmaOperation move(
            boolean puts,
            BufferDescriptor origin,
            int rank,
            long displacement,
            @Nullable Datatype layout,
            boolean isRequested) {
        long effects = runtime.gate.enter(puts ? "Window.put" : "Window.get");
        try {
            if (isRequested) {
                poll();
            }
            WindowTarget target = named(rank);
            if (puts) {
                runtime.buffers.readable(origin, "origin");
            } else {
                runtime.buffers.writable(origin, "origin");
            }
            if (target == null) {
                return null;
            }

            noteAccess(target, origin.bytes);
            if (layout != null || target.address == Memory.NO_ADDRESS || target.info.hasGaps()) {
                return target.move(
                        puts,
                        new OriginBuffer(origin.memory, origin.offset),
                        validate(target, displacement, origin, layout),
                        isRequested);
            }
            long address = target.address + validate(target, displacement, origin.element, origin.bytes);
            if (puts) {
                Memory.copy(origin.memory, origin.offset, ContiguousMemory.ADDRESSES, address, origin.bytes);
            } else {
                Memory.copy(ContiguousMemory.ADDRESSES, address, origin.memory, origin.offset, origin.bytes);
            }
            return null;
        } catch (Throwable e) {
            guard.onThrow(e, effects);
            throw e;
        } finally {
            runtime.gate.leave();
        }
    }

    private static Datatype itemsOf(WindowTarget target, BufferDescriptor data) {
        if (data.type.extent() != target.info.unitBytes()) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "the items of rank " + target.rank + "'s window have gaps, and " + data
                            + " is not made of such; pass their type as the layout");
        }
        return data.type;
    }

    private static long checkReach(WindowTarget target, long displacement, Element element, long from, long to) {
        WindowInfo window = target.info;
        long start = displacement * window.unitBytes();
        boolean overflows = Math.multiplyHigh(displacement, window.unitBytes()) != 0 || start < 0;
        if (overflows || start + from < 0 || start > window.bytes() - to) {
            throw outside(target, displacement, from, to);
        }
        Element held = window.element();
        if (held != Element.BYTE
                && (!held.accepts(element, 0) || ((start | from | to) & (held.storage().bytes - 1)) != 0)) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "rank " + target.rank + "'s window holds " + held + ", but the access is to "
                            + (held.accepts(element, 0) ? "parts of them" : element));
        }
        return start;
    }

    private static MpiException outside(WindowTarget target, long displacement, long from, long to) {
        return new MpiException(
                MpiException.Reason.RANGE,
                "the access lies outside rank " + target.rank + "'s window: it needs the bytes from " + from + " to "
                        + to
                        + " after displacement " + displacement + ", in units of " + target.info.unitBytes()
                        + " bytes, but the window has " + target.info.bytes() + " bytes");
    }

    void noteAccess(WindowTarget target, long bytes) {
        if (runtime.engine.profiler != null) {
            runtime.engine.profiler.traffic.onMessage(target.peer, bytes, false);
        }
    }
}
