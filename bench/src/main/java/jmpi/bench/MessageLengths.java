package jmpi.bench;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.LongStream;

/** The two ways to give message lengths. Bad input throws {@link IllegalArgumentException}. */
final class MessageLengths {
    private static final int MAX_LOG = 30;
    private static final long MAX_FILE_BYTES = 1 << 20;

    private MessageLengths() {}

    /** Parses {@code [MIN:]MAX}. */
    static List<Long> powersOfTwo(String range) {
        Matcher logs = Pattern.compile("(?:(\\d{1,9}):)?(\\d{1,9})").matcher(range);
        int max = logs.matches() ? Integer.parseInt(logs.group(2)) : -1;
        int min = max < 0 || logs.group(1) == null ? 0 : Integer.parseInt(logs.group(1));
        if (min > max || max > MAX_LOG) {
            throw new IllegalArgumentException(
                    "-msglog " + range + ": write [MIN:]MAX, with 0 <= MIN <= MAX <= " + MAX_LOG);
        }
        return LongStream.concat(
                        LongStream.of(0), LongStream.rangeClosed(min, max).map(log -> 1L << log))
                .boxed()
                .toList();
    }

    /** Reads one length a line; {@code #} starts a comment. */
    static List<Long> read(Path file) {
        List<String> lines = textOf(file).lines().toList();
        List<Long> lengths = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            String word = lines.get(i).replaceAll("#.*|\\uFEFF", "").replaceAll("^\\h+|\\h+$", "");
            if (word.isEmpty()) {
                continue;
            }
            if (!word.matches("\\d{1,18}") || Long.parseLong(word) > 1L << MAX_LOG) {
                throw new IllegalArgumentException(
                        "-msglen %s: line %d is '%s' but must be a number of bytes from 0 to %d"
                                .formatted(file, i + 1, word, 1L << MAX_LOG));
            }
            lengths.add(Long.parseLong(word));
        }
        if (lengths.isEmpty()) {
            throw new IllegalArgumentException("-msglen " + file + ": the file has no lengths");
        }
        return lengths;
    }

    private static String textOf(Path file) {
        try {
            if (Files.size(file) > MAX_FILE_BYTES) {
                throw new IllegalArgumentException("-msglen " + file + ": the file is over 1 MiB");
            }
            return Files.readString(file);
        } catch (NoSuchFileException e) {
            throw new IllegalArgumentException("-msglen " + file + ": no such file", e);
        } catch (CharacterCodingException e) {
            throw new IllegalArgumentException("-msglen " + file + ": the file is not UTF-8 text", e);
        } catch (IOException e) {
            throw new IllegalArgumentException("-msglen " + file + ": " + e.getMessage(), e);
        }
    }
}
