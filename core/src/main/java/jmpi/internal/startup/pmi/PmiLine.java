package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One PMI request or response: {@code cmd=NAME key=value ...}, with no spaces inside a value. */
public record PmiLine(Map<String, String> fields) {
    /** The variable by which {@code jmpirun}, which cannot pass a descriptor, names its socket. */
    public static final String SOCKET_VARIABLE = "PMI_UNIX_SOCKET";

    /** jmpirun's additions to PMI. None is answered, except that a query makes a rank send its state. */
    public static final String IDLE = "jmpi_idle";

    public static final String QUERY = "jmpi_query";
    public static final String STATE = "jmpi_state";

    /** Carries what a profiled rank has recorded so far. It is not answered. */
    public static final String PROFILE = "jmpi_profile";

    /** Asks jmpirun whether a rank has exited. */
    public static final String HAS_EXITED = "jmpi_has_exited";

    /** Says that a rank needs no more barriers, so that the others can go on without it. */
    public static final String STARTED = "jmpi_started";

    /** Tells every rank that one has died. */
    public static final String DIED = "jmpi_died";

    /** Requests that the first launcher answers, at any time, by a {@link #REPLY} with the same {@code id}. */
    public static final String SPAWN = "jmpi_spawn";

    public static final String EXCHANGE = "jmpi_exchange";
    public static final String HANG_UP = "jmpi_hang_up";
    public static final String PUBLISH = "jmpi_publish";
    public static final String UNPUBLISH = "jmpi_unpublish";
    public static final String LOOK_UP = "jmpi_look_up";

    /** It has either a {@code value} or an {@code error}, or neither if there is nothing to say. */
    public static final String REPLY = "jmpi_reply";

    /** Makes a line from a command and alternating keys and values. */
    public static PmiLine of(String command, Object... keysAndValues) {
        Map<String, String> fields = new LinkedHashMap<>();
        fields.put("cmd", command);
        for (int i = 0; i < keysAndValues.length; i += 2) {
            fields.put(keysAndValues[i].toString(), keysAndValues[i + 1].toString());
        }
        return new PmiLine(fields);
    }

    public static PmiLine parse(String line) {
        Map<String, String> fields = new LinkedHashMap<>();
        for (String field : line.split(" ", 0)) {
            int equals = field.indexOf('=');
            if (equals > 0) {
                fields.put(field.substring(0, equals), field.substring(equals + 1));
            }
        }
        return new PmiLine(fields);
    }

    /** Turns any text into a valid value. */
    public static String escape(String text) {
        return URLEncoder.encode(text, UTF_8);
    }

    public static String unescape(String value) {
        return URLDecoder.decode(value, UTF_8);
    }

    /** Turns any texts into one. */
    public static String join(List<String> texts) {
        return texts.stream().map(PmiLine::escape).collect(Collectors.joining(","));
    }

    /** Takes what {@link #join} made of at least one text. */
    public static List<String> split(String joined) {
        return Stream.of(joined.split(",", -1)).map(PmiLine::unescape).toList();
    }

    public String command() {
        return get("cmd", "");
    }

    public String get(String key, String fallback) {
        return fields.getOrDefault(key, fallback);
    }

    public byte[] toBytes() {
        return (this + "\n").getBytes(UTF_8);
    }

    @Override
    public String toString() {
        StringJoiner line = new StringJoiner(" ");
        for (Map.Entry<String, String> field : fields.entrySet()) {
            line.add(field.getKey() + "=" + field.getValue());
        }
        return line.toString();
    }
}
