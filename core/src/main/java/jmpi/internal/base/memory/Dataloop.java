package jmpi.internal.base.memory;

import org.jspecify.annotations.Nullable;

/**
 * Runs of bytes in the order in which they travel. It is a tree, so its own size does not grow with a repeat count, and
 * a walk can start anywhere in the packed stream. Immutable.
 */
public abstract class Dataloop {
    public static final Dataloop EMPTY = new Run(0, 0);

    /** Takes the runs of a walk, in order. */
    public interface Visitor {
        /** Takes {@code count} runs of one length, the first at {@code at} and each {@code stride} after the last. */
        void visit(long at, long runBytes, long stride, long count);
    }

    /** The sum of the runs' lengths. */
    public final long size;

    public final int depth;

    /** What is added to the place of every run. */
    final long offset;

    Dataloop(long offset, long size, int depth) {
        this.offset = offset;
        this.size = size;
        this.depth = depth;
    }

    public static Dataloop run(long bytes) {
        return new Run(0, bytes);
    }

    public final Dataloop repeated(long count, long stride) {
        if (count == 0 || size == 0) {
            return EMPTY;
        } else if (count == 1) {
            return this;
        }
        return isOneRun() && stride == size
                ? new Run(offset, Math.multiplyExact(count, size))
                : new Repeat(0, this, count, stride);
    }

    public final boolean isOneRun() {
        return this instanceof Run;
    }

    /** Runs of one length at equal distances, as a column's are. */
    record StridedRuns(long offset, long runBytes, long stride) {}

    /** Returns this shape as {@link StridedRuns}, or null if it is not a single run repeated at a fixed stride. */
    @Nullable
    StridedRuns asStridedRuns() {
        return null;
    }

    public abstract Dataloop shifted(long bytes);

    /**
     * Visits the runs that hold {@code bytes} of the packed stream after the first {@code skip}. The first and the last
     * run may be partial.
     */
    public abstract void walk(long origin, long skip, long bytes, Visitor visitor);

    /** As {@link #walk}, for runs of one length that lie {@code stride} apart. */
    static void walkRuns(long runBytes, long stride, long origin, long skip, long bytes, Visitor visitor) {
        long index = skip == 0 ? 0 : skip / runBytes;
        long inside = skip - index * runBytes;
        long left = bytes;
        if (inside > 0 && left > 0) {
            long piece = Math.min(left, runBytes - inside);
            visitor.visit(origin + index++ * stride + inside, piece, 0, 1);
            left -= piece;
        }
        if (left >= runBytes) {
            long whole = left / runBytes;
            visitor.visit(origin + index * stride, runBytes, stride, whole);
            index += whole;
            left -= whole * runBytes;
        }
        if (left > 0) {
            visitor.visit(origin + index * stride, left, 0, 1);
        }
    }

    /** As {@link #walk}, for items that lie {@code stride} apart. */
    static void walkItems(Dataloop item, long stride, long origin, long skip, long bytes, Visitor visitor) {
        long index = skip == 0 ? 0 : skip / item.size;
        long inside = skip - index * item.size;
        for (long left = bytes; left > 0; inside = 0) {
            long piece = Math.min(left, item.size - inside);
            item.walk(origin + index++ * stride, inside, piece, visitor);
            left -= piece;
        }
    }

    private static final class Run extends Dataloop {
        Run(long offset, long size) {
            super(offset, size, 0);
        }

        @Override
        public Dataloop shifted(long bytes) {
            return new Run(offset + bytes, size);
        }

        @Override
        public void walk(long origin, long skip, long bytes, Visitor visitor) {
            visitor.visit(origin + offset + skip, bytes, 0, 1);
        }
    }

    private static final class Repeat extends Dataloop {
        private final Dataloop item;
        private final long count;
        private final long stride;

        Repeat(long offset, Dataloop item, long count, long stride) {
            super(offset, Math.multiplyExact(count, item.size), item.depth + 1);
            this.item = item;
            this.count = count;
            this.stride = stride;
        }

        @Override
        @Nullable
        StridedRuns asStridedRuns() {
            return item.isOneRun() ? new StridedRuns(offset + item.offset, item.size, stride) : null;
        }

        @Override
        public Dataloop shifted(long bytes) {
            return new Repeat(offset + bytes, item, count, stride);
        }

        @Override
        public void walk(long origin, long skip, long bytes, Visitor visitor) {
            if (item.isOneRun()) {
                walkRuns(item.size, stride, origin + offset + item.offset, skip, bytes, visitor);
            } else {
                walkItems(item, stride, origin + offset, skip, bytes, visitor);
            }
        }
    }
}
