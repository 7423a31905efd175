package jmpi.ffi.hwloc;

import java.nio.file.Path;
import jmpi.tests.Job;
import jmpi.tests.Needs;
import org.junit.jupiter.api.Test;

class HwlocHeaderTest {
    @Test
    void theBindingMatches() {
        Needs.file(Path.of("/usr/include/hwloc.h"));
        String source = """
                #include <stddef.h>
                #include <hwloc.h>
                _Static_assert(offsetof(struct hwloc_obj, cpuset) == %d, "offset");
                _Static_assert(HWLOC_CPUBIND_THREAD == %d, "flag");
                """.formatted(Hwloc.CPUSET_OFFSET, Hwloc.HWLOC_CPUBIND_THREAD);
        Job.command(Needs.program("gcc"), "-fsyntax-only", "-xc", "-")
                .stdin(source)
                .run()
                .assertSuccess();
    }
}
