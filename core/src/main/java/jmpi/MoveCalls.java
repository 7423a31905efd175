package jmpi;

import static java.util.Objects.requireNonNull;

import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.rma.Access;
import jmpi.internal.rma.Exposure;
import jmpi.internal.rma.Local;
import jmpi.internal.rma.Place;
import jmpi.internal.rma.Target;
import jmpi.internal.types.TypeMap;
import org.jspecify.annotations.Nullable;

/** The part of {@link Window} that puts and gets. */
abstract sealed class MoveCalls permits AtomicCalls {
    /** Between polls where nobody needs this rank's help, so that a loop of direct accesses still advances messages. */
    private static final int CALLS_PER_POLL = 64;

    final Gate gate;
    final Session session;
    final Target[] targets;
    final Epochs epochs;

    private final int pollMask;
    private int calls;

    MoveCalls(WindowParts parts) {
        this.gate = parts.comm.gate;
        this.session = gate.session;
        this.targets = parts.targets;
        this.pollMask = parts.serves ? 0 : CALLS_PER_POLL - 1;
        this.epochs = new Epochs(targets.length);
    }

    /**
     * Copies a buffer into a rank's window. The buffer must stay as it is until a flush or the epoch's end.
     *
     * @param rank a rank, or {@link Comm#NULL_RANK}
     * @param displacement where the data starts, in the target's units
     */
    public void put(Buf origin, int rank, long displacement) {
        move(true, origin, rank, displacement, null, false);
    }

    /** As {@link #put(Buf, int, long)}, into as many items of {@code layout} as the buffer fills. */
    public void put(Buf origin, int rank, long displacement, Type layout) {
        move(true, origin, rank, displacement, requireNonNull(layout), false);
    }

    /** Fills a buffer from a rank's window. It has the data after a flush or the epoch's end. */
    public void get(Buf origin, int rank, long displacement) {
        move(false, origin, rank, displacement, null, false);
    }

    /** As {@link #get(Buf, int, long)}, from as many items of {@code layout} as fill the buffer. */
    public void get(Buf origin, int rank, long displacement, Type layout) {
        move(false, origin, rank, displacement, requireNonNull(layout), false);
    }

    /** As {@link #put(Buf, int, long)}. When the request is complete, the buffer may be changed. */
    public Request rput(Buf origin, int rank, long displacement) {
        return requestOf(move(true, origin, rank, displacement, null, true));
    }

    /** As {@link #put(Buf, int, long, Type)}, with a request. */
    public Request rput(Buf origin, int rank, long displacement, Type layout) {
        return requestOf(move(true, origin, rank, displacement, requireNonNull(layout), true));
    }

    /** As {@link #get(Buf, int, long)}. When the request is complete, the buffer has the data. */
    public Request rget(Buf origin, int rank, long displacement) {
        return requestOf(move(false, origin, rank, displacement, null, true));
    }

    /** As {@link #get(Buf, int, long, Type)}, with a request. */
    public Request rget(Buf origin, int rank, long displacement, Type layout) {
        return requestOf(move(false, origin, rank, displacement, requireNonNull(layout), true));
    }

    /** A program may spin on any call that shows it other ranks' changes, so those calls must let them happen. */
    final void poll() {
        if ((++calls & pollMask) == 0) {
            session.engine.glance();
        }
    }

    final Request requestOf(@Nullable Access access) {
        return new Request(gate, access, Type.BYTE, Status.EMPTY);
    }

    /** Returns null for the null rank. */
    final @Nullable Target named(int rank) {
        gate.checkUsable();
        if (rank >= 0 && rank < targets.length) {
            return targets[rank];
        }
        if (rank != Comm.NULL_RANK) {
            throw MpiException.badRank("rank", rank, targets.length, "or NULL_RANK");
        }
        return null;
    }

    /** Checks an access of one run, and returns where it starts, in bytes. */
    final long admit(Target target, long displacement, Element element, long bytes) {
        long start = checkReach(target, displacement, element, 0, bytes);
        epochs.noteAccess(target.rank);
        return start;
    }

    final Place admit(Target target, long displacement, Buf data, @Nullable Type given) {
        Type layout = given == null && target.exposure.hasGaps() ? itemsOf(target, data) : given;
        if (layout == null) {
            return new Place(admit(target, displacement, data.element, data.bytes), null, 0, data.bytes);
        }
        layout.checkCommitted();
        long count = layout.size == 0 ? 0 : data.bytes / layout.size;
        // Runs of bytes could cut the elements of memory that converts them.
        boolean matches = data.memory instanceof FlatMemory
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
                ? new Place(start, null, 0, data.bytes)
                : new Place(start, layout.map, count, data.bytes);
    }

    private @Nullable Access move(
            boolean puts, Buf origin, int rank, long displacement, @Nullable Type layout, boolean isRequested) {
        long effects = session.enter();
        try {
            if (isRequested) {
                poll();
            }
            Target target = named(rank);
            if (puts) {
                session.checkReadable(origin, "origin");
            } else {
                session.checkWritable(origin, "origin");
            }
            if (target == null) {
                return null;
            }

            if (layout != null || target.address == Memory.NO_ADDRESS || target.exposure.hasGaps()) {
                return target.move(
                        puts,
                        new Local(origin.memory, origin.offset),
                        admit(target, displacement, origin, layout),
                        isRequested);
            }
            long address = target.address + admit(target, displacement, origin.element, origin.bytes);
            if (puts) {
                Memory.copy(origin.memory, origin.offset, FlatMemory.ADDRESSES, address, origin.bytes);
            } else {
                Memory.copy(FlatMemory.ADDRESSES, address, origin.memory, origin.offset, origin.bytes);
            }
            return null;
        } catch (Throwable e) {
            gate.onThrow(e, effects);
            throw e;
        } finally {
            session.leave();
        }
    }

    private static Type itemsOf(Target target, Buf data) {
        if (data.type.extent() != target.exposure.unitBytes()) {
            throw new MpiException(
                    MpiException.Reason.TYPE,
                    "the items of rank " + target.rank + "'s window have gaps, and " + data
                            + " is not made of such; pass their type as the layout");
        }
        return data.type;
    }

    private static long checkReach(Target target, long displacement, Element element, long from, long to) {
        Exposure window = target.exposure;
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

    private static MpiException outside(Target target, long displacement, long from, long to) {
        return new MpiException(
                MpiException.Reason.RANGE,
                "the access lies outside rank " + target.rank + "'s window: it needs the bytes from " + from + " to "
                        + to
                        + " after displacement " + displacement + ", in units of " + target.exposure.unitBytes()
                        + " bytes, but the window has " + target.exposure.bytes() + " bytes");
    }
}
