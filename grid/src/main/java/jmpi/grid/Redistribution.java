package jmpi.grid;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.Request;
import jmpi.Type;
import jmpi.grid.layout.Box;
import jmpi.grid.layout.BoxCopy;
import org.jspecify.annotations.Nullable;

/**
 * The messages that copy a field into one that is split in another way. They go from array to array, with no staging.
 */
final class Redistribution {
    private static final int TAG = 1;

    /** The cells that go to or come from one rank, as a type and its place in the field's array. */
    private record Part(int peer, Type type, int position) {}

    private final Comm channel;
    private final @Nullable Grid sourceGrid;
    private final int components;
    private final List<Part> sent;
    private final List<Part> received;
    private final @Nullable BoxCopy ownCopy;

    private Redistribution(
            Comm comm,
            @Nullable Field<?> source,
            @Nullable Field<?> target,
            IntFunction<Box> sourceOf,
            IntFunction<Box> targetOf) {
        this.channel = Grid.channelOf(comm);
        this.sourceGrid = source == null ? null : source.grid;
        this.components = source == null ? 0 : source.components;
        this.sent = source == null ? List.of() : overlaps(source, targetOf, 1);
        this.received = target == null ? List.of() : overlaps(target, sourceOf, -1);
        this.ownCopy = source == null || target == null ? null : copyBetween(source, target);
    }

    /** Plans a copy between two fields on one communicator. Each rank works out from the grids what the others own. */
    static Redistribution within(Field<?> source, Field<?> target) {
        if (!Arrays.equals(source.grid.shape(), target.grid.shape()) || source.components != target.components) {
            throw new MpiException(MpiException.Reason.COUNT, "cannot copy a " + source + " to a " + target);
        }
        return new Redistribution(
                source.grid.comm(), source, target, source.grid.decomposition::boxOf, target.grid.decomposition::boxOf);
    }

    /**
     * Plans a copy between fields whose ranks all belong to {@code comm}. Every rank of {@code comm} must call this.
     */
    static Redistribution among(Comm comm, @Nullable Field<?> source, @Nullable Field<?> target) {
        List<Share> sources = Share.of(source).allGather(comm);
        List<Share> targets = Share.of(target).allGather(comm);
        List<Share> kinds = Stream.concat(sources.stream(), targets.stream())
                .filter(Share::exists)
                .toList();
        Share first = kinds.isEmpty() ? Share.of(null) : kinds.getFirst();
        for (Share other : kinds) {
            if (!other.field.equals(first.field) || other.box.dimensions() != first.box.dimensions()) {
                throw new MpiException(
                        MpiException.Reason.COUNT, "cannot copy a " + first.field + " to a " + other.field);
            }
        }
        checkWhole("source", sources, first.cells);
        checkWhole("target", targets, first.cells);
        if (comm.allReduce(isOwnedTwice(sources, comm.rank()) || isOwnedTwice(targets, comm.rank()), Op.LOR)) {
            throw new MpiException(
                    MpiException.Reason.TOPOLOGY,
                    "two ranks that make this copy own the same cell, so they passed different fields; call Field.copy on all ranks of both fields");
        }
        return new Redistribution(comm, source, target, rank -> sources.get(rank).box, rank -> targets.get(rank).box);
    }

    /** Tells whether this plan can be reused to copy from the given source. */
    boolean isFor(Field<?> source) {
        return source.grid.equals(sourceGrid) && source.components == components;
    }

    void run(@Nullable Field<?> source, @Nullable Field<?> target) {
        List<Request> requests = new ArrayList<>();
        for (Part part : received) {
            requests.add(channel.irecv(requireNonNull(target).buffer.as(part.type, part.position, 1), part.peer, TAG));
        }
        for (Part part : sent) {
            requests.add(channel.isend(requireNonNull(source).buffer.as(part.type, part.position, 1), part.peer, TAG));
        }
        if (ownCopy != null) {
            ownCopy.copy(requireNonNull(source).cells, requireNonNull(target).cells);
        }
        Request.waitAll(requests);
    }

    /**
     * A field's description, its total number of cells, and the box that one rank owns. A rank without the field has an
     * empty description and a box with no axes.
     */
    private record Share(String field, long cells, Box box) {
        static Share of(@Nullable Field<?> field) {
            return field == null
                    ? new Share("", 0, new Box(new long[0], new long[0]))
                    : new Share(
                            field.toString(),
                            LongStream.of(field.grid.shape()).reduce(1, Math::multiplyExact),
                            field.tile.owned);
        }

        List<Share> allGather(Comm comm) {
            List<String> fields = comm.objects(String.class).allGather(field);
            long[] allCells = comm.allGather(cells);
            List<long[]> starts = comm.objects(long[].class).allGather(box.starts());
            List<long[]> ends = comm.objects(long[].class).allGather(box.ends());
            return IntStream.range(0, comm.size())
                    .mapToObj(rank ->
                            new Share(fields.get(rank), allCells[rank], new Box(starts.get(rank), ends.get(rank))))
                    .toList();
        }

        boolean exists() {
            return !field.isEmpty();
        }
    }

    /** Tells whether another rank has any of a rank's cells. */
    private static boolean isOwnedTwice(List<Share> shares, int rank) {
        Share own = shares.get(rank);
        return own.exists()
                && IntStream.range(0, shares.size())
                        .filter(other -> other != rank && shares.get(other).exists())
                        .anyMatch(other ->
                                !own.box.intersection(shares.get(other).box).isEmpty());
    }

    private static void checkWhole(String role, List<Share> shares, long cells) {
        long present = shares.stream()
                .filter(Share::exists)
                .mapToLong(share -> share.box.cells())
                .sum();
        if (present != cells) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "the ranks that make this copy own " + present + " cells of its " + role + ", which has " + cells
                            + "; call Field.copy on all ranks of both fields, or load a dead rank's cells from a checkpoint");
        }
    }

    /**
     * Returns the parts of this rank's cells that lie in other ranks' boxes. Each rank's list starts with a different
     * peer, so that the ranks do not all send to the same one at once.
     */
    private List<Part> overlaps(Field<?> field, IntFunction<Box> boxOf, int direction) {
        List<Part> parts = new ArrayList<>();
        for (int distance = 1; distance < channel.size(); distance++) {
            int peer = Math.floorMod(channel.rank() + direction * distance, channel.size());
            Box theirs = boxOf.apply(peer);
            Box common = theirs.dimensions() == 0 ? theirs : field.tile.owned.intersection(theirs);
            if (theirs.dimensions() > 0 && !common.isEmpty()) {
                Buf view = field.tile.view(field.buffer, common, field.storage.type, field.tile.ownOrder());
                parts.add(new Part(peer, view.type(), field.tile.positionOf(common.starts())));
            }
        }
        return parts;
    }

    private static @Nullable BoxCopy copyBetween(Field<?> source, Field<?> target) {
        Box common = source.tile.owned.intersection(target.tile.owned);
        return common.isEmpty()
                ? null
                : new BoxCopy(
                        source.storage,
                        common,
                        source.tile.cellLength,
                        BoxCopy.Side.of(source.tile, common),
                        BoxCopy.Side.of(target.tile, common));
    }
}
