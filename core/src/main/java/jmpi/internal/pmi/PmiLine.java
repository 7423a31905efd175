package jmpi.internal.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.StringJoiner;

/** One PMI request or response: {@code cmd=NAME key=value ...}, with no spaces inside a value. */
public record PmiLine(Map<String, String> fields) {
    /** The variable by which {@code jmpirun}, which cannot pass a descriptor, names its socket. */
    public static final String SOCKET_VARIABLE = "PMI_UNIX_SOCKET";

    /** jmpirun's additions to PMI. None is answered, except that a query makes a rank send its state. */
    public static final String IDLE = "jmpi_idle";

    public static final String QUERY = "jmpi_query";
    public static final String STATE = "jmpi_state";

    /** Asks jmpirun whether a rank has exited. */
    public static final String HAS_EXITED = "jmpi_has_exited";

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
