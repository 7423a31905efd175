package jmpi.ffi.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import jmpi.tests.JobResult;
import jmpi.tests.StaticAssertions;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Lets the C compiler check every offset, size and constant of the binding against UCX's own headers. */
class HeadersTest {
    @ParameterizedTest
    @EnumSource
    void theBindingMatches(UcxVersion ucx) throws IllegalAccessException {
        List<String> claims = new ArrayList<>();
        for (Field field : Field.values()) {
            claims.add("offsetof(%s, %s) == %d".formatted(field.struct, field.member, field.offset));
            claims.add("sizeof(((%s *) 0)->%s) == %d".formatted(field.struct, field.member, field.bytes));
            claims.add("sizeof(%s) <= %d".formatted(field.struct, Field.STRUCT_BYTES));
        }
        for (var constant : Constants.class.getDeclaredFields()) {
            if (Modifier.isStatic(constant.getModifiers())
                    && !constant.getName().startsWith("UCS_LOG_")) {
                claims.add(constant.getName() + " == " + constant.get(null));
            }
        }
        claims.add("sizeof(ucs_status_t) == 1");
        compile(ucx, claims).assertSuccess();
        assertThat(compile(ucx, List.of("offsetof(ucp_params_t, features) == 0"))
                        .stderr())
                .contains("static assertion failed");
    }

    private static JobResult compile(UcxVersion ucx, List<String> claims) {
        return StaticAssertions.compile(ucx.headers(), "ucp/api/ucp.h", claims);
    }
}
