package jmpi;

import static jmpi.Refusals.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import jmpi.MpiException.Reason;
import jmpi.internal.base.datatype.BufferDescriptor;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.junit.jupiter.api.Test;

class BlocksTest {
    @Property(seed = "1", tries = 200)
    void evenBlocksTileTheTotalWithTheLongerOnesFirst(
            @ForAll @LongRange(min = 0, max = 1L << 56) long total, @ForAll @IntRange(min = 1, max = 40) int parts) {
        Blocks blocks = Blocks.even(total, parts);
        long end = 0;
        for (int rank = 0; rank < parts; rank++) {
            assertThat(blocks.offset(rank)).isEqualTo(end);
            assertThat(blocks.count(rank)).isEqualTo(Math.ceilDiv(total - end, parts - rank));
            end += blocks.count(rank);
        }
        assertThat(blocks.total()).isEqualTo(end).isEqualTo(total);
    }

    @Test
    void blocksCopyTheirArraysAndScale() {
        long[] counts = {1, 2};
        long[] offsets = {5, 0};
        Blocks blocks = Blocks.of(counts, offsets);
        counts[0] = 9;
        offsets[0] = 9;
        assertThat(blocks.times(3)).hasToString("Blocks[counts=[3, 6], offsets=[15, 0]]");
    }

    @Test
    void badArgumentsAreNamed() {
        assertRefused(Reason.COUNT, "counts[1] is -1", () -> Blocks.of(1, -1));
        assertRefused(Reason.COUNT, "counts[1]", () -> Blocks.of(1, Long.MAX_VALUE));
        assertRefused(Reason.COUNT, "offsets[0] is -1", () -> Blocks.of(new int[] {1}, new int[] {-1}));
        assertRefused(Reason.COUNT, "2 counts but 1 offsets", () -> Blocks.of(new int[2], new int[1]));
        assertRefused(Reason.COUNT, "total is -1", () -> Blocks.even(-1, 1));
        assertRefused(Reason.COUNT, "parts is 0", () -> Blocks.even(1, 0));
        assertRefused(Reason.COUNT, "factor", () -> Blocks.of(4, 4).times(1L << 62));
        assertRefused(
                Reason.RANK,
                "rank is 2 but must be from 0 to 1",
                () -> Blocks.of(1, 1).count(2));
    }

    @Test
    void onlyBlocksWithElementsMustLieInTheBuffer() {
        Blocks blocks = Blocks.of(new int[] {2, 0}, new int[] {3, 100});
        blocks.layout.checkFits("blocks", BufferDescriptor.of(new int[5]), 2);
        assertRefused(
                Reason.COUNT,
                "blocks needs 5 elements",
                () -> blocks.layout.checkFits("blocks", BufferDescriptor.of(new int[4]), 2));
        assertRefused(
                Reason.COUNT,
                "each of 3 ranks",
                () -> blocks.layout.checkFits("blocks", BufferDescriptor.of(new int[5]), 3));
    }
}
