package jmpi.tests.suite;

import java.util.Arrays;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.Status;

/** Assertions for ranks, which would each spend longer loading AssertJ than running their cases. */
final class Checks {
    private Checks() {}

    static void check(boolean condition, String claim) {
        if (!condition) {
            throw new AssertionError("not true: " + claim);
        }
    }

    static void same(long actual, long expected) {
        if (actual != expected) {
            throw new AssertionError("got " + actual + ", not " + expected);
        }
    }

    static void same(Object actual, Object expected) {
        Object[] left = {actual};
        Object[] right = {expected};
        if (!Arrays.deepEquals(left, right)) {
            throw new AssertionError("got " + Arrays.deepToString(left) + ", not " + Arrays.deepToString(right));
        }
    }

    static void same(Status status, int source, int tag, long count) {
        check(
                status.source() == source && status.tag() == tag && status.count() == count && !status.isCancelled(),
                status + " has source " + source + ", tag " + tag + " and count " + count);
    }

    /** Checks that the call throws for this reason, with a message that has the given text in it. */
    static void refused(Reason reason, String text, Runnable call) {
        try {
            call.run();
        } catch (MpiException e) {
            if (e.reason() != reason || !e.getMessage().contains(text)) {
                throw new AssertionError("expected " + reason + " '" + text + "' but got " + e.reason(), e);
            }
            return;
        }
        throw new AssertionError("expected " + reason + " '" + text + "' but nothing was thrown");
    }
}
