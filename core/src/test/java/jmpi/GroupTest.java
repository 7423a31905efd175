package jmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jmpi.internal.base.process.ProcessGroup;
import org.junit.jupiter.api.Test;

class GroupTest {
    private final Group all = new Group(new ProcessGroup(new int[] {10, 11, 12, 13, 14, 15}, 13));
    private final Group odd = all.include(5, 3, 1);
    private final Group low = all.exclude(4, 5);

    @Test
    void setOperationsKeepTheFirstGroupsOrder() {
        assertThat(odd.union(low)).isEqualTo(all.include(5, 3, 1, 0, 2));
        assertThat(odd.intersection(low)).isEqualTo(all.include(3, 1));
        assertThat(low.difference(odd)).isEqualTo(all.include(0, 2));
        assertThat(odd.difference(all)).isEqualTo(Group.EMPTY);
        assertThat(Group.EMPTY.union(odd).rank()).isEqualTo(1);
        assertThat(low.difference(odd).rank()).isEqualTo(Comm.UNDEFINED);
    }

    @Test
    void rangesRunBothWays() {
        assertThat(all.includeRanges(new int[] {5, 0, -2}, new int[] {0, 0, 9})).isEqualTo(all.include(5, 3, 1, 0));
        assertThat(all.excludeRanges(new int[] {0, 5, 2})).isEqualTo(all.include(1, 3, 5));
    }

    @Test
    void ranksTranslateAndGroupsCompare() {
        assertThat(odd.translate(new int[] {0, 1, Comm.NULL_RANK}, low))
                .containsExactly(Comm.UNDEFINED, 3, Comm.NULL_RANK);
        assertThat(odd.compare(all.include(5, 3, 1))).isEqualTo(Similarity.IDENTICAL);
        assertThat(odd.compare(all.include(1, 3, 5))).isEqualTo(Similarity.SIMILAR);
        assertThat(odd.compare(low)).isEqualTo(Similarity.UNEQUAL);
    }

    @Test
    void badRanksAreRefused() {
        assertThatThrownBy(() -> all.include(1, 1)).hasMessage("rank 1 is given twice");
        assertThatThrownBy(() -> all.exclude(6)).hasMessage("rank is 6 but must be from 0 to 5");
        assertThatThrownBy(() -> all.includeRanges(new int[] {0, Integer.MAX_VALUE, 1}))
                .hasMessageContaining("rank is 6");
        assertThatThrownBy(() -> all.includeRanges(new int[] {0, 3, -1})).hasMessageContaining("stride");
    }
}
