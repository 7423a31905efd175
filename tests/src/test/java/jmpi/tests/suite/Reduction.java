package jmpi.tests.suite;

import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.function.IntToLongFunction;
import java.util.function.LongBinaryOperator;
import java.util.stream.Stream;
import jmpi.Op;
import jmpi.Type;

/** An operation on a type, with a plain sequential model of it. */
record Reduction(Op op, Type type) {
    private static final List<Op> ARITHMETIC = List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX);
    private static final List<Op> LOGIC = List.of(Op.BAND, Op.BOR, Op.BXOR, Op.LAND, Op.LOR, Op.LXOR);

    private static final Op INT_MAPS = Op.ofInts((a, b) -> (int) compose(a, b));
    private static final Op LONG_MAPS = Op.ofLongs(Reduction::compose);
    private static final Op FIRST_NONZERO = Op.ofDoubles((a, b) -> a != 0 ? a : b);
    private static final Op SEGMENT_MAPS = Op.of((left, right, type) -> {
        ValueLayout.OfInt layout = ValueLayout.JAVA_INT_UNALIGNED;
        for (long at = 0; at < left.byteSize(); at += type.byteSize()) {
            left.set(layout, at, (int) compose(left.get(layout, at), right.get(layout, at)));
        }
    });

    /** User operations that are associative but do not commute. */
    static final List<Reduction> ORDERED = List.of(
            new Reduction(LONG_MAPS, Type.LONG),
            new Reduction(INT_MAPS, Type.INT),
            new Reduction(FIRST_NONZERO, Type.DOUBLE),
            new Reduction(SEGMENT_MAPS, Type.INT));

    static final List<Reduction> PREDEFINED = Data.TYPES.stream()
            .flatMap(type -> opsOn(type).stream().map(op -> new Reduction(op, type)))
            .toList();

    static List<Op> opsOn(Type type) {
        if (Data.PAIRS.contains(type)) {
            return List.of(Op.MINLOC, Op.MAXLOC);
        }
        if (type == Type.FLOAT || type == Type.DOUBLE) {
            return ARITHMETIC;
        }
        return type == Type.BOOLEAN
                ? LOGIC
                : Stream.concat(ARITHMETIC.stream(), LOGIC.stream()).toList();
    }

    /** Returns operands. Reals are small whole numbers, so that results are exact however they are bracketed. */
    byte[] input(long count, long seed) {
        boolean pair = Data.PAIRS.contains(type);
        boolean small = pair || isReal() || op == Op.LAND || op == Op.LOR || op == Op.LXOR;
        if (!small || type == Type.BOOLEAN) {
            return Data.random(type, count, seed);
        }
        SplittableRandom random = new SplittableRandom(seed);
        ByteBuffer values = view(new byte[Data.bytes(type, count)]);
        int width = Data.bytes(type, 1);
        Writer writer = writerOf(values);
        for (int at = 0; at < values.limit(); at += width) {
            writer.put(at, random.nextInt(-3, 4));
            if (pair) {
                values.putInt(at + width / 2, random.nextInt(100));
            }
        }
        return values.array();
    }

    /** Combines the operands of ranks 0 to {@code ranks - 1}, from the left. */
    byte[] fold(int ranks, IntFunction<byte[]> inputOf) {
        ByteBuffer left = view(inputOf.apply(0).clone());
        int width = Data.bytes(type, 1);
        for (int rank = 1; rank < ranks; rank++) {
            IntConsumer combineAt = combiner(left, view(inputOf.apply(rank)), width);
            for (int at = 0; at < left.limit(); at += width) {
                combineAt.accept(at);
            }
        }
        return left.array();
    }

    /** Chosen once for a buffer: choosing for each element would cost more than the calls under test. */
    private IntConsumer combiner(ByteBuffer left, ByteBuffer right, int width) {
        IntToLongFunction leftAt = readerOf(left);
        IntToLongFunction rightAt = readerOf(right);
        if (op == Op.MINLOC || op == Op.MAXLOC) {
            return at -> {
                int order = Long.compare(rightAt.applyAsLong(at), leftAt.applyAsLong(at)) * (op == Op.MINLOC ? 1 : -1);
                if (order < 0 || (order == 0 && right.getInt(at + width / 2) < left.getInt(at + width / 2))) {
                    left.put(at, right, at, width);
                }
            };
        }
        // Whole numbers would lose the sign of a zero product.
        if (op == Op.PROD && type == Type.FLOAT) {
            return at -> left.putFloat(at, left.getFloat(at) * right.getFloat(at));
        }
        if (op == Op.PROD && type == Type.DOUBLE) {
            return at -> left.putDouble(at, left.getDouble(at) * right.getDouble(at));
        }
        Writer writer = writerOf(left);
        LongBinaryOperator model = model();
        return at -> writer.put(at, model.applyAsLong(leftAt.applyAsLong(at), rightAt.applyAsLong(at)));
    }

    private LongBinaryOperator model() {
        return switch (op) {
            case Op it when it == Op.SUM -> Long::sum;
            case Op it when it == Op.PROD -> (a, b) -> a * b;
            case Op it when it == Op.MIN -> Math::min;
            case Op it when it == Op.MAX -> Math::max;
            case Op it when it == Op.BAND -> (a, b) -> a & b;
            case Op it when it == Op.BOR -> (a, b) -> a | b;
            case Op it when it == Op.BXOR -> (a, b) -> a ^ b;
            case Op it when it == Op.LAND -> (a, b) -> a != 0 && b != 0 ? 1 : 0;
            case Op it when it == Op.LOR -> (a, b) -> a != 0 || b != 0 ? 1 : 0;
            case Op it when it == Op.LXOR -> (a, b) -> (a != 0) != (b != 0) ? 1 : 0;
            case Op it when it == FIRST_NONZERO -> (a, b) -> a != 0 ? a : b;
            default -> Reduction::compose;
        };
    }

    /** Composes maps x to m x + c modulo 2^16, with an odd m in bits 16 to 31 and c below it. */
    private static long compose(long first, long second) {
        long factor = second >> 16 | 1;
        return ((first >> 16 | 1) * factor & 0xFFFF) << 16 | (first * factor + second) & 0xFFFF;
    }

    private boolean isReal() {
        return type == Type.FLOAT || type == Type.DOUBLE;
    }

    private IntToLongFunction readerOf(ByteBuffer values) {
        return switch (type.toString()) {
            case "BYTE", "BOOLEAN" -> values::get;
            case "CHAR" -> values::getChar;
            case "SHORT", "SHORT_INT" -> values::getShort;
            case "INT", "INT_INT" -> values::getInt;
            case "LONG", "LONG_INT" -> values::getLong;
            case "FLOAT", "FLOAT_INT" -> at -> (long) values.getFloat(at);
            default -> at -> (long) values.getDouble(at);
        };
    }

    private interface Writer {
        void put(int at, long value);
    }

    private Writer writerOf(ByteBuffer values) {
        return switch (type.toString()) {
            case "BYTE", "BOOLEAN" -> (at, value) -> values.put(at, (byte) value);
            case "CHAR", "SHORT", "SHORT_INT" -> (at, value) -> values.putShort(at, (short) value);
            case "INT", "INT_INT" -> (at, value) -> values.putInt(at, (int) value);
            case "LONG", "LONG_INT" -> values::putLong;
            case "FLOAT", "FLOAT_INT" -> values::putFloat;
            default -> values::putDouble;
        };
    }

    private static ByteBuffer view(byte[] bytes) {
        return ByteBuffer.wrap(bytes).order(ByteOrder.nativeOrder());
    }
}
