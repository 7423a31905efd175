package jmpi.internal.startup.join;

import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.Token;

/**
 * The fields of a port's name. {@link #toString} leaves most of them out, so that the secret is never printed.
 *
 * @param network tells the server's network namespace from others; a client in the same one uses loopback
 */
record PortName(int port, String network, String secret, List<String> addresses) {
    private static final Pattern FORM =
            Pattern.compile("jmpi1/(\\d{1,5})/(\\p{XDigit}{1,8})/(\\p{XDigit}{32})/([\\p{XDigit}.:,]*)");

    static PortName parse(String text) throws IOException {
        Matcher parts = FORM.matcher(text.strip());
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Character.MAX_VALUE) {
            throw new IOException("the port's name is not one that openPort returned");
        }
        return new PortName(
                Integer.parseInt(parts.group(1)),
                parts.group(2),
                parts.group(3),
                Stream.of(parts.group(4).split(",", 0))
                        .filter(address -> !address.isEmpty())
                        .toList());
    }

    Handshake handshake() {
        return new Handshake("jmpi-port-2", new Token(secret), "port", "name");
    }

    String text() {
        return "jmpi1/" + port + "/" + network + "/" + secret + "/" + String.join(",", addresses);
    }

    @Override
    public String toString() {
        return "port " + port;
    }
}
