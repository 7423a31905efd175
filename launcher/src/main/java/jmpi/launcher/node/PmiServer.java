package jmpi.launcher.node;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import jmpi.internal.startup.diagnosis.RankState;
import jmpi.internal.startup.pmi.PmiLine;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.placement.Host;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/**
 * Serves PMI-1.1 to this host's ranks on a Unix socket, with a thread for each. A barrier brings every host all the
 * key-value pairs that were put before it, so a rank's look-up never leaves its host.
 */
final class PmiServer implements AutoCloseable {
    private static final String KVS_NAME = "jmpi";

    private final Path socket;
    private final JobSpec job;
    private final Host host;
    private final EventSink events;
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Map<Integer, SocketChannel> connections = new ConcurrentHashMap<>();
    private final Set<Integer> connectedAppNums = ConcurrentHashMap.newKeySet();
    private final Set<Integer> subscribedRanks = ConcurrentHashMap.newKeySet();
    private final Set<Integer> exitedRanks = ConcurrentHashMap.newKeySet();
    private final Map<String, String> kvs = new ConcurrentHashMap<>();
    private final Map<String, String> putsSinceBarrier = new ConcurrentHashMap<>();
    private final AtomicInteger ranksInBarrier = new AtomicInteger();
    private final CompletableFuture<Boolean> mayAcknowledgeAborts = new CompletableFuture<>();

    PmiServer(Path socket, JobSpec job, Host host, EventSink events) throws IOException {
        this.socket = socket;
        this.job = job;
        this.host = host;
        this.events = events;
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), host.ranks().size());
        } catch (IOException e) {
            throw new IOException("cannot listen on " + socket + " (" + e.getMessage() + "); try another TMPDIR", e);
        }
        Thread.ofPlatform().daemon().name("pmi-listener").start(this::acceptConnections);
    }

    /** The variables by which a rank finds this server. */
    Map<String, String> environmentOf(int rank) {
        return Map.of(
                "PMI_RANK",
                Integer.toString(rank),
                "PMI_SIZE",
                Integer.toString(job.size()),
                PmiLine.SOCKET_VARIABLE,
                socket.toString());
    }

    /** Whether a rank of this application context has connected. */
    boolean hasConnectedRank(int appNum) {
        return connectedAppNums.contains(appNum);
    }

    void execute(Command command) {
        if (command instanceof Command.BarrierOut(Map<String, String> keyValues)) {
            kvs.putAll(keyValues);
            sendToAll(PmiLine.of("barrier_out", "rc", 0));
        } else if (command instanceof Command.QueryState) {
            sendToAll(PmiLine.of(PmiLine.QUERY));
        } else if (command instanceof Command.RankExited(int rank)) {
            exitedRanks.add(rank);
        } else if (command instanceof Command.RankDied(long itsJob, int rank)) {
            sendToAll(PmiLine.of(PmiLine.DIED, "job", itsJob, "rank", rank));
        } else if (command instanceof Command.Reply(int rank, String line)
                && connections.get(rank) instanceof SocketChannel connection) {
            send(connection, PmiLine.parse(line));
        } else if (command instanceof Command.AcknowledgeAborts) {
            mayAcknowledgeAborts.complete(true);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (SocketChannel connection : connections.values()) {
            connection.close();
        }
    }

    private void sendToAll(PmiLine line) {
        for (SocketChannel connection : connections.values()) {
            send(connection, line);
        }
    }

    /** A blocking channel writes the whole line, and lets no other thread's in between. */
    private static void send(SocketChannel connection, PmiLine line) {
        try {
            connection.write(ByteBuffer.wrap(line.toBytes()));
        } catch (IOException e) {
            // The connection's own thread reports that the rank is gone.
        }
    }

    private void acceptConnections() {
        try {
            while (true) {
                SocketChannel connection = listener.accept();
                Thread.ofPlatform().daemon().name("pmi-link").start(() -> serve(connection));
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                events.fail(1, host.messagePrefix() + "a rank's link cannot be accepted: " + e.getMessage());
            }
        }
    }

    private void serve(SocketChannel connection) {
        int rank = -1;
        try (BufferedReader lines = new BufferedReader(Channels.newReader(connection, UTF_8))) {
            rank = handleInit(PmiLine.parse(Objects.requireNonNullElse(lines.readLine(), "")), connection);
            send(
                    connection,
                    PmiLine.of("response_to_init", "rc", rank < 0 ? -1 : 0, "pmi_version", 1, "pmi_subversion", 1));
            for (String line; rank >= 0 && (line = lines.readLine()) != null; ) {
                PmiLine request = PmiLine.parse(line);
                if (!handleWithoutReply(rank, request)) {
                    send(connection, replyTo(rank, request));
                }
            }
        } catch (IOException e) {
            // A connection that breaks means the same as one that closes: its rank is gone.
        }
        if (rank >= 0) {
            events.post(new Event.Disconnected(rank));
        }
    }

    /** Returns the rank that the line introduces, or -1 if it is none of this host's or is already here. */
    private int handleInit(PmiLine init, SocketChannel connection) throws IOException {
        String id = init.get("pmiid", "");
        int rank = init.command().equals("init") && id.matches("\\d{1,9}") ? Integer.parseInt(id) : -1;
        Integer appNum = host.ranks().get(rank);
        if (appNum == null || connections.putIfAbsent(rank, connection) != null) {
            return -1;
        }
        connectedAppNums.add(appNum);
        events.post(new Event.Connected(rank));
        if (connections.size() == host.ranks().size()) {
            listener.close();
            Files.deleteIfExists(socket);
        }
        return rank;
    }

    /** Handles a line that gets no reply now, and returns false for any other. */
    private boolean handleWithoutReply(int rank, PmiLine line) {
        switch (line.command()) {
            case "barrier_in" -> {
                if (ranksInBarrier.incrementAndGet() == host.ranks().size()) {
                    Event barrierIn = new Event.BarrierIn(ranksInBarrier.getAndSet(0), new HashMap<>(putsSinceBarrier));
                    putsSinceBarrier.clear();
                    events.post(barrierIn);
                }
            }
            case PmiLine.IDLE -> {
                if (job.stallTimeout() instanceof Duration limit
                        && Long.parseLong(line.get("ms", "0")) >= limit.toMillis()) {
                    events.post(new Event.Stalled(rank));
                }
            }
            case PmiLine.PROFILE -> {
                // "whole" is the last field, so it is missing if the rank was killed while writing the line.
                if (line.fields().containsKey("whole")) {
                    events.post(new Event.Profiled(rank, line.toString()));
                }
            }
            case PmiLine.STATE -> events.post(new Event.StateReported(rank, RankState.parse(line)));
            case PmiLine.SPAWN,
                    PmiLine.EXCHANGE,
                    PmiLine.HANG_UP,
                    PmiLine.PUBLISH,
                    PmiLine.UNPUBLISH,
                    PmiLine.LOOK_UP -> events.post(new Event.Requested(rank, line.toString()));
            default -> {
                return false;
            }
        }
        return true;
    }

    private PmiLine replyTo(int rank, PmiLine request) {
        return switch (request.command()) {
            case "get_maxes" -> PmiLine.of("maxes", "rc", 0, "kvsname_max", 256, "keylen_max", 256, "vallen_max", 1024);
            case "get_appnum" ->
                PmiLine.of("appnum", "rc", 0, "appnum", host.ranks().getOrDefault(rank, 0));
            case "get_universe_size" -> PmiLine.of("universe_size", "rc", 0, "size", job.size());
            case "get_my_kvsname" ->
                PmiLine.of(
                        "my_kvsname",
                        "rc",
                        0,
                        "kvsname",
                        KVS_NAME,
                        "job",
                        job.id(),
                        "spawn",
                        job.spawnNumber(),
                        "keep_going",
                        job.keepsGoing(),
                        "link_ms",
                        job.remoteShell().linkTimeout().toMillis());
            case PmiLine.STARTED -> {
                events.post(new Event.Started(rank));
                yield PmiLine.of("started_ack", "rc", 0);
            }
            case "put" -> {
                putsSinceBarrier.put(request.get("key", ""), request.get("value", ""));
                kvs.put(request.get("key", ""), request.get("value", ""));
                yield PmiLine.of("put_result", "rc", 0);
            }
            case "get" -> {
                String value = kvs.get(request.get("key", ""));
                yield value == null
                        ? PmiLine.of("get_result", "rc", -1, "msg", "no_such_key")
                        : PmiLine.of("get_result", "rc", 0, "value", value);
            }
            case "finalize" -> {
                events.post(new Event.Finalized(rank));
                yield PmiLine.of("finalize_ack", "rc", 0);
            }
            case PmiLine.HAS_EXITED -> {
                int peer = Integer.parseInt(request.get("rank", ""));
                if (subscribedRanks.add(peer)) {
                    events.post(new Event.ExitSubscribed(peer));
                }
                yield PmiLine.of("exit_result", "rc", 0, "value", exitedRanks.contains(peer));
            }
            case "abort" -> abort(rank, request);
            default -> PmiLine.of("error", "rc", -1, "msg", "unknown_command");
        };
    }

    private PmiLine abort(int rank, PmiLine request) {
        String code = request.get("exitcode", "");
        int status = code.matches("-?\\d{1,10}") ? (int) Long.parseLong(code) : 1;
        events.post(new Event.Aborted(rank, status, PmiLine.unescape(request.get("message", "aborted the job"))));
        // Delay the reply, and so the rank's exit, until the root cause is chosen. The exit could make peers fail.
        mayAcknowledgeAborts.join();
        return PmiLine.of("abort_ack", "rc", 0);
    }
}
