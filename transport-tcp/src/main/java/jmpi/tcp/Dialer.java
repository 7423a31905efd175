package jmpi.tcp;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.InterfaceAddress;
import java.net.NetworkInterface;
import java.net.ProtocolException;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import jmpi.internal.transport.auth.ControlLink;
import org.jspecify.annotations.Nullable;

/**
 * Finds the address at which a peer answers, and passes its handshake. It gives up on an address that refuses, and on
 * one that cannot be reached for the link's timeout. It waits for ever for a peer whose kernel has taken the
 * connection, since that may be in a long collection.
 */
final class Dialer {
    /** A rank's answer to a peer that it is connecting to itself. */
    static final String CROSSED = "it is connecting to this rank";

    /** Each round doubles it, so that an address which leads nowhere delays the next one only a little. */
    private static final int FIRST_CONNECT_MS = 200;

    private static final int MAX_CONNECT_MS = 3200;
    private static final long MAX_PAUSE_NS = 20_000_000;

    private final String ownNetwork;
    private final List<InterfaceAddress> ownAddresses;
    private final Duration timeout;

    /** By network, the address that has worked. */
    private final Map<String, InetAddress> working = new ConcurrentHashMap<>();

    Dialer(String ownNetwork, Duration timeout) throws IOException {
        this.ownNetwork = ownNetwork;
        this.timeout = timeout;
        this.ownAddresses = NetworkInterface.networkInterfaces()
                .flatMap(each -> each.getInterfaceAddresses().stream())
                .toList();
    }

    /** Blocks, and returns null once the connection is no longer wanted. */
    @Nullable
    ControlLink connect(TcpAddress peer, String claim, BooleanSupplier isWanted) throws IOException {
        List<InetSocketAddress> candidates = new ArrayList<>(peer.candidatesFrom(ownNetwork, ownAddresses));
        StringJoiner troubles =
                new StringJoiner("; ").setEmptyValue("it listens on no address that leads to it from here");
        boolean anyHasRefused = false;
        long deadlineNs = System.nanoTime() + timeout.toNanos();
        for (int connectMs = FIRST_CONNECT_MS;
                isWanted.getAsBoolean();
                connectMs = Math.min(2 * connectMs, MAX_CONNECT_MS)) {
            if (working.get(peer.network()) instanceof InetAddress known
                    && candidates.stream().anyMatch(each -> each.getAddress().equals(known))) {
                candidates.removeIf(each -> !each.getAddress().equals(known));
            }
            // Connecting again and again would fill the backlog of a stopped rank.
            int challengeMs = candidates.size() == 1 || connectMs == MAX_CONNECT_MS ? 0 : ControlLink.HANDSHAKE_MS;
            for (InetSocketAddress candidate : List.copyOf(candidates)) {
                Socket socket = SocketChannel.open().socket();
                ControlLink.Message challenge = null;
                try {
                    socket.connect(candidate, connectMs);
                    ControlLink link = new ControlLink(socket, timeout);
                    challenge = peer.handshake().awaitChallenge(link, challengeMs);
                    peer.handshake().answer(link, challenge, claim, 0);
                    working.put(peer.network(), candidate.getAddress());
                    return link;
                } catch (IOException e) {
                    boolean isStopped = socket.isConnected() && e instanceof SocketTimeoutException;
                    socket.close();
                    boolean isRefused = e instanceof ConnectException
                            || (e instanceof ProtocolException && !CROSSED.equals(e.getMessage()));
                    anyHasRefused |= isRefused;
                    // A listener under a flood hangs up after its challenge.
                    if (isStopped || (challenge != null && !isRefused)) {
                        deadlineNs = System.nanoTime() + timeout.toNanos();
                    } else if ((anyHasRefused && !(e instanceof SocketTimeoutException))
                            || System.nanoTime() - deadlineNs > 0) {
                        candidates.remove(candidate);
                        troubles.add(candidate.getAddress().getHostAddress() + ": "
                                + Objects.requireNonNullElse(e.getMessage(), "it hung up"));
                    }
                }
            }
            if (candidates.isEmpty()) {
                throw new IOException(troubles.toString());
            }
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(MAX_PAUSE_NS));
        }
        return null;
    }
}
