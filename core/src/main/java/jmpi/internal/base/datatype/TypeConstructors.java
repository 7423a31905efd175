package jmpi.internal.base.datatype;

import java.util.List;
import java.util.function.IntFunction;
import jmpi.MpiException;
import jmpi.internal.base.memory.Element;

/** MPI's datatype constructors, with the checks of their arguments. */
public final class TypeConstructors {
    private TypeConstructors() {}

    public static TypeMap contiguous(TypeMap item, long count) {
        return block(item, 0, count, "count");
    }

    public static TypeMap vector(TypeMap item, long count, long blockLength, long strideBytes) {
        return block(item, 0, blockLength, "blockLength").repeated(0, notNegative(count, "count"), strideBytes);
    }

    public static TypeMap indexed(TypeMap item, Numbers blockLengths, Numbers offsets, long unitBytes) {
        return TypeMap.sequence(blocks(blockLengths, offsets, unitBytes, _ -> item), item);
    }

    public static TypeMap struct(Numbers blockLengths, Numbers offsets, int typeCount, IntFunction<TypeMap> types) {
        TypeBlocks blocks = blocks(blockLengths, offsets, 1, types);
        checkSameLength("block lengths", blockLengths.size(), "types", typeCount);
        return TypeMap.sequence(blocks, TypeMap.of(Element.BYTE)).padded();
    }

    public static TypeMap subarray(TypeMap item, long[] sizes, long[] subsizes, long[] starts) {
        checkSameLength("sizes", sizes.length, "subsizes", subsizes.length);
        checkSameLength("sizes", sizes.length, "starts", starts.length);
        TypeMap box = item;
        long stride = item.extent;
        for (int d = sizes.length - 1; d >= 0; d--) {
            if (starts[d] < 0 || subsizes[d] < 0 || sizes[d] < starts[d] || subsizes[d] > sizes[d] - starts[d]) {
                throw new MpiException(
                        MpiException.Reason.COUNT,
                        "in dimension " + d + ", " + subsizes[d] + " items from " + starts[d] + " do not fit the size "
                                + sizes[d]);
            }
            box = box.repeated(Math.multiplyExact(starts[d], stride), subsizes[d], stride);
            stride = Math.multiplyExact(stride, sizes[d]);
        }
        return box.resized(0, stride);
    }

    /** In each dimension, the ranks take blocks in turn. A block length of 0 stands for one block for each rank. */
    public static TypeMap darray(TypeMap item, long[] sizes, long[] blockLengths, int[] grid, int[] coords) {
        checkSameLength("sizes", sizes.length, "block lengths", blockLengths.length);
        checkSameLength("sizes", sizes.length, "dimensions of the grid", grid.length);
        checkSameLength("sizes", sizes.length, "coordinates", coords.length);
        TypeMap box = item;
        for (int d = sizes.length - 1; d >= 0; d--) {
            if (coords[d] < 0 || coords[d] >= grid[d]) {
                throw new MpiException(
                        MpiException.Reason.RANK,
                        "in dimension " + d + ", the coordinate " + coords[d] + " is outside a grid of " + grid[d]);
            }
            long size = notNegative(sizes[d], "a size");
            long length = notNegative(blockLengths[d], "a block length") > 0
                    ? blockLengths[d]
                    : Math.max(1, Math.ceilDiv(size, grid[d]));
            long first = Math.multiplyExact(length, coords[d]);
            long period = Math.multiplyExact(length, grid[d]);
            long wholeBlocks = first + length > size ? 0 : (size - first - length) / period + 1;
            long tail = first + wholeBlocks * period;
            box = TypeMap.sequence(
                            List.of(
                                    box.repeated(0, length, box.extent)
                                            .repeated(
                                                    Math.multiplyExact(first, box.extent),
                                                    wholeBlocks,
                                                    Math.multiplyExact(period, box.extent)),
                                    box.repeated(
                                            Math.multiplyExact(tail, box.extent),
                                            Math.max(0, size - tail),
                                            box.extent)),
                            item)
                    .resized(0, Math.multiplyExact(size, box.extent));
        }
        return box;
    }

    private static TypeBlocks blocks(Numbers lengths, Numbers offsets, long unitBytes, IntFunction<TypeMap> items) {
        checkSameLength("block lengths", lengths.size(), "offsets", offsets.size());
        for (int block = 0; block < lengths.size(); block++) {
            var _ = notNegative(lengths.getLong(block), "a block length");
        }
        return new TypeBlocks(lengths, offsets, unitBytes, items);
    }

    private static TypeMap block(TypeMap item, long offset, long count, String countName) {
        return item.repeated(offset, notNegative(count, countName), item.extent);
    }

    private static long notNegative(long count, String name) {
        if (count < 0) {
            throw new MpiException(MpiException.Reason.COUNT, name + " is " + count + " but must not be negative");
        }
        return count;
    }

    private static void checkSameLength(String name, int length, String otherName, int otherLength) {
        if (length != otherLength) {
            throw new MpiException(
                    MpiException.Reason.COUNT,
                    "there are " + length + " " + name + " but " + otherLength + " " + otherName);
        }
    }
}
