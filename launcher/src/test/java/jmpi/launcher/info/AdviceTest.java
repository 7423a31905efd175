package jmpi.launcher.info;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AdviceTest {
    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "2: INIT | 100 Gb/sec (4X EDR) | 1024 | no subnet manager",
                "1: DOWN | 10 Gb/sec (4X SDR) | 1024 | mlx5_0:1 is DOWN",
                "4: ACTIVE | 25 Gb/sec (1X EDR) | 1024 | runs on one lane, at 25 Gb/sec",
                "4: ACTIVE | 100 Gb/sec (4X EDR) | 8 | ulimit -l is 8192 KiB"
            })
    void eachFaultGetsItsAdvice(String state, String rate, long lockLimitMib, String advice, @TempDir Path devices)
            throws IOException {
        Path port = Files.createDirectories(devices.resolve("mlx5_0/ports/1"));
        Files.writeString(port.resolve("state"), state + "\n");
        Files.writeString(port.resolve("rate"), rate + "\n");
        Files.writeString(port.resolve("link_layer"), "InfiniBand\n");
        assertThat(HostReport.adviceOn(RdmaPort.listIn(devices), lockLimitMib << 20))
                .singleElement()
                .asString()
                .contains(advice);
    }

    @Test
    void aHostWithoutRdmaNeedsNoLockedMemory() {
        assertThat(HostReport.adviceOn(List.of(), 0)).isEmpty();
    }
}
