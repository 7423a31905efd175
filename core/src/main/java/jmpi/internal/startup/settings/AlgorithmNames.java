package jmpi.internal.startup.settings;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.SelectionTable;

/** Collectives and algorithms as users write them. A bad name throws {@link IllegalArgumentException}. */
final class AlgorithmNames {
    private AlgorithmNames() {}

    /** Parses {@code collective=algorithm,...}. */
    static Map<Collective, Algorithm> parse(String text) {
        Map<Collective, Algorithm> chosen = new EnumMap<>(Collective.class);
        for (String choice : text.split("\\s*,\\s*", 0)) {
            String[] parts = choice.split("\\s*=\\s*", -1);
            if (parts.length != 2) {
                throw new IllegalArgumentException(
                        "write collective=algorithm, as in allreduce=doubling,bcast=binomial");
            }
            Collective collective = collective(parts[0]);
            chosen.put(
                    collective,
                    requireNonNull(SelectionTable.algorithmsOf(collective).get(checked(collective, parts[1]))));
        }
        return chosen;
    }

    static Collective collective(String name) {
        List<String> labels =
                Stream.of(Collective.values()).map(Collective::label).toList();
        return Collective.values()[labels.indexOf(Spelling.oneOf("collective", name, labels))];
    }

    static String checked(Collective collective, String algorithm) {
        return Spelling.oneOf(
                "algorithm",
                algorithm,
                List.copyOf(SelectionTable.algorithmsOf(collective).keySet()));
    }
}
