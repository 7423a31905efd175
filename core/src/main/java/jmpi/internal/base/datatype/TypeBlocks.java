package jmpi.internal.base.datatype;

import java.util.function.IntFunction;

/**
 * The blocks of an indexed type or a struct, read from its constructor's arguments so that a block needs no object.
 *
 * @param lengths how many items each has
 * @param offsets where each starts, in units of {@code unitBytes}
 * @param items the type of each one's items
 */
record TypeBlocks(Numbers lengths, Numbers offsets, long unitBytes, IntFunction<TypeMap> items) {
    int count() {
        return lengths.size();
    }

    TypeMap item(int block) {
        return items.apply(block);
    }

    long length(int block) {
        return lengths.getLong(block);
    }

    long byteOffset(int block) {
        return Math.multiplyExact(offsets.getLong(block), unitBytes);
    }

    long dataBytes(int block) {
        return Math.multiplyExact(length(block), item(block).shape.size);
    }
}
