package jmpi.internal.base.memory;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * A sequence of blocks at arbitrary offsets. There may be millions, so they are stored in a compact byte code, in which
 * a short run near the previous one takes three bytes.
 *
 * <p>The encoding consists of pairs of signed numbers, each as long as its value needs:
 *
 * <pre>
 * | header: kind (2 bits), bytes of second - 1 (3), bytes of first - 1 (3) | first | second |
 *
 * RUN      (bytes, distance from the last block's place)
 * RUNS     (bytes, distance) (count, stride)
 * ITEMS    (number of the item, distance) (count, stride)
 * </pre>
 */
public final class DataloopSequence extends Dataloop {
    private static final int RUN = 0;
    private static final int RUNS = 1;
    private static final int ITEMS = 2;

    private static final int BLOCKS_PER_INDEX_ENTRY = 32;
    private static final int MAX_PAIR_BYTES = 1 + 2 * Long.BYTES;

    /** A number is read as a whole word, so this many bytes follow the last pair. */
    public static final int PADDING_BYTES = Long.BYTES;

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Encodes blocks. As a visitor it records a walk, for another rank to {@link #decode}. */
    public static final class Builder implements Visitor {
        private final List<Dataloop> items = new ArrayList<>();
        private final IdentityHashMap<Dataloop, Integer> itemNumbers = new IdentityHashMap<>(1);
        private byte[] code = new byte[2 * MAX_PAIR_BYTES];
        private int length;
        private int blocks;
        private long lastPlace;
        private int depth;

        /** Where the last block's code starts if it is a single run, which the next may lengthen. Otherwise -1. */
        private int lastRun = -1;

        /** The whole shape, as long as there is one block. */
        private Dataloop first = EMPTY;

        /** Adds {@code count} items, the first at {@code at} and each {@code stride} after the last. */
        public void add(Dataloop item, long at, long count, long stride) {
            if (count == 0 || item.size == 0) {
                return;
            }
            if (item.isOneRun()) {
                visit(at + item.offset, item.size, stride, count);
                return;
            }
            if (itemNumbers.putIfAbsent(item, items.size()) == null) {
                items.add(item);
            }
            first = blocks == 0 ? item.repeated(count, stride).shifted(at) : first;
            depth = Math.max(depth, item.depth + (count > 1 ? 1 : 0));
            putBlock(ITEMS, itemNumbers.getOrDefault(item, 0), at);
            putPair(0, count, stride);
        }

        @Override
        public void visit(long at, long runBytes, long stride, long count) {
            if (count > 1 && stride != runBytes) {
                first = blocks == 0 ? run(runBytes).repeated(count, stride).shifted(at) : first;
                depth = Math.max(depth, 1);
                putBlock(RUNS, runBytes, at);
                putPair(0, count, stride);
                return;
            }
            long bytes = Math.multiplyExact(count, runBytes);
            if (lastRun >= 0 && lastPlace + firstOf(code, lastRun) == at) {
                length = lastRun;
                putPair(RUN, Math.addExact(firstOf(code, lastRun), bytes), secondOf(code, lastRun));
            } else {
                putBlock(RUN, bytes, at);
            }
        }

        public Dataloop build() {
            if (blocks <= 1) {
                return lastRun < 0 ? first : run(firstOf(code, 0)).shifted(lastPlace);
            }
            return of(Arrays.copyOf(code, length + PADDING_BYTES), 0, length, items.toArray(new Dataloop[0]), depth);
        }

        /** Returns an array that starts with the code so far. */
        public byte[] code() {
            return code;
        }

        /** Ends the current walk, and returns where its code ends. The next walk is appended but decoded alone. */
        public int endWalk() {
            lastPlace = 0;
            lastRun = -1;
            return length;
        }

        /** Forgets the walks that have ended, and keeps their memory for the next. */
        public void clear() {
            length = 0;
            blocks = 0;
        }

        private void putBlock(int kind, long bytesOrItem, long at) {
            lastRun = kind == RUN ? length : -1;
            putPair(kind, bytesOrItem, Math.subtractExact(at, lastPlace));
            lastPlace = at;
            blocks++;
        }

        private void putPair(int kind, long one, long other) {
            if (code.length - length < MAX_PAIR_BYTES) {
                code = Arrays.copyOf(code, Math.addExact(code.length, code.length / 2));
            }
            code[length] = (byte) (kind << 6 | (bytesOf(other) - 1) << 3 | (bytesOf(one) - 1));
            WORDS.set(code, length + 1, one);
            WORDS.set(code, length + 1 + bytesOf(one), other);
            length = after(code, length);
        }

        private static int bytesOf(long number) {
            return (Long.SIZE - Long.numberOfLeadingZeros(number < 0 ? ~number : number)) / Byte.SIZE + 1;
        }
    }

    /**
     * A sparse index. For every {@link #BLOCKS_PER_INDEX_ENTRY}th block it holds the block's start in the packed stream
     * and in the code, and the previous block's place.
     */
    private static final class Index {
        final long[] streamOffsets;
        final int[] positions;
        final long[] lastPlaces;

        Index(int entries) {
            this.streamOffsets = new long[entries];
            this.positions = new int[entries];
            this.lastPlaces = new long[entries];
        }
    }

    private final byte[] code;
    private final Dataloop[] items;
    private final Index index;

    private DataloopSequence(long offset, long size, int depth, byte[] code, Dataloop[] items, Index index) {
        super(offset, size, depth);
        this.code = code;
        this.items = items;
        this.index = index;
    }

    /** Returns the runs of a recorded walk. It keeps the array, which must have {@link #PADDING_BYTES} to spare. */
    public static Dataloop decode(byte[] code, int from, int to) {
        return after(code, from) == to
                ? run(firstOf(code, from)).shifted(secondOf(code, from))
                : of(code, from, to, new Dataloop[0], 1);
    }

    @Override
    public Dataloop shifted(long bytes) {
        return new DataloopSequence(offset + bytes, size, depth, code, items, index);
    }

    @Override
    public void walk(long origin, long skip, long bytes, Visitor visitor) {
        int found = skip == 0 ? 0 : Arrays.binarySearch(index.streamOffsets, skip);
        int entry = found < 0 ? -found - 2 : found;
        int position = index.positions[entry];
        long at = origin + offset + index.lastPlaces[entry];
        long inside = skip - index.streamOffsets[entry];
        for (long left = bytes; left > 0; position = afterBlock(code, position)) {
            at += secondOf(code, position);
            long blockBytes = blockBytes(code, position, items);
            if (inside >= blockBytes) {
                inside -= blockBytes;
                continue;
            }
            long piece = Math.min(left, blockBytes - inside);
            if (kindOf(code, position) == RUN) {
                visitor.visit(at + inside, piece, 0, 1);
            } else {
                walkRepeats(position, at, inside, piece, visitor);
            }
            left -= piece;
            inside = 0;
        }
    }

    private void walkRepeats(int position, long at, long skip, long bytes, Visitor visitor) {
        long stride = secondOf(code, after(code, position));
        if (kindOf(code, position) == RUNS) {
            walkRuns(firstOf(code, position), stride, at, skip, bytes, visitor);
        } else {
            walkItems(items[(int) firstOf(code, position)], stride, at, skip, bytes, visitor);
        }
    }

    private static Dataloop of(byte[] code, int from, int to, Dataloop[] items, int depthOfBlocks) {
        int blocks = 0;
        for (int position = from; position < to; position = afterBlock(code, position)) {
            blocks++;
        }
        Index index = new Index(Math.ceilDiv(blocks, BLOCKS_PER_INDEX_ENTRY));
        long size = 0;
        long place = 0;
        for (int block = 0, position = from; block < blocks; block++, position = afterBlock(code, position)) {
            if (block % BLOCKS_PER_INDEX_ENTRY == 0) {
                index.streamOffsets[block / BLOCKS_PER_INDEX_ENTRY] = size;
                index.positions[block / BLOCKS_PER_INDEX_ENTRY] = position;
                index.lastPlaces[block / BLOCKS_PER_INDEX_ENTRY] = place;
            }
            size = Math.addExact(size, blockBytes(code, position, items));
            place += secondOf(code, position);
        }
        return new DataloopSequence(0, size, depthOfBlocks + 1, code, items, index);
    }

    private static long blockBytes(byte[] code, int position, Dataloop[] items) {
        int kind = kindOf(code, position);
        long first = firstOf(code, position);
        return kind == RUN
                ? first
                : Math.multiplyExact(
                        kind == RUNS ? first : items[(int) first].size, firstOf(code, after(code, position)));
    }

    private static int afterBlock(byte[] code, int position) {
        int next = after(code, position);
        return kindOf(code, position) == RUN ? next : after(code, next);
    }

    private static int kindOf(byte[] code, int pair) {
        return code[pair] >> 6 & 3;
    }

    private static long firstOf(byte[] code, int pair) {
        return numberAt(code, pair + 1, (code[pair] & 7) + 1);
    }

    private static long secondOf(byte[] code, int pair) {
        return numberAt(code, pair + 2 + (code[pair] & 7), (code[pair] >> 3 & 7) + 1);
    }

    private static int after(byte[] code, int pair) {
        return pair + 3 + (code[pair] & 7) + (code[pair] >> 3 & 7);
    }

    private static long numberAt(byte[] code, int position, int bytes) {
        int unusedBits = Long.SIZE - Byte.SIZE * bytes;
        return (long) WORDS.get(code, position) << unusedBits >> unusedBits;
    }
}
