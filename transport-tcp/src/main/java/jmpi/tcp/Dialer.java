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
 * one that cannot be reached for the link's timeout. Once the peer's kernel has accepted the connection it waits for
 * ever, since the peer may be in a long garbage collection.
 */
final class Dialer {
    /** The refusal that the lower rank sends when two ranks connect to each other at once. */
    static final String CROSSED = "it is connecting to this rank";

    /** The connect timeout starts short and doubles each round, so that a dead address barely delays the next. */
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
            // A timeout of 0 waits for ever, since reconnecting would fill the listen backlog of a stopped rank.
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
                    // The host is reachable, so keep trying: the peer is stopped, or too busy to finish the handshake.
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
