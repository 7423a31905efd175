package jmpi.internal.comm;

import java.util.Map;
import jmpi.MpiException;
import jmpi.internal.base.process.Ranks;

/** A communicator's info hints, and the standard's assertions among them that jmpi checks. */
public record Hints(Map<String, String> all, boolean forbidsAnySource, boolean forbidsAnyTag) {
    static final Hints NONE = new Hints(Map.of(), false, false);

    private static final String NO_ANY_SOURCE = "mpi_assert_no_any_source";
    private static final String NO_ANY_TAG = "mpi_assert_no_any_tag";

    public static Hints of(Map<String, String> hints) {
        return new Hints(
                Map.copyOf(hints),
                Boolean.parseBoolean(hints.get(NO_ANY_SOURCE)),
                Boolean.parseBoolean(hints.get(NO_ANY_TAG)));
    }

    void checkWildcards(int source, int tag) {
        if (source == Ranks.ANY && forbidsAnySource) {
            throw new MpiException(
                    MpiException.Reason.RANK,
                    "source is ANY_SOURCE, but the communicator has the hint " + NO_ANY_SOURCE);
        }
        if (tag == Ranks.ANY && forbidsAnyTag) {
            throw new MpiException(
                    MpiException.Reason.TAG, "the tag is ANY_TAG, but the communicator has the hint " + NO_ANY_TAG);
        }
    }
}
