package jmpi.internal.base.datatype;

import java.util.AbstractList;
import java.util.RandomAccess;
import org.jspecify.annotations.Nullable;

/** A copy of an argument of a type's constructor, which may have millions of numbers. Immutable. */
public final class Numbers extends AbstractList<Long> implements RandomAccess {
    private final int[] lowHalves;

    /** Null if all numbers fit an int. */
    private final int @Nullable [] highHalves;

    private Numbers(int[] lowHalves, int @Nullable [] highHalves) {
        this.lowHalves = lowHalves;
        this.highHalves = highHalves;
    }

    public static Numbers of(int[] numbers) {
        return new Numbers(numbers.clone(), null);
    }

    public static Numbers of(long... numbers) {
        int[] low = new int[numbers.length];
        boolean allFit = true;
        for (int i = 0; i < numbers.length; i++) {
            low[i] = (int) numbers[i];
            allFit &= low[i] == numbers[i];
        }
        int[] high = allFit ? null : new int[numbers.length];
        for (int i = 0; high != null && i < numbers.length; i++) {
            high[i] = (int) (numbers[i] >> Integer.SIZE);
        }
        return new Numbers(low, high);
    }

    long getLong(int index) {
        return highHalves == null
                ? lowHalves[index]
                : (long) highHalves[index] << Integer.SIZE | Integer.toUnsignedLong(lowHalves[index]);
    }

    @Override
    public Long get(int index) {
        return getLong(index);
    }

    @Override
    public int size() {
        return lowHalves.length;
    }
}
