package jmpi.grid.layout;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.Blocks;
import jmpi.MpiException;

/** One axis of a grid: how its cells are cut into parts, and where each part's ghosts come from. Immutable. */
public final class Axis {
    /**
     * Consecutive cells that the part {@code holder} has in its array and the part {@code owner} owns.
     *
     * @param start the first cell's index as the holder sees it, which for a periodic ghost may be outside the grid
     * @param ownedStart the first cell's index as the owner sees it
     */
    public record Run(int holder, long start, int owner, long ownedStart, long count, boolean isGhost) {}

    public final long length;
    public final boolean isPeriodic;
    public final int ghosts;

    /** Each part's first cell, followed by the axis's length. */
    private final long[] edges;

    public Axis(long[] edges, boolean isPeriodic, int ghosts) {
        this.edges = edges;
        this.length = edges[edges.length - 1];
        this.isPeriodic = isPeriodic;
        this.ghosts = ghosts;
    }

    public Axis withGhosts(boolean wraps, int width) {
        return new Axis(edges, wraps, width);
    }

    public Axis splitInto(Blocks parts) {
        long[] cuts = new long[parts.size() + 1];
        for (int part = 0; part < parts.size(); part++) {
            cuts[part + 1] = cuts[part] + parts.count(part);
        }
        if (parts.size() == 0 || cuts[parts.size()] != length) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the parts " + parts + " do not add up to the axis's " + length + " cells");
        }
        return new Axis(cuts, isPeriodic, ghosts);
    }

    public boolean isSplitAs(Axis other) {
        return Arrays.equals(edges, other.edges);
    }

    public int parts() {
        return edges.length - 1;
    }

    public long start(int part) {
        return edges[part];
    }

    public long end(int part) {
        return edges[part + 1];
    }

    /** Returns the part that owns a cell. It never returns an empty part. */
    public int ownerOf(long cell) {
        int low = 0;
        int high = parts() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (end(middle) > cell) {
                high = middle;
            } else {
                low = middle + 1;
            }
        }
        return low;
    }

    /**
     * Returns, in order, the runs that a part holds. Ghosts beyond the ends of an axis that is not periodic are in
     * none.
     */
    public List<Run> runsHeldBy(int part) {
        List<Run> runs = new ArrayList<>();
        if (start(part) < end(part)) {
            addRuns(runs, part, isPeriodic ? start(part) - ghosts : Math.max(0, start(part) - ghosts), start(part));
            runs.add(new Run(part, start(part), part, start(part), end(part) - start(part), false));
            addRuns(runs, part, end(part), isPeriodic ? end(part) + ghosts : Math.min(length, end(part) + ghosts));
        }
        return runs;
    }

    /** Returns the runs that a part owns, grouped by holder. Each group is in the order of {@link #runsHeldBy}. */
    public List<Run> runsOwnedBy(int part) {
        return IntStream.range(0, parts())
                .mapToObj(this::runsHeldBy)
                .flatMap(List::stream)
                .filter(run -> run.owner == part)
                .toList();
    }

    private void addRuns(List<Run> runs, int holder, long from, long to) {
        for (long start = from; start < to; start += runs.getLast().count) {
            long cell = Math.floorMod(start, length);
            int owner = ownerOf(cell);
            runs.add(new Run(holder, start, owner, cell, Math.min(to - start, end(owner) - cell), true));
        }
    }
}
