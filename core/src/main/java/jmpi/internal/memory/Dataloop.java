package jmpi.internal.memory;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Runs of bytes in the order in which they travel. It is a tree, so its own size does not grow with a repeat count, and
 * a walk can start anywhere in the packed stream. Immutable.
 */
public abstract sealed class Dataloop {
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

    private Dataloop(long offset, long size, int depth) {
        this.offset = offset;
        this.size = size;
        this.depth = depth;
    }

    public static Dataloop run(long bytes) {
        return new Run(0, bytes);
    }

    /** Returns the shapes one after the other, with runs that touch joined. */
    public static Dataloop sequence(List<Dataloop> shapes) {
        List<Dataloop> parts = new ArrayList<>();
        for (Dataloop shape : shapes) {
            if (shape instanceof Run
                    && !parts.isEmpty()
                    && parts.getLast() instanceof Run last
                    && last.offset + last.size == shape.offset) {
                parts.set(parts.size() - 1, new Run(last.offset, Math.addExact(last.size, shape.size)));
            } else if (shape.size > 0) {
                parts.add(shape);
            }
        }
        if (parts.size() <= 1) {
            return parts.isEmpty() ? EMPTY : parts.getFirst();
        }
        long[] ends = parts.stream().mapToLong(part -> part.size).toArray();
        for (int i = 1; i < ends.length; i++) {
            ends[i] = Math.addExact(ends[i - 1], ends[i]);
        }
        int depth = parts.stream().mapToInt(part -> part.depth).max().orElseThrow();
        return new Sequence(0, parts.toArray(new Dataloop[0]), ends, depth + 1);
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

    /** Returns null unless the whole shape is that. */
    @Nullable
    StridedRuns asStridedRuns() {
        return null;
    }

    public abstract Dataloop shifted(long bytes);

    /** Visits the runs that hold {@code bytes} of the packed stream after the first {@code skip}. Both ends may cut. */
    public abstract void walk(long origin, long skip, long bytes, Visitor visitor);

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
            long index = skip == 0 ? 0 : skip / item.size;
            long inside = skip - index * item.size;
            for (long left = bytes; left > 0; inside = 0) {
                long at = origin + offset + index * stride;
                if (inside == 0 && left >= item.size && item.isOneRun()) {
                    long whole = left / item.size;
                    visitor.visit(at + item.offset, item.size, stride, whole);
                    index += whole;
                    left -= whole * item.size;
                } else {
                    long piece = Math.min(left, item.size - inside);
                    item.walk(at, inside, piece, visitor);
                    index++;
                    left -= piece;
                }
            }
        }
    }

    private static final class Sequence extends Dataloop {
        private final Dataloop[] parts;
        /** Where each part ends in the packed stream. */
        private final long[] ends;

        Sequence(long offset, Dataloop[] parts, long[] ends, int depth) {
            super(offset, ends[ends.length - 1], depth);
            this.parts = parts;
            this.ends = ends;
        }

        @Override
        public Dataloop shifted(long bytes) {
            return new Sequence(offset + bytes, parts, ends, depth);
        }

        @Override
        public void walk(long origin, long skip, long bytes, Visitor visitor) {
            int part = skip == 0 ? 0 : Math.abs(Arrays.binarySearch(ends, skip) + 1);
            for (long at = skip; at < skip + bytes; at = ends[part++]) {
                long inside = at - (ends[part] - parts[part].size);
                parts[part].walk(origin + offset, inside, Math.min(ends[part], skip + bytes) - at, visitor);
            }
        }
    }
}
