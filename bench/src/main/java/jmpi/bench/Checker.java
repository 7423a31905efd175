package jmpi.bench;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Type;

/**
 * Gives every repetition new data, and compares what arrives with what should. Each block is a window on one random
 * pattern, at a place that depends on its sender, its number and the repetition.
 */
final class Checker implements Expectation {
    /** A prime, so that few blocks of one call share a place. */
    private static final int PLACES = 65_521;

    private static final int POISON = -1;

    private final Benchmark benchmark;
    private final Comm comm;
    private final Type type;
    private final int count;
    private final byte[] values;
    private final Buf pattern;
    private final Buf poison;
    private final byte[] bytesSeen;
    private final float[] floatsSeen;
    private final List<Buf> received = new ArrayList<>();
    private int repetition;

    /** A result that differs from what was sent. */
    static final class WrongResultException extends RuntimeException {
        private static final long serialVersionUID = 1;

        WrongResultException(String message) {
            super(message);
        }
    }

    Checker(Benchmark benchmark, Comm comm, long bytes) {
        this.benchmark = benchmark;
        this.comm = comm;
        this.type = benchmark.family.type();
        this.count = Math.toIntExact(bytes / type.byteSize());
        this.values = values(count + PLACES);
        this.pattern = typed(type, values);
        byte[] poisoned = new byte[count];
        Arrays.fill(poisoned, (byte) POISON);
        this.poison = typed(type, poisoned);
        this.bytesSeen = new byte[type.equals(Type.BYTE) ? count : 0];
        this.floatsSeen = new float[count - bytesSeen.length];
    }

    static Buf pattern(Type type, int count) {
        return typed(type, values(count));
    }

    void prepare(Operands data) {
        repetition++;
        List<Buf> sent = blocksOf(data.send(), data.otherSend());
        for (int block = 0; block < sent.size(); block++) {
            pattern.slice(place(comm.rank(), block), count).copyTo(sent.get(block));
        }
        received.clear();
        received.addAll(blocksOf(data.recv(), data.otherRecv()));
        received.forEach(poison::copyTo);
    }

    void verify(int root) {
        if (count > 0) {
            benchmark.expect(this, comm, root);
        }
    }

    @Override
    public void copied(int recvBlock, int source, int sendBlock) {
        received.get(recvBlock).copyTo(Buf.of(bytesSeen));
        int from = place(source, sendBlock);
        int index = Arrays.mismatch(bytesSeen, 0, count, values, from, from + count);
        if (index >= 0) {
            throw wrong(recvBlock, index, bytesSeen[index], values[from + index]);
        }
    }

    @Override
    public void summed(int sendBlock) {
        compareSums(
                0,
                IntStream.range(0, comm.size())
                        .map(source -> place(source, sendBlock))
                        .toArray());
    }

    @Override
    public void accumulated() {
        compareSums(POISON, place(comm.rank(), 0));
    }

    private void compareSums(int start, int... places) {
        received.getFirst().copyTo(Buf.of(floatsSeen));
        for (int index = 0; index < count; index++) {
            int sum = start;
            for (int place : places) {
                sum += values[place + index];
            }
            if (Float.compare(floatsSeen[index], (float) sum) != 0) {
                throw wrong(0, index, floatsSeen[index], sum);
            }
        }
    }

    private WrongResultException wrong(int block, int index, Number seen, Number expected) {
        return new WrongResultException(
                "%s on %d ranks gave a wrong result at %d bytes: element %d of block %d is %s, not %s"
                        .formatted(
                                benchmark.label, comm.size(), count * type.byteSize(), index, block, seen, expected));
    }

    private List<Buf> blocksOf(Buf buffer, Buf other) {
        if (benchmark == Benchmark.EXCHANGE) {
            return List.of(buffer, other);
        }
        return LongStream.range(0, count == 0 ? 0 : buffer.count() / count)
                .mapToObj(block -> buffer.slice(block * count, count))
                .toList();
    }

    private int place(int source, int block) {
        return (int) ((repetition * 7919L + source * 1031L + block) % PLACES);
    }

    /** Small whole numbers, whose float sums are exact in any order. */
    private static byte[] values(int count) {
        byte[] values = new byte[count];
        new SplittableRandom(0).nextBytes(values);
        for (int i = 0; i < count; i++) {
            values[i] &= Byte.MAX_VALUE;
        }
        return values;
    }

    private static Buf typed(Type type, byte[] values) {
        if (type.equals(Type.BYTE)) {
            return Buf.of(values);
        }
        float[] floats = new float[values.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = values[i];
        }
        return Buf.of(floats);
    }
}
