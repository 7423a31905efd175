package jmpi.ffi.pmix;

import java.nio.file.Path;
import java.util.List;
import jmpi.tests.Needs;
import jmpi.tests.StaticAssertions;
import org.junit.jupiter.api.Test;

/** Lets the C compiler check the binding's constants and offsets against the header of PMIx. */
class PmixHeaderTest {
    @Test
    void theBindingMatches() {
        List<String> claims = List.of(
                "PMIX_SUCCESS == " + Pmix.PMIX_SUCCESS,
                "PMIX_GLOBAL == " + Pmix.PMIX_GLOBAL,
                "PMIX_BOOL == " + Pmix.PMIX_BOOL,
                "PMIX_STRING == " + Pmix.PMIX_STRING,
                "PMIX_UINT32 == " + Pmix.PMIX_UINT32,
                "(PMIX_RANK_WILDCARD) == " + Integer.toUnsignedString(Pmix.PMIX_RANK_WILDCARD),
                "offsetof(pmix_proc_t, rank) == " + Pmix.PROCESS_RANK,
                "sizeof(pmix_proc_t) == " + Pmix.PROCESS_BYTES,
                "offsetof(pmix_value_t, data) == " + Pmix.VALUE_DATA,
                "sizeof(pmix_value_t) == " + Pmix.VALUE_BYTES,
                "offsetof(pmix_info_t, value) == " + Pmix.INFO_VALUE,
                "sizeof(pmix_info_t) == " + Pmix.INFO_BYTES);
        Path header = Needs.file(Path.of("/usr/lib/x86_64-linux-gnu/pmix2/include/pmix.h"));
        StaticAssertions.compile(header.getParent(), "pmix.h", claims).assertSuccess();
    }
}
