package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.StructLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.SharedBuf;
import jmpi.Status;
import jmpi.Type;
import jmpi.Window;

/** Derived types against {@link TypeModel}. */
final class DatatypeCases extends Cases {
    private static final List<Type> MIXED = List.of(Type.BYTE, Type.SHORT, Type.INT, Type.DOUBLE);

    /** Items of a random type inside a buffer of any kind. */
    private final class Items {
        final TypeModel model;
        final Type element;
        final int count;
        final long[] places;
        final long origin;
        final long length;

        Items(int maxBytes) {
            boolean mixed = common.nextInt(3) == 0;
            element = mixed ? Type.BYTE : Data.oneOf(Data.PRIMITIVES, common);
            model = TypeModel.random(common, mixed ? MIXED : List.of(element), 1 + common.nextInt(4));
            long itemBytes = Math.max(1, Math.max(model.bytes().size(), model.extent() / 4));
            count = 1 + (int) (Math.pow(maxBytes, common.nextDouble()) / itemBytes);
            places = model.stream(count);
            origin = -Math.min(0, LongStream.of(places).min().orElse(0));
            length = (origin + Math.max(0, LongStream.of(places).max().orElse(-1) + 1)) / element.byteSize();
        }

        boolean overlap() {
            BitSet used = new BitSet();
            LongStream.of(places).forEach(at -> used.set((int) (origin + at)));
            return used.cardinality() < places.length;
        }

        Sample in(byte[] content) {
            return sample(Data.oneOf(Kind.ALL, common), element, content, 1);
        }

        Buf view(Sample whole) {
            return whole.buf.as(model.type().commit(), origin / element.byteSize(), count);
        }

        byte[] packed(byte[] content) {
            byte[] packed = new byte[places.length];
            for (int i = 0; i < packed.length; i++) {
                packed[i] = content[(int) (origin + places[i])];
            }
            return packed;
        }

        byte[] unpacked(byte[] packed) {
            byte[] content = Data.blank(element, length);
            for (int i = 0; i < packed.length; i++) {
                content[(int) (origin + places[i])] = packed[i];
            }
            return content;
        }
    }

    @Case(maxRanks = 1)
    void randomTypesHaveTheModelsBoundsAndPackAsItDoes() {
        for (int i = 0; i < 3000; i++) {
            Items items = new Items(3000);
            Type type = items.model.type();
            same(type.byteSize(), items.model.bytes().size());
            same(type.lowerBound(), items.model.lower());
            same(type.extent(), items.model.extent());
            LongSummaryStatistics data = LongStream.of(items.model.stream(1)).summaryStatistics();
            same(type.trueLowerBound(), data.getCount() == 0 ? 0 : data.getMin());
            same(type.trueExtent(), data.getCount() == 0 ? 0 : data.getMax() + 1 - data.getMin());
            byte[] content = Data.random(items.element, items.length, i);
            byte[] packed = new byte[3 + items.places.length];
            same(items.view(items.in(content)).pack(Buf.of(packed), 3), packed.length);
            same(Arrays.copyOfRange(packed, 3, packed.length), items.packed(content));
            if (!items.overlap()) {
                Sample target = items.in(Data.blank(items.element, items.length));
                items.view(target).unpack(Buf.of(packed), 3);
                target.expect(items.unpacked(items.packed(content)));
            }
            closeSamples();
        }
    }

    @Case
    void randomTypesTravelAsTheModelSays() {
        for (int i = 0; i < 300 / size; i++) {
            Items items = new Items(200_000);
            Buf mine = items.view(items.in(Data.random(items.element, items.length, i + rank)));
            byte[] theirs = items.packed(Data.random(items.element, items.length, i + previous));
            Sample plain = sample(Data.oneOf(Kind.ALL, common), items.element, Data.blank(Type.BYTE, theirs.length));
            comm.sendRecv(mine, next, 0, plain.buf, previous, 0);
            plain.expect(theirs);
            if (!items.overlap()) {
                Sample shaped = items.in(Data.blank(items.element, items.length));
                Status status = comm.sendRecv(mine, next, 1, items.view(shaped), previous, 1);
                same(status, previous, 1, theirs.length == 0 ? 0 : items.count);
                shaped.expect(items.unpacked(theirs));
            }
            closeSamples();
        }
    }

    @Case
    void randomTypesAreLayoutsInAWindow() {
        for (int i = 0; i < 60 / size; i++) {
            Items items = new Items(30_000);
            if (items.overlap()) {
                continue;
            }
            Sample exposed = items.in(Data.blank(items.element, items.length));
            byte[] mine = Data.random(items.element, items.places.length / items.element.byteSize(), i);
            Sample back = sample(Kind.ARRAY, items.element, Data.blank(Type.BYTE, mine.length));
            Window window = comm.createWindow(exposed.buf, 1);
            window.fence();
            window.put(
                    sample(Data.oneOf(Kind.ALL, common), items.element, mine).buf,
                    next,
                    items.origin,
                    items.model.type().commit());
            window.fence();
            window.get(back.buf, previous, items.origin, items.model.type());
            window.fence();
            window.free();
            exposed.expect(items.unpacked(mine));
            back.expect(mine);
            closeSamples();
        }
    }

    @Case
    void everyCollectiveTakesBuffersWithGaps() {
        List<Reduction> sums = List.of(
                new Reduction(Op.SUM, Type.DOUBLE), new Reduction(Op.MAX, Type.SHORT), Reduction.ORDERED.getFirst());
        for (Trial.Form form : Trial.Form.ALL) {
            for (int count : new int[] {3, 700, 20_000}) {
                Trial.run(
                        this,
                        comm,
                        new Trial.Spec(
                                form,
                                Data.oneOf(sums, common),
                                count,
                                common.nextInt(size),
                                common.nextBoolean(),
                                List.of(Kind.STRIDED, Kind.STRIDED, Kind.ARRAY, Kind.ALLOCATED),
                                common.nextLong()));
            }
        }
    }

    @Case
    void allToAllwTransposesAMatrixAlsoInPlace() {
        int side = 3 * size;
        int[] rows = IntStream.range(3 * rank * side, 3 * (rank + 1) * side).toArray();
        int[] transposed = new int[rows.length];
        Type square = Type.INT.vector(3, 3, side).commit();
        Type flipped = Type.INT.vector(3, 1, side).hvector(3, 1, Integer.BYTES).commit();
        IntFunction<Buf> from = to -> Buf.of(rows).as(square, 3L * to, 1);
        comm.allToAllw(perRank(from), perRank(source -> Buf.of(transposed).as(flipped, 3L * source, 1)));
        same(
                transposed,
                IntStream.range(0, rows.length)
                        .map(i -> i % side * side + 3 * rank + i / side)
                        .toArray());
        comm.nonblocking().allToAllw(perRank(from), perRank(from)).waitFor();
        same(
                rows,
                IntStream.range(0, rows.length)
                        .map(i -> (i % side / 3 * 3 + i / side) * side + 3 * rank + i % 3)
                        .toArray());
    }

    @Case
    void aCombinerSeesWholeItemsOfALayout() {
        StructLayout layout = MemoryLayout.structLayout(
                JAVA_INT.withName("ranks"),
                MemoryLayout.paddingLayout(4),
                JAVA_DOUBLE.withName("last"),
                JAVA_LONG.withName("sum"));
        Type type = Type.of(layout).commit();
        Op op = Op.of((left, right, shown) -> {
            for (long at = 0; at < left.byteSize(); at += shown.extent()) {
                left.set(JAVA_INT, at, left.get(JAVA_INT, at) + right.get(JAVA_INT, at));
                left.set(JAVA_DOUBLE, at + 8, right.get(JAVA_DOUBLE, at + 8));
                left.set(JAVA_LONG, at + 16, left.get(JAVA_LONG, at + 16) + right.get(JAVA_LONG, at + 16));
            }
        });
        for (int count : new int[] {1, 9001}) {
            try (SharedBuf items = mpi.allocate(type, count)) {
                MemorySegment memory = items.segment();
                for (long at = 0; at < memory.byteSize(); at += 24) {
                    memory.set(JAVA_INT, at, 1);
                    memory.set(JAVA_INT, at + 4, rank);
                    memory.set(JAVA_DOUBLE, at + 8, rank);
                    memory.set(JAVA_LONG, at + 16, at);
                }
                comm.allReduce(items, op);
                for (long at = 0; at < 24L * count; at += 24) {
                    same(memory.get(JAVA_INT, at), size);
                    same(memory.get(JAVA_INT, at + 4), rank);
                    same((long) memory.get(JAVA_DOUBLE, at + 8), size - 1);
                    same(memory.get(JAVA_LONG, at + 16), at * size);
                }
            }
        }
    }

    @Case
    void unsignedComplexAndPairTypesReduce() {
        int[] unsigned = {rank == size - 1 ? -1 : rank};
        comm.allReduce(Buf.of(unsigned).as(Type.UNSIGNED_INT), Op.MAX);
        same(unsigned[0], -1);
        long[] wide = {rank == 0 ? 5 : -5};
        comm.allReduce(Buf.of(wide).as(Type.UNSIGNED_LONG), Op.MIN);
        same(wide[0], 5);
        double[] twiceI = {0, 2};
        comm.allReduce(Buf.of(twiceI).as(Type.DOUBLE_COMPLEX), Op.PROD);
        same((long) twiceI[size % 2], (size % 4 < 2 ? 1 : -1) * (1L << size));
        same((long) twiceI[1 - size % 2], 0);
        double[] best = {rank % 2, rank};
        comm.allReduce(Buf.of(best).as(Type.DOUBLE_PAIR), Op.MAXLOC);
        same(best, size == 1 ? new double[] {0, 0} : new double[] {1, 1});
    }

    @Case
    void aShortMessageFillsPartOfAnItem() {
        int[] got = new int[8];
        Type pairs = Type.INT.vector(2, 1, 2).resized(0, 16).commit();
        Status status = comm.sendRecv(ints(1, 2, 3), next, 0, Buf.of(got).as(pairs), previous, 0);
        same(got, new int[] {1, 0, 2, 0, 3, 0, 0, 0});
        same(status.count(pairs), Comm.UNDEFINED);
        same(status.elementCount(pairs), 3);
    }

    @Case
    void badTypesAreRefused() {
        Buf grid = Buf.of(new double[12]);
        Type column = Type.DOUBLE.vector(3, 1, 4);
        refused(Reason.TYPE, "not committed", () -> grid.as(column, 0, 1));
        refused(Reason.TYPE, "not committed", () -> mpi.allocate(column, 1));
        Buf last = grid.as(column.commit(), 3, 1);
        refused(Reason.COUNT, "reaches outside its buffer", () -> grid.as(column, 4, 1));
        refused(
                Reason.COUNT,
                "reaches outside its buffer",
                () -> grid.as(Type.DOUBLE.vector(2, 1, -1).commit(), 0, 1));
        refused(Reason.TYPE, "elements differ", () -> Buf.of(new int[99]).as(column, 0, 1));
        refused(Reason.COUNT, "would span more than", () -> column.vector(1L << 40, 1, 1L << 40));
        Type mixed = Type.struct(new long[] {1, 1}, new long[] {0, 8}, Type.INT, Type.DOUBLE)
                .commit();
        refused(
                Reason.OPERATION,
                "whose elements differ",
                () -> comm.allReduce(Buf.of(new byte[16]).as(mixed), Op.BOR));
        refused(Reason.OPERATION, "one-sided calls only", () -> comm.allReduce(grid, Op.REPLACE));
        column.close();
        refused(Reason.TYPE, "was freed", () -> comm.send(last, next, 0));
        refused(Reason.TYPE, "was freed", () -> column.contiguous(2));
    }

    private List<Buf> perRank(IntFunction<Buf> buffer) {
        return IntStream.range(0, size).mapToObj(buffer).toList();
    }

    @Case(maxRanks = 1)
    void aDistributedArrayDealsBlocksInTurn() {
        for (int trial = 0; trial < 200; trial++) {
            long[] sizes = common.longs(3, 1, 9).toArray();
            long[] blocks = common.longs(3, 0, 4).toArray();
            int[] grid = common.ints(3, 1, 4).toArray();
            int[] coords = IntStream.of(grid).map(common::nextInt).toArray();
            int[] all =
                    IntStream.range(0, (int) (sizes[0] * sizes[1] * sizes[2])).toArray();
            int[] expected = IntStream.of(all)
                    .filter(at -> {
                        long[] index = {at / sizes[2] / sizes[1], at / sizes[2] % sizes[1], at % sizes[2]};
                        return IntStream.range(0, 3)
                                .allMatch(d -> index[d]
                                                / (blocks[d] == 0 ? Math.ceilDiv(sizes[d], grid[d]) : blocks[d])
                                                % grid[d]
                                        == coords[d]);
                    })
                    .toArray();
            Type share = Type.INT.darray(sizes, blocks, grid, coords).commit();
            same(share.extent(), 4L * all.length);
            int[] found = new int[expected.length];
            same(share.byteSize(), 4L * found.length);
            Buf.of(all).as(share, 0, 1).copyTo(Buf.of(found));
            same(found, expected);
        }
    }

    @Case(maxRanks = 1)
    void aTypeTellsHowItWasMade() {
        Type column = Type.INT.vector(2, 3, 4);
        same(
                column.contents(),
                new Type.Contents(
                        Type.Combiner.VECTOR, List.of(List.of(2L), List.of(3L), List.of(4L)), List.of(Type.INT)));
        long[] lengths = {1, 2};
        Type struct = Type.struct(lengths, new long[] {0, 64}, column, Type.DOUBLE);
        lengths[0] = 9;
        same(
                struct.contents(),
                new Type.Contents(
                        Type.Combiner.STRUCT,
                        List.of(List.of(1L, 2L), List.of(0L, 64L)),
                        List.of(column, Type.DOUBLE)));
        same(Type.INT.contents(), new Type.Contents(Type.Combiner.NAMED, List.of(), List.of()));
    }

    /** Messages and external32 cut it at places that only the index of its blocks finds. */
    @Case
    void aStructOfManyBlocksIsCutAnywhere() {
        int blocks = 20_000;
        Type[] kinds = {Type.BYTE, Type.INT, Type.SHORT.vector(2, 1, 2), Type.LONG.resized(0, 16)};
        int[][] placesInItem = {{0}, {0}, {0, 4}, {0}};
        int[] widths = {1, 4, 2, 8};
        long[] lengths = new long[blocks];
        long[] offsets = new long[blocks];
        Type[] types = new Type[blocks];
        byte[] content = new byte[64 * blocks];
        common.nextBytes(content);
        ByteBuffer plain = ByteBuffer.allocate(content.length);
        ByteBuffer swapped = ByteBuffer.allocate(content.length);
        long elements = 0;
        for (int block = 0; block < blocks; block++) {
            int kind = common.nextInt(kinds.length);
            types[block] = kinds[kind];
            lengths[block] = block % 1000 < 100 ? 0 : common.nextInt(4);
            offsets[block] = 64L * common.nextInt(blocks);
            for (long item = 0; item < lengths[block]; item++) {
                for (int place : placesInItem[kind]) {
                    int at = (int) (offsets[block] + item * kinds[kind].extent() + place);
                    plain.put(content, at, widths[kind]);
                    IntStream.range(0, widths[kind]).forEach(i -> swapped.put(content[at + widths[kind] - 1 - i]));
                    elements++;
                }
            }
        }
        Type struct = Type.struct(lengths, offsets, types).commit();
        Buf items = Buf.of(content).as(struct, 0, 1);
        byte[] packed = new byte[plain.position()];
        Status status = comm.sendRecv(items, next, 0, Buf.of(packed), previous, 0);
        same(packed, Arrays.copyOf(plain.array(), packed.length));
        same(status.elementCount(struct), elements);
        items.packExternal(Buf.of(packed), 0);
        same(packed, Arrays.copyOf(swapped.array(), packed.length));
    }

    @Case(maxRanks = 1)
    void external32IsBigEndianAndUnpadded() {
        Type struct = Type.struct(new long[] {1, 1, 1}, new long[] {0, 2, 8}, Type.BYTE, Type.SHORT, Type.DOUBLE)
                .commit();
        ByteBuffer items = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        ByteBuffer expected = ByteBuffer.allocate(23).put((byte) 0);
        for (int i = 0; i < 2; i++) {
            items.put(16 * i, (byte) 7).putShort(16 * i + 2, (short) (258 + i)).putDouble(16 * i + 8, Math.PI);
            expected.put((byte) 7).putShort((short) (258 + i)).putDouble(Math.PI);
        }
        byte[] packed = new byte[23];
        same(Buf.of(items, struct).packExternal(Buf.of(packed), 1), 23);
        same(packed, expected.array());
        ByteBuffer back = ByteBuffer.allocate(32).order(ByteOrder.nativeOrder());
        same(Buf.of(back, struct).unpackExternal(Buf.of(packed), 1), 23);
        same(back, items);
    }
}
