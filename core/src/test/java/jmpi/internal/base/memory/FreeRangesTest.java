package jmpi.internal.base.memory;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;

class FreeRangesTest {
    private static final int CAPACITY = 1024;

    private record Taken(int start, int bytes) {}

    @Property(seed = "1", tries = 100)
    void takesOnlyFreeRangesAndFailsOnlyIfNoneFits(@ForAll Random random) {
        FreeRanges ranges = new FreeRanges(0, CAPACITY);
        BitSet used = new BitSet();
        List<Taken> taken = new ArrayList<>();
        for (int step = 0; step < 300; step++) {
            if (!taken.isEmpty() && random.nextInt(3) == 0) {
                Taken range = taken.remove(random.nextInt(taken.size()));
                ranges.give(range.start, range.bytes);
                used.clear(range.start, range.start + range.bytes);
                continue;
            }
            int bytes = 1 + random.nextInt(100);
            int alignment = 1 << random.nextInt(7);
            List<Integer> fitting = IntStream.iterate(0, at -> at + bytes <= CAPACITY, at -> at + alignment)
                    .filter(at -> used.get(at, at + bytes).isEmpty())
                    .boxed()
                    .toList();
            int start = (int) ranges.take(bytes, alignment);
            if (start == FreeRanges.NONE) {
                assertThat(fitting).isEmpty();
            } else {
                assertThat(fitting).contains(start);
                used.set(start, start + bytes);
                taken.add(new Taken(start, bytes));
            }
        }
        taken.forEach(range -> ranges.give(range.start, range.bytes));
        assertThat(ranges.take(CAPACITY, 1)).as("all ranges merged").isZero();
    }

    @Test
    void prefersTheSmallestRangeThatFits() {
        FreeRanges ranges = new FreeRanges(0, 100);
        ranges.give(200, 10);
        ranges.give(300, 20);
        assertThat(ranges.take(15, 1)).isEqualTo(300);
    }
}
