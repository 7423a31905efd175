package jmpi.tests.suite;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static jmpi.tests.suite.Checks.same;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.FileCalls;
import jmpi.MpiFile;
import jmpi.MpiFile.Representation;
import jmpi.Status;
import jmpi.Type;

/** Random views, against a model that lists the place of each byte. */
final class FileViewCases extends Cases {
    private static final int TRIALS = Integer.getInteger("suite.views", 60);
    private static final int ITEMS_OF_FILE_TYPE = 4;

    /** One rank's view, and the range of it that is written. */
    private record Part(Type fileType, long displacement, long[] places, int firstItem, int items, long seed) {}

    @Case
    void randomViewsMatchTheModel() throws IOException {
        try (SharedFolder folder = new SharedFolder(comm)) {
            for (int trial = 0; trial < TRIALS; trial++) {
                Type item = Data.oneOf(Data.PRIMITIVES, common);
                writeAndRead(
                        folder,
                        item,
                        trial % 3 == 0
                                ? nested(item)
                                : interleaved(item, trial % 20 == 1 ? 40_000 : 1 << common.nextInt(7)));
                closeSamples();
            }
        }
    }

    private void writeAndRead(SharedFolder folder, Type item, List<Part> parts) throws IOException {
        Representation representation = Data.oneOf(List.of(Representation.values()), common);
        int width = (int) item.byteSize();
        int swap = representation == Representation.EXTERNAL32 && ByteOrder.nativeOrder() != ByteOrder.BIG_ENDIAN
                ? width - 1
                : 0;
        long length = parts.stream()
                        .flatMapToLong(part -> LongStream.of(part.places))
                        .max()
                        .orElse(0)
                + 9;
        // What no view writes must stay as it is.
        byte[] model = Data.random(Type.BYTE, length, common.nextLong());
        Path path = folder.file("views", model);
        for (Part part : parts) {
            byte[] data = Data.random(item, part.items, part.seed);
            for (int i = 0; i < data.length; i++) {
                model[(int) part.places[part.firstItem * width + i]] = data[i ^ swap];
            }
        }
        Part own = parts.get(rank);
        byte[] data = Data.random(item, own.items, own.seed);
        SplittableRandom choice = new SplittableRandom(own.seed);
        try (MpiFile file = comm.open(path, READ, WRITE)) {
            file.setStripeBytes((int) (64 * (1 + length / 64 / (1 + common.nextInt(40)))));
            file.setView(own.displacement, item, own.fileType.commit(), representation);
            same(
                    access(file, true, own.firstItem, sample(kind(choice, data), item, data, 2).buf)
                            .count(),
                    own.items);
            same(folder.read(path), model);
            Sample back = sample(kind(choice, data), item, Data.blank(item, own.items), 2);
            same(access(file, false, own.firstItem, back.buf).count(), own.items);
            back.expect(data);
            if (own.items > 0) {
                same(file.byteOffset(own.firstItem), own.places[own.firstItem * width]);
            }
        }
    }

    private static Kind kind(SplittableRandom choice, byte[] data) {
        return Data.oneOf(data.length < 10_000 ? List.of(Kind.values()) : Kind.ALL, choice);
    }

    private Status access(MpiFile file, boolean writes, long offset, Buf buffer) {
        FileCalls later = file.nonblocking();
        int form = common.nextInt(8);
        file.seek(form < 4 ? 0 : offset);
        Status status = switch (form) {
            case 0 -> writes ? file.writeAt(offset, buffer) : file.readAt(offset, buffer);
            case 1 -> writes ? file.writeAtAll(offset, buffer) : file.readAtAll(offset, buffer);
            case 2 -> (writes ? later.writeAt(offset, buffer) : later.readAt(offset, buffer)).waitFor();
            case 3 -> (writes ? later.writeAtAll(offset, buffer) : later.readAtAll(offset, buffer)).waitFor();
            case 4 -> writes ? file.write(buffer) : file.read(buffer);
            case 5 -> writes ? file.writeAll(buffer) : file.readAll(buffer);
            case 6 -> (writes ? later.write(buffer) : later.read(buffer)).waitFor();
            default -> (writes ? later.writeAll(buffer) : later.readAll(buffer)).waitFor();
        };
        same(file.position(), form < 4 ? 0 : offset + buffer.count());
        return status;
    }

    /** Deals blocks of random lengths to the ranks, and some to nobody. */
    private List<Part> interleaved(Type item, int maxBlock) {
        int blocks = 1 + common.nextInt(maxBlock > 1000 ? 6 : 40);
        int[] owners = common.ints(blocks, -1, size).toArray();
        long[] starts = new long[blocks + 1];
        for (int i = 0; i < blocks; i++) {
            starts[i + 1] = starts[i] + 1 + common.nextInt(maxBlock);
        }
        long displacement = common.nextInt(100);
        long width = item.byteSize();
        long extent = starts[blocks] * width;
        List<Part> parts = new ArrayList<>();
        for (int owner = 0; owner < size; owner++) {
            int each = owner;
            int[] own =
                    IntStream.range(0, blocks).filter(i -> owners[i] == each).toArray();
            Type type = item.indexed(
                    IntStream.of(own).mapToLong(i -> starts[i + 1] - starts[i]).toArray(),
                    IntStream.of(own).mapToLong(i -> starts[i]).toArray());
            LongStream places = LongStream.range(0, ITEMS_OF_FILE_TYPE)
                    .flatMap(turn -> IntStream.of(own)
                            .boxed()
                            .flatMapToLong(i -> LongStream.range(starts[i] * width, starts[i + 1] * width))
                            .map(at -> turn * extent + at));
            parts.add(part(item, type.resized(0, extent), displacement, places));
        }
        return parts;
    }

    /** Gives each rank a random nested type, in a region of its own. */
    private List<Part> nested(Type item) {
        List<Part> parts = new ArrayList<>();
        for (long displacement = common.nextInt(9); parts.size() < size; ) {
            TypeModel model = TypeModel.random(common, List.of(item), 3);
            long[] places = model.stream(ITEMS_OF_FILE_TYPE);
            if (places.length > 0
                    && places[0] >= 0
                    && IntStream.range(1, places.length).allMatch(i -> places[i] > places[i - 1])) {
                parts.add(part(item, model.type(), displacement, LongStream.of(places)));
                displacement += places[places.length - 1] + 1;
            }
        }
        return parts;
    }

    private Part part(Type item, Type fileType, long displacement, LongStream offsets) {
        long[] places = offsets.map(at -> displacement + at).toArray();
        int items = (int) (places.length / item.byteSize());
        int first = common.nextInt(items / 2 + 1);
        return new Part(fileType, displacement, places, first, common.nextInt(items - first + 1), common.nextLong());
    }
}
