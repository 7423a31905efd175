package jmpi.internal.engine.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import jmpi.internal.transport.spi.Transport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FlowControlTest {
    private static final int MAX_PAYLOAD = Transport.MAX_PAYLOAD_BYTES;

    /** One object stands for both ends, since every sender starts with the window that the receiver counts on. */
    @ParameterizedTest
    @ValueSource(ints = {2, 32, 33, 500, 600, 10_000, 100_000})
    void allSendersTogetherStayWithinTheBound(int peers) {
        for (int payload : new int[] {0, 33, 4096, 4097, MAX_PAYLOAD / 2 + 1, MAX_PAYLOAD}) {
            FlowControl flowControl = new FlowControl(peers, MAX_PAYLOAD);
            long held = 0;
            for (int peer = 0; peer < peers; peer++) {
                flowControl.regain(peer, flowControl.widen(peer));
                while (flowControl.trySpend(peer, payload)) {
                    held += UnexpectedMessagePool.capacityFor(payload) + FlowControl.OVERHEAD_BYTES;
                }
            }
            assertThat(held).isBetween(1L, 64L << 20);
        }
    }

    @Test
    void amongTenThousandRanksEachMaySend4KibAndNeighboursMore() {
        FlowControl flowControl = new FlowControl(10_000, MAX_PAYLOAD);
        assertThat(flowControl.trySpend(9_999, 4096)).isTrue();
        for (int neighbour = 0; neighbour < 26; neighbour++) {
            assertThat(flowControl.trySpend(neighbour, MAX_PAYLOAD)).isFalse();
            flowControl.regain(neighbour, flowControl.widen(neighbour));
            assertThat(flowControl.trySpend(neighbour, MAX_PAYLOAD)).isTrue();
            assertThat(flowControl.widen(neighbour)).isZero();
        }
    }
}
