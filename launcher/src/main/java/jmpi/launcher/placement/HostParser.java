package jmpi.launcher.placement;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import jmpi.launcher.util.BadInputException;

/** Parses host lists and hostfiles, in Open MPI's and MPICH's syntax. */
public final class HostParser {
    private static final int MAX_FILE_BYTES = 4 << 20;
    private static final int MAX_QUOTED_CHARS = 60;

    /** No name starts with a dash or holds anything that a shell or ssh would act on. */
    private static final Pattern NAME = Pattern.compile("(\\w[\\w.-]{0,254}@)?\\w[\\w.-]{0,254}");

    private HostParser() {}

    /** Parses {@code a:4,b}. */
    public static HostList parseList(String text) {
        return parseList("-H", text);
    }

    /** @param origin the option or variable that holds the text */
    static HostList parseList(String origin, String text) {
        HostList hosts = new HostList();
        for (String host : text.split(",", -1)) {
            try {
                add(hosts, host.strip());
            } catch (IllegalArgumentException e) {
                throw new BadInputException(origin + " " + text + ": " + e.getMessage());
            }
        }
        return hosts;
    }

    public static HostList readFile(String file) {
        return readFile(file, line -> line);
    }

    /** @param normalize turns a line, whose words have one blank between them, into either syntax */
    static HostList readFile(String file, UnaryOperator<String> normalize) {
        List<String> lines = textOf(file).replace("\uFEFF", "").lines().toList();
        HostList hosts = new HostList();
        for (int index = 0; index < lines.size(); index++) {
            String line =
                    lines.get(index).split("#", 2)[0].replaceAll("\\h+", " ").strip();
            try {
                if (!line.isEmpty()) {
                    add(hosts, normalize.apply(line));
                }
            } catch (IllegalArgumentException e) {
                throw new BadInputException(file + ", line " + (index + 1) + ": " + e.getMessage());
            }
        }
        if (hosts.entries().isEmpty()) {
            throw new BadInputException(file + " names no host");
        }
        return hosts;
    }

    private static String textOf(String file) {
        try (InputStream stream = new FileInputStream(file)) {
            byte[] bytes = stream.readNBytes(MAX_FILE_BYTES + 1);
            if (bytes.length > MAX_FILE_BYTES) {
                throw new BadInputException(
                        file + " is too long for a hostfile; the limit is " + (MAX_FILE_BYTES >> 20) + " MiB");
            }
            return new String(bytes, UTF_8);
        } catch (IOException e) {
            throw new BadInputException("cannot read the hostfile " + e.getMessage());
        }
    }

    private static void add(HostList hosts, String text) {
        String[] words = text.replaceAll(" ?([=:]) ?", "$1").split(" ", -1);
        String[] nameAndSlots = words[0].split(":", 2);
        if (!NAME.matcher(nameAndSlots[0]).matches()) {
            throw new IllegalArgumentException(quoted(nameAndSlots[0]) + " is not a host name");
        }
        int slots = nameAndSlots.length == 2 ? slots(nameAndSlots[1]) : 0;
        int maxSlots = HostList.UNLIMITED;
        for (String word : List.of(words).subList(1, words.length)) {
            String[] keyAndValue = word.split("=", 2);
            switch (keyAndValue.length == 2 ? keyAndValue[0].toLowerCase(Locale.ROOT) : "") {
                case "slots", "cpu", "count" -> slots = slots(keyAndValue[1]);
                case "max_slots", "max-slots" -> maxSlots = slots(keyAndValue[1]);
                default ->
                    throw new IllegalArgumentException(
                            quoted(word) + " is not understood; write HOST, HOST:N or HOST slots=N [max_slots=M]");
            }
        }
        if (slots > maxSlots) {
            throw new IllegalArgumentException("slots is above max_slots");
        }
        hosts.add(nameAndSlots[0], slots > 0 ? slots : maxSlots == HostList.UNLIMITED ? 1 : maxSlots, maxSlots);
    }

    private static int slots(String text) {
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) == 0) {
            throw new IllegalArgumentException("the number of slots must be 1 or more, not " + quoted(text));
        }
        return Integer.parseInt(text);
    }

    private static String quoted(String text) {
        String shown = text.length() > MAX_QUOTED_CHARS ? text.substring(0, MAX_QUOTED_CHARS) + "..." : text;
        return "'" + shown.replaceAll("\\p{Cntrl}", "?") + "'";
    }
}
