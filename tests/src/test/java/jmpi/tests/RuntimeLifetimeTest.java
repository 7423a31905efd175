package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class RuntimeLifetimeTest {
    @Test
    void aThousandRuntimesLeaveNothingBehind() {
        List<String> lines = Job.command(
                        Path.of(System.getProperty("java.home"), "bin/java"),
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        System.getProperty("java.class.path"),
                        ManyRuntimes.class.getName())
                .run()
                .assertSuccess()
                .lines();
        String atFirst = lines.getFirst();
        assertThat(atFirst).startsWith("mappings 0,").endsWith("handler null");
        assertThat(lines).containsExactly(atFirst, atFirst, "1 2", atFirst);
    }
}
