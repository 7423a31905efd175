package jmpi.internal.services.io;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StripingTest {
    /** Three hosts of ten ranks. */
    private static final int[] HOSTS =
            IntStream.range(0, 30).map(rank -> rank / 10).toArray();

    @Test
    void eachServerHearsFromOneAggregatorAndThoseAreSpreadOverTheHosts() {
        assertThat(new Striping(64, 4).aggregators(HOSTS)).containsExactly(0, 10, 20, 1);
        assertThat(new Striping(64, 1).aggregators(HOSTS)).containsExactly(0);
        assertThat(new Striping(64, 60).aggregators(HOSTS)).hasSize(20);
        assertThat(Striping.DEFAULT.aggregators(HOSTS)).hasSize(24);
    }

    @Test
    void lustresLayoutsGiveTheSizeAndTheCount() {
        assertThat(Striping.ofLustreLayout(plain(4 << 20, 6))).isEqualTo(new Striping(4 << 20, 6));
        assertThat(Striping.ofLustreLayout(plain(4 << 20, -1))).isEqualTo(new Striping(4 << 20, 0));
        ByteBuffer composite = ByteBuffer.allocate(192).order(ByteOrder.LITTLE_ENDIAN);
        composite.putInt(0, 0x0BD60BD0).putShort(14, (short) 2).putInt(56, 128).putInt(104, 160);
        composite.put(128, plain(1 << 20, 1)).put(160, plain(16 << 20, 8));
        assertThat(Striping.ofLustreLayout(composite.array())).isEqualTo(new Striping(16 << 20, 8));
    }

    @Test
    void anyOtherLayoutGivesTheDefault() {
        assertThat(Striping.ofLustreLayout(new byte[0])).isEqualTo(Striping.DEFAULT);
        assertThat(Striping.ofLustreLayout(new byte[32])).isEqualTo(Striping.DEFAULT);
        assertThat(Striping.ofLustreLayout(plain(1 << 30, 2))).isEqualTo(Striping.DEFAULT);
    }

    private static byte[] plain(int bytes, int count) {
        return ByteBuffer.allocate(32)
                .order(ByteOrder.LITTLE_ENDIAN)
                .putInt(0, 0x0BD10BD0)
                .putInt(24, bytes)
                .putShort(28, (short) count)
                .array();
    }
}
