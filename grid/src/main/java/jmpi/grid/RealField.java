package jmpi.grid;

import jmpi.Op;
import jmpi.grid.layout.Storage;

/**
 * A field of floating-point numbers. Its reductions are collective, cover all components, and leave the ghosts out.
 *
 * @param <F> the field's own type
 */
public abstract sealed class RealField<F extends RealField<F>> extends Field<F> permits DoubleField, FloatField {
    RealField(Grid grid, Storage storage, int components) {
        super(grid, storage, storage.type, components);
    }

    /** Returns the exact sum, rounded once. It thus has the same bits on any number of ranks. */
    public final double sum() {
        ExactSum sum = new ExactSum();
        forEachRow((from, to) -> {
            for (int at = from; at < to; at++) {
                sum.add(storage.realAt(cells, at));
            }
        });
        return sum.total(grid.comm());
    }

    /** Returns the {@link #sum} of the products with a field that is split alike. */
    public final double dot(F other) {
        return sumOfProducts(other, 1);
    }

    /** Returns the least number, as {@link Math#min(double, double)} finds it, or infinity if there is none. */
    public final double min() {
        return -greatest(-1);
    }

    /** Returns the greatest number, or minus infinity if there is none. */
    public final double max() {
        return greatest(1);
    }

    private double greatest(double sign) {
        double[] greatest = {Double.NEGATIVE_INFINITY};
        forEachRow((from, to) -> {
            double found = greatest[0];
            for (int at = from; at < to; at++) {
                found = Math.max(found, sign * storage.realAt(cells, at));
            }
            greatest[0] = found;
        });
        return grid.comm().allReduce(greatest[0], Op.MAX);
    }
}
