package jmpi.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class RuntimeLifetimeTest {
    @Test
    void aThousandRuntimesLeaveNothingBehind() {
        List<String> lines = Job.java(ManyRuntimes.class).run().assertSuccess().lines();
        String atFirst = lines.getFirst();
        assertThat(atFirst).startsWith("mappings 0,").endsWith("handler null");
        assertThat(lines).containsExactly(atFirst, atFirst, "1 2", atFirst);
    }
}
