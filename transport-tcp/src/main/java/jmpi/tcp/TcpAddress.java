package jmpi.tcp;

import java.math.BigInteger;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.StringJoiner;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.Token;

/**
 * Where a rank listens, and the secret that its handshake requires. Peers get both from the job's bootstrap.
 *
 * @param network equal for processes that share a loopback interface
 * @param listeners a wildcard listener is named by loopback, and by each address of its host
 */
record TcpAddress(String network, String secret, List<InetSocketAddress> listeners) {
    private static final String PROTOCOL = "jmpi-tcp-1";

    /** @throws IllegalArgumentException if it is another transport's */
    static TcpAddress parse(String text) {
        List<String> words = List.of(text.split(" ", -1));
        if (!words.getFirst().equals(PROTOCOL)) {
            throw new IllegalArgumentException("it does not use this version of jmpi's TCP transport");
        }
        List<InetSocketAddress> listeners = new ArrayList<>();
        for (int i = 3; i < words.size(); i += 2) {
            listeners.add(
                    new InetSocketAddress(InetAddress.ofLiteral(words.get(i)), Integer.parseInt(words.get(i + 1))));
        }
        return new TcpAddress(words.get(1), words.get(2), listeners);
    }

    String text() {
        StringJoiner words = new StringJoiner(" ").add(PROTOCOL).add(network).add(secret);
        for (InetSocketAddress listener : listeners) {
            // The scope of an IPv6 address names an interface of this host alone.
            words.add(listener.getAddress().getHostAddress().split("%", -1)[0])
                    .add(Integer.toString(listener.getPort()));
        }
        return words.toString();
    }

    Handshake handshake() {
        return new Handshake(PROTOCOL, new Token(secret), "rank", "secret");
    }

    /** Returns the listeners to try from a network that has these addresses, the likeliest first. */
    List<InetSocketAddress> candidatesFrom(String ownNetwork, List<InterfaceAddress> own) {
        if (network.equals(ownNetwork)) {
            return listeners.subList(0, 1);
        }
        // An address that this host has too, such as a container bridge's, would lead back here.
        return listeners.stream()
                .filter(listener -> !listener.getAddress().isLoopbackAddress()
                        && own.stream().noneMatch(mine -> mine.getAddress().equals(listener.getAddress())))
                .sorted(Comparator.comparing(
                        listener -> own.stream().noneMatch(mine -> isInSubnet(listener.getAddress(), mine))))
                .toList();
    }

    private static boolean isInSubnet(InetAddress address, InterfaceAddress subnet) {
        byte[] left = address.getAddress();
        byte[] right = subnet.getAddress().getAddress();
        return left.length == right.length
                && new BigInteger(1, left).xor(new BigInteger(1, right)).bitLength()
                        <= left.length * Byte.SIZE - subnet.getNetworkPrefixLength();
    }
}
