package jmpi.grid;

import java.util.function.LongBinaryOperator;
import jmpi.Op;
import jmpi.grid.layout.Storage;

/**
 * A field of whole numbers. Its reductions are collective, cover all components, leave the ghosts out, and compute in
 * {@code long}s, which wrap.
 *
 * @param <F> the field's own type
 */
public abstract sealed class IntegerField<F extends IntegerField<F>> extends Field<F>
        permits LongField, IntField, ByteField {
    IntegerField(Grid grid, Storage storage, int components) {
        super(grid, storage, storage.type, components);
    }

    /** Returns the sum. */
    public final long sum() {
        return reduce(0, Long::sum, Op.SUM);
    }

    /** Returns the sum of the products with a field that is split alike. */
    public final long dot(F other) {
        Field<F> second = other;
        long[] sum = {0};
        forEachRowWith(second, (own, theirs, length) -> {
            for (int i = 0; i < length; i++) {
                sum[0] += storage.integerAt(cells, own + i) * storage.integerAt(second.cells, theirs + i);
            }
        });
        return grid.comm().allReduce(sum[0], Op.SUM);
    }

    /** Returns the least number, or {@link Long#MAX_VALUE} if there is none. */
    public final long min() {
        return reduce(Long.MAX_VALUE, Math::min, Op.MIN);
    }

    /** Returns the greatest number, or {@link Long#MIN_VALUE} if there is none. */
    public final long max() {
        return reduce(Long.MIN_VALUE, Math::max, Op.MAX);
    }

    private long reduce(long identity, LongBinaryOperator combine, Op op) {
        long[] result = {identity};
        forEachRow((from, to) -> {
            for (int at = from; at < to; at++) {
                result[0] = combine.applyAsLong(result[0], storage.integerAt(cells, at));
            }
        });
        return grid.comm().allReduce(result[0], op);
    }
}
