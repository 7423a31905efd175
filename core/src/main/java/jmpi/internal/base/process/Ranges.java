package jmpi.internal.base.process;

import java.util.BitSet;
import java.util.StringJoiner;

/** Writes sets of ranks or CPUs briefly. */
public final class Ranges {
    private Ranges() {}

    /** As in "rank 2" and "ranks 0-3, 7". */
    public static String format(String noun, BitSet numbers) {
        StringJoiner text = new StringJoiner(", ", noun + (numbers.cardinality() == 1 ? " " : "s "), "");
        int first = numbers.nextSetBit(0);
        while (first >= 0) {
            int last = numbers.nextClearBit(first) - 1;
            text.add(first == last ? Integer.toString(first) : first + "-" + last);
            first = numbers.nextSetBit(last + 1);
        }
        return text.toString();
    }
}
