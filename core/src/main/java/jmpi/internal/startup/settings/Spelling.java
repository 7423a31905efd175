package jmpi.internal.startup.settings;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** Finds the word that a user probably meant. */
public final class Spelling {
    private static final int SHORTEST_ABBREVIATION = 4;

    private Spelling() {}

    /** Returns {@code word} if it is valid, else throws {@link IllegalArgumentException} with the nearest valid one. */
    public static String oneOf(String what, String word, List<String> valid) {
        if (valid.contains(word)) {
            return word;
        }
        throw new IllegalArgumentException("unknown %s '%s'; did you mean '%s'? Valid: %s"
                .formatted(what, word, nearest(word, valid), String.join(", ", valid)));
    }

    /** Tells whether a name is a known one with a slip, cut short, or with its words run together or reordered. */
    static boolean isNear(String name, String known) {
        String word = lettersOf(name);
        String valid = lettersOf(known);
        return editDistance(word, valid) <= 2
                || (word.length() >= SHORTEST_ABBREVIATION && valid.startsWith(word))
                || (word.startsWith(valid) && !name.matches("(?i).*_(PORT|SERVICE)(_.*)?"))
                || Arrays.equals(
                        word.chars().sorted().toArray(), valid.chars().sorted().toArray());
    }

    private static String lettersOf(String name) {
        return name.toLowerCase(Locale.ROOT).replace("_", "").replace(".", "");
    }

    public static String nearest(String word, Collection<String> candidates) {
        return Collections.min(candidates, Comparator.comparingInt(candidate -> editDistance(word, candidate)));
    }

    private static int editDistance(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = row[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replace = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = row[j + 1];
                row[j + 1] = Math.min(replace, 1 + Math.min(row[j], diagonal));
            }
        }
        return row[to.length()];
    }
}
