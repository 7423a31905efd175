package jmpi;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import jmpi.MpiException.Reason;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

final class Refusals {
    private Refusals() {}

    static void assertRefused(Reason reason, String message, ThrowingCallable call) {
        assertThatExceptionOfType(MpiException.class)
                .isThrownBy(call)
                .withMessageContaining(message)
                .extracting(MpiException::reason)
                .isEqualTo(reason);
    }
}
