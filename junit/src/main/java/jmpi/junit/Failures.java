package jmpi.junit;

import java.util.List;
import java.util.concurrent.TimeoutException;
import jmpi.MpiException;
import org.opentest4j.AssertionFailedError;
import org.opentest4j.TestAbortedException;

/** What a test throws when its job has failed. */
final class Failures {
    private Failures() {}

    /**
     * Names the rank, and keeps all that tools read: whether it is an assertion, the values that an IDE compares, and
     * the line.
     */
    static Throwable ofRank(int rank, int ranks, Throwable own) {
        if (own instanceof TestAbortedException) {
            return own;
        }
        String message = "rank " + rank + " of " + ranks + ": "
                + (own instanceof AssertionError && own.getMessage() != null ? own.getMessage() : own);
        Throwable named;
        if (own instanceof AssertionFailedError failed && failed.isExpectedDefined() && failed.isActualDefined()) {
            named = new AssertionFailedError(message, failed.getExpected(), failed.getActual(), own);
        } else if (own instanceof AssertionError) {
            named = new AssertionFailedError(message, own);
        } else {
            named = new MpiException(MpiException.Reason.PROCESS_FAILED, List.of(rank), message).initCause(own);
        }
        named.setStackTrace(own.getStackTrace());
        return named;
    }

    static TimeoutException ofTimeout(long seconds, String report) {
        return new TimeoutException("the job did not end within " + seconds + " s" + report);
    }
}
