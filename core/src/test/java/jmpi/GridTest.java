package jmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class GridTest {
    @Test
    void dimensionsAreAsCloseAsCanBe() {
        assertThat(CartComm.balancedDims(6, 0, 0)).containsExactly(3, 2);
        assertThat(CartComm.balancedDims(7, 0, 0)).containsExactly(7, 1);
        assertThat(CartComm.balancedDims(6, 0, 3, 0)).containsExactly(2, 3, 1);
        assertThat(CartComm.balancedDims(72, 0, 0)).containsExactly(9, 8);
        assertThat(CartComm.balancedDims(125, 0, 0, 0)).containsExactly(5, 5, 5);
        assertThat(CartComm.balancedDims(Integer.MAX_VALUE, 0, 0)).containsExactly(Integer.MAX_VALUE, 1);
        assertThat(CartComm.balancedDims(1)).isEmpty();
    }

    @Test
    void aShapeThatCannotHoldTheRanksIsRefused() {
        for (int[] dims : new int[][] {{0, 3, 0}, {2, 2}, {-1, 0}, {}}) {
            assertThatThrownBy(() -> CartComm.balancedDims(8, dims)).hasMessageContaining("do not fit 8 ranks");
        }
    }
}
