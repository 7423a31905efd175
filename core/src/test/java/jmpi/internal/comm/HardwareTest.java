package jmpi.internal.comm;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class HardwareTest {
    /** Eight processors, four to a socket and two to a node. */
    @Test
    void aRankBelongsToThePartThatHoldsAllItsProcessors(@TempDir Path sys) throws IOException {
        for (int cpu = 0; cpu < 8; cpu++) {
            Files.createDirectories(sys.resolve("cpu" + cpu + "/node" + cpu / 2));
            Files.writeString(
                    Files.createDirectory(sys.resolve("cpu" + cpu + "/topology"))
                            .resolve("physical_package_id"),
                    cpu / 4 + "\n");
        }
        assertThat(Hardware.NUMA_NODE.partOf(BigInteger.valueOf(0b1100_0000), sys))
                .isEqualTo(3);
        assertThat(Hardware.NUMA_NODE.partOf(BigInteger.valueOf(0b0110_0000), sys))
                .isNegative();
        assertThat(Hardware.SOCKET.partOf(BigInteger.valueOf(0b0110_0000), sys)).isEqualTo(1);
        assertThat(Hardware.SOCKET.partOf(BigInteger.valueOf(0b0001_1000), sys)).isNegative();
    }
}
