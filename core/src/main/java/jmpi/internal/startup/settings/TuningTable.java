package jmpi.internal.startup.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.select.TunedChoice;

/** The file that {@code JMPI_TUNING} names. Every later release must read what this one writes. */
public record TuningTable(List<TunedChoice> choices) {
    private static final String MAGIC = "jmpi-tuning";
    private static final int VERSION = 1;
    private static final String ANY = "any";
    private static final int MAX_FILE_BYTES = 1 << 20;
    private static final long MAX_CALL_BYTES = 1L << 50;
    private static final int MAX_RANKS = 1 << 22;
    private static final int MAX_QUOTED_CHARS = 80;
    private static final String COLUMNS = "%-16s %7s %7s %9s  %s\n";
    private static final Comparator<TunedChoice> ORDER = Comparator.comparingInt(TunedChoice::ranks)
            .thenComparingInt(TunedChoice::hosts)
            .thenComparing(TunedChoice::collective)
            .thenComparingLong(TunedChoice::maxBytes);

    /** Sorts the choices, so that the first that fits a call is the tightest, however the lines were ordered. */
    public TuningTable {
        choices = choices.stream().sorted(ORDER).toList();
    }

    /** Returns a file's text. Bad input throws {@link IllegalArgumentException}, here and in {@link #parse}. */
    public static String read(Path file) {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new IllegalArgumentException("the file is over 1 MiB");
            }
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("the file is not UTF-8 text", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("cannot read " + e.getMessage(), e);
        }
    }

    public static TuningTable parse(String text) {
        Map<TunedChoice, Integer> lineByChoice = new TreeMap<>(ORDER);
        boolean hasVersion = false;
        List<String> lines = text.lines().toList();
        for (int number = 1; number <= lines.size(); number++) {
            List<String> words = wordsOf(lines.get(number - 1));
            try {
                if (words.isEmpty()) {
                    continue;
                }
                // Tables may be joined end to end, so the version may come again.
                if (!hasVersion || words.getFirst().equals(MAGIC)) {
                    checkVersion(words);
                    hasVersion = true;
                } else if (lineByChoice.put(choiceOf(words), number) instanceof Integer earlier) {
                    throw new IllegalArgumentException("line " + earlier + " is already for these calls");
                }
            } catch (IllegalArgumentException e) {
                String line = String.join(" ", words);
                throw new IllegalArgumentException(
                        "line %d is '%s': %s"
                                .formatted(
                                        number,
                                        line.substring(0, Math.min(line.length(), MAX_QUOTED_CHARS)),
                                        e.getMessage()),
                        e);
            }
        }
        if (!hasVersion) {
            throw new IllegalArgumentException("the file holds no table; jmpi-bench tune writes one");
        }
        return new TuningTable(List.copyOf(lineByChoice.keySet()));
    }

    /** Returns the choice on a line of a table that {@link #parse} has accepted, if there is one. */
    public static Optional<TunedChoice> choiceOn(String line) {
        List<String> words = wordsOf(line);
        return words.isEmpty() || words.getFirst().equals(MAGIC) ? Optional.empty() : Optional.of(choiceOf(words));
    }

    public static String heading() {
        return MAGIC + " " + VERSION + "\n" + COLUMNS.formatted("# collective", "ranks", "hosts", "up to", "algorithm");
    }

    public String rows() {
        StringBuilder text = new StringBuilder();
        for (TunedChoice choice : choices) {
            text.append(COLUMNS.formatted(
                    choice.collective().label(),
                    choice.ranks(),
                    choice.hosts(),
                    choice.maxBytes() == TunedChoice.ANY_BYTES ? ANY : choice.maxBytes(),
                    choice.algorithm()));
        }
        return text.toString();
    }

    /** The same for tables that choose alike, whatever their comments and spelling. */
    String checksum() {
        CRC32 sum = new CRC32();
        sum.update(rows().getBytes(UTF_8));
        return HexFormat.of().toHexDigits((int) sum.getValue());
    }

    private static List<String> wordsOf(String line) {
        return Stream.of(line.replaceAll("(?s)#.*|\\uFEFF", "")
                        .toLowerCase(Locale.ROOT)
                        .split("\\h+", 0))
                .filter(word -> !word.isEmpty())
                .toList();
    }

    private static void checkVersion(List<String> words) {
        if (words.size() != 2 || !words.getFirst().equals(MAGIC)) {
            throw new IllegalArgumentException("a table starts with '" + MAGIC + " " + VERSION + "'");
        }
        if (!words.getLast().equals(Integer.toString(VERSION))) {
            throw new IllegalArgumentException(
                    "this jmpi reads format " + VERSION + "; upgrade it, or run its jmpi-bench tune");
        }
    }

    private static TunedChoice choiceOf(List<String> words) {
        if (words.size() != 5) {
            throw new IllegalArgumentException(
                    "write collective, ranks, hosts, bytes and algorithm, as in 'allreduce 8 2 64k doubling'");
        }
        Collective collective = AlgorithmNames.collective(words.get(0));
        int ranks = count("ranks", words.get(1), MAX_RANKS);
        return new TunedChoice(
                collective,
                ranks,
                count("hosts", words.get(2), ranks),
                words.get(3).equals(ANY) ? TunedChoice.ANY_BYTES : ByteSize.parse(words.get(3), 0, MAX_CALL_BYTES),
                AlgorithmNames.checked(collective, words.get(4)));
    }

    private static int count(String what, String word, int max) {
        if (!word.matches("0*[1-9][0-9]{0,8}") || Integer.parseInt(word) > max) {
            throw new IllegalArgumentException(what + " must be a whole number from 1 to " + max);
        }
        return Integer.parseInt(word);
    }
}
