package com.example;

import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import jmpi.Blocks;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Type;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.Float8Vector;

/**
 * {@code SELECT key, SUM(value) GROUP BY key} over rows that are spread among the ranks. They travel from Arrow's
 * memory to Arrow's.
 */
public final class GroupBy {
    private GroupBy() {}

    /**
     * Views a vector's data in place. Arrow stores numbers in the machine's byte order, but {@code nioBuffer} claims
     * big-endian, and jmpi believes what a buffer says. Without {@code order}, a reduction or a peer's array would get
     * swapped bytes.
     */
    public static Buf bufferOf(BaseFixedWidthVector vector, Type type) {
        int bytes = Math.multiplyExact(vector.getValueCount(), vector.getTypeWidth());
        return Buf.of(vector.getDataBuffer().nioBuffer(0, bytes).order(ByteOrder.nativeOrder()), type);
    }

    /** Collectively returns the sums of the keys that fall to this rank. Rows with a null are left out. */
    public static Map<Long, Double> sum(Comm comm, BufferAllocator allocator, BigIntVector keys, Float8Vector values) {
        long[] counts = new long[comm.size()];
        for (int row = 0; row < keys.getValueCount(); row++) {
            if (!keys.isNull(row) && !values.isNull(row)) {
                counts[Math.floorMod(keys.get(row), comm.size())]++;
            }
        }
        long[] incoming = new long[comm.size()];
        comm.allToAll(Buf.of(counts), Buf.of(incoming));
        try (Rows sent = Rows.of(allocator, counts);
                Rows received = Rows.of(allocator, incoming)) {
            int[] next = new int[comm.size()];
            for (int rank = 1; rank < next.length; rank++) {
                next[rank] = next[rank - 1] + (int) counts[rank - 1];
            }
            for (int row = 0; row < keys.getValueCount(); row++) {
                if (!keys.isNull(row) && !values.isNull(row)) {
                    int place = next[Math.floorMod(keys.get(row), comm.size())]++;
                    sent.keys.set(place, keys.get(row));
                    sent.values.set(place, values.get(row));
                }
            }
            comm.allToAllv(
                    bufferOf(sent.keys, Type.LONG), sent.blocks, bufferOf(received.keys, Type.LONG), received.blocks);
            comm.allToAllv(
                    bufferOf(sent.values, Type.DOUBLE),
                    sent.blocks,
                    bufferOf(received.values, Type.DOUBLE),
                    received.blocks);

            Map<Long, Double> sums = new TreeMap<>();
            for (int row = 0; row < received.keys.getValueCount(); row++) {
                // Only the data has travelled. Which rows are null is in a buffer of its own.
                received.keys.setIndexDefined(row);
                received.values.setIndexDefined(row);
                sums.merge(received.keys.get(row), received.values.get(row), Double::sum);
            }
            return sums;
        }
    }

    /** A block of rows for each rank. */
    private record Rows(BigIntVector keys, Float8Vector values, Blocks blocks) implements AutoCloseable {
        static Rows of(BufferAllocator allocator, long[] counts) {
            int total = Math.toIntExact(LongStream.of(counts).sum());
            Rows rows = new Rows(
                    new BigIntVector("key", allocator), new Float8Vector("value", allocator), Blocks.of(counts));
            rows.keys.setValueCount(total);
            rows.values.setValueCount(total);
            return rows;
        }

        @Override
        public void close() {
            keys.close();
            values.close();
        }
    }
}
