package jmpi.internal.startup.join;

import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import jmpi.MpiException;
import jmpi.internal.startup.pmi.OtherLaunchers;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.ListenAddresses;
import jmpi.internal.transport.auth.Token;

/**
 * Where rank 0 listens, and who this rank is. The variables are no {@code Setting}s: they differ from rank to rank, and
 * settings' values are printed.
 */
public final class RendezvousAddress {
    static final String ADDRESS = "JMPI_RENDEZVOUS";
    static final String RANK = "JMPI_RANK";
    static final String SIZE = "JMPI_SIZE";
    static final String TOKEN = "JMPI_TOKEN";

    private static final int MAX_PORT = 65_535;
    private static final int MAX_SIZE = 1 << 20;

    final int port;
    final Handshake handshake;
    private final String host;
    private final int rank;
    private final int size;

    private RendezvousAddress(Map<String, String> environment) {
        String address = required(environment, ADDRESS);
        Matcher parts = Pattern.compile("(\\[[^]\\s]+]|[^:/\\s]+):(\\d{1,5})").matcher(address);
        this.port = parts.matches() ? Integer.parseInt(parts.group(2)) : 0;
        if (port < 1 || port > MAX_PORT) {
            throw refusal(
                    ADDRESS + "=" + address + ": write rank 0's host and a port, as in node0:29500 or [::1]:29500");
        }
        this.host = parts.group(1);
        OtherLaunchers.Numbering numbering = !environment.containsKey(RANK)
                        && !environment.containsKey(SIZE)
                        && OtherLaunchers.numberingIn(environment) instanceof OtherLaunchers.Numbering launchers
                ? launchers
                : new OtherLaunchers.Numbering(RANK, SIZE);
        this.size = number(environment, numbering.size(), 1, MAX_SIZE);
        this.rank = number(environment, numbering.rank(), 0, size - 1);
        this.handshake = new Handshake("jmpi-rendezvous-1", new Token(required(environment, TOKEN)), "rank 0", TOKEN);
    }

    /**
     * Tells whether the environment asks for a rendezvous. A rank, size and token without an address count too, so that
     * the mistake is reported instead of running a job of one rank.
     */
    public static boolean isNamedIn(Map<String, String> environment) {
        return !environment.getOrDefault(ADDRESS, "").isBlank()
                || (environment.containsKey(RANK) && environment.containsKey(SIZE) && environment.containsKey(TOKEN));
    }

    public static RendezvousAddress read(Map<String, String> environment) {
        return new RendezvousAddress(environment);
    }

    public int rank() {
        return rank;
    }

    public int size() {
        return size;
    }

    /** Returns once all ranks have come. */
    public Exchange meet(Duration timeout, List<String> interfaces) throws IOException {
        // Check the interface names on every rank, so that none waits for a rank 0 that cannot listen.
        var _ = ListenAddresses.of(interfaces);
        Deadline deadline = new Deadline(timeout);
        return rank == 0 ? RendezvousServer.gather(this, interfaces, deadline) : RendezvousClient.join(this, deadline);
    }

    InetAddress[] resolve() throws UnknownHostException {
        return InetAddress.getAllByName(host);
    }

    /** Returns where rank 0 listens. Loopback is always allowed, since no other host can reach it. */
    InetAddress listenAddress(List<String> interfaces) throws IOException {
        InetAddress[] named = resolve();
        if (named[0].isAnyLocalAddress() && !interfaces.isEmpty()) {
            return ListenAddresses.first(interfaces);
        }
        List<InetAddress> allowed = ListenAddresses.of(interfaces);
        for (InetAddress address : named) {
            if (allowed.isEmpty() || allowed.contains(address) || address.isLoopbackAddress()) {
                return address;
            }
        }
        throw ListenAddresses.refusal(
                interfaces,
                ADDRESS + "=" + this + " is on none of these; name an address that is, such as "
                        + allowed.getFirst().getHostAddress());
    }

    @Override
    public String toString() {
        return host + ":" + port;
    }

    private static int number(Map<String, String> environment, String name, int least, int most) {
        String text = required(environment, name);
        int value = text.matches("\\d{1,9}") ? Integer.parseInt(text) : -1;
        if (value < least || value > most) {
            throw refusal(name + "=" + text + ": write a whole number from " + least + " to " + most);
        }
        return value;
    }

    private static String required(Map<String, String> environment, String name) {
        String value = environment.getOrDefault(name, "").strip();
        if (value.isEmpty()) {
            throw refusal(name + " is not set; a job without a launcher needs " + ADDRESS + ", " + RANK + ", " + SIZE
                    + " and " + TOKEN + ", a secret that all its ranks share");
        }
        return value;
    }

    private static MpiException refusal(String message) {
        return new MpiException(MpiException.Reason.SETTING, message);
    }
}
