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
import jmpi.internal.diagnosis.RankState;
import jmpi.internal.pmi.PmiLine;
import jmpi.launcher.job.JobSpec;
import jmpi.launcher.placement.Host;
import jmpi.launcher.wire.Command;
import jmpi.launcher.wire.Event;
import jmpi.launcher.wire.EventSink;

/**
 * Serves PMI-1.1 to this host's ranks on a Unix socket, with a thread for each. A barrier brings every host all that
 * was published before it, so a rank's look-up never leaves its host.
 */
final class PmiServer implements AutoCloseable {
    private static final String STORE_NAME = "jmpi";

    private final Path socket;
    private final JobSpec job;
    private final Host host;
    private final EventSink upstream;
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Map<Integer, SocketChannel> links = new ConcurrentHashMap<>();
    private final Set<Integer> heardSections = ConcurrentHashMap.newKeySet();
    private final Set<Integer> watchedRanks = ConcurrentHashMap.newKeySet();
    private final Set<Integer> exitedRanks = ConcurrentHashMap.newKeySet();
    private final Map<String, String> store = new ConcurrentHashMap<>();
    private final Map<String, String> unshared = new ConcurrentHashMap<>();
    private final AtomicInteger arrived = new AtomicInteger();
    private final CompletableFuture<Boolean> verdict = new CompletableFuture<>();

    PmiServer(Path socket, JobSpec job, Host host, EventSink upstream) throws IOException {
        this.socket = socket;
        this.job = job;
        this.host = host;
        this.upstream = upstream;
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), host.ranks().size());
        } catch (IOException e) {
            throw new IOException("cannot listen on " + socket + " (" + e.getMessage() + "); try another TMPDIR", e);
        }
        Thread.ofPlatform().daemon().name("pmi-listener").start(this::acceptLinks);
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

    /** Whether a rank of this program has connected. */
    boolean hasHeardFrom(int section) {
        return heardSections.contains(section);
    }

    void obey(Command order) {
        if (order instanceof Command.Release(Map<String, String> published)) {
            store.putAll(published);
            tellAll(PmiLine.of("barrier_out", "rc", 0));
        } else if (order instanceof Command.Query) {
            tellAll(PmiLine.of(PmiLine.QUERY));
        } else if (order instanceof Command.RankExited(int rank)) {
            exitedRanks.add(rank);
        } else if (order instanceof Command.Verdict) {
            verdict.complete(true);
        }
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (SocketChannel link : links.values()) {
            link.close();
        }
    }

    private void tellAll(PmiLine line) {
        for (SocketChannel link : links.values()) {
            tell(link, line);
        }
    }

    /** A blocking channel writes the whole line, and lets no other thread's in between. */
    private static void tell(SocketChannel link, PmiLine line) {
        try {
            link.write(ByteBuffer.wrap(line.toBytes()));
        } catch (IOException e) {
            // The link's own thread reports that the rank is gone.
        }
    }

    private void acceptLinks() {
        try {
            while (true) {
                SocketChannel link = listener.accept();
                Thread.ofPlatform().daemon().name("pmi-link").start(() -> serve(link));
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                upstream.stop(1, host.where() + "a rank's link cannot be accepted: " + e.getMessage());
            }
        }
    }

    private void serve(SocketChannel link) {
        int rank = -1;
        try (BufferedReader lines = new BufferedReader(Channels.newReader(link, UTF_8))) {
            rank = admit(PmiLine.parse(Objects.requireNonNullElse(lines.readLine(), "")), link);
            tell(link, PmiLine.of("response_to_init", "rc", rank < 0 ? -1 : 0, "pmi_version", 1, "pmi_subversion", 1));
            for (String line; rank >= 0 && (line = lines.readLine()) != null; ) {
                PmiLine request = PmiLine.parse(line);
                if (!takeNotice(rank, request)) {
                    tell(link, answer(rank, request));
                }
            }
        } catch (IOException e) {
            // A link that breaks means the same as one that closes: its rank is gone.
        }
        if (rank >= 0) {
            upstream.post(new Event.Disconnected(rank));
        }
    }

    /** Returns the rank that the line introduces, or -1 if it is none of this host's or is already here. */
    private int admit(PmiLine init, SocketChannel link) throws IOException {
        String id = init.get("pmiid", "");
        int rank = init.command().equals("init") && id.matches("\\d{1,9}") ? Integer.parseInt(id) : -1;
        Integer section = host.ranks().get(rank);
        if (section == null || links.putIfAbsent(rank, link) != null) {
            return -1;
        }
        heardSections.add(section);
        upstream.post(new Event.Connected(rank));
        if (links.size() == host.ranks().size()) {
            listener.close();
            Files.deleteIfExists(socket);
        }
        return rank;
    }

    /** Handles a line that gets no answer now, and returns false for any other. */
    private boolean takeNotice(int rank, PmiLine notice) {
        switch (notice.command()) {
            case "barrier_in" -> {
                if (arrived.incrementAndGet() == host.ranks().size()) {
                    Event arrival = new Event.Arrived(arrived.getAndSet(0), new HashMap<>(unshared));
                    unshared.clear();
                    upstream.post(arrival);
                }
            }
            case PmiLine.IDLE -> {
                if (job.stallTimeout() instanceof Duration limit
                        && Long.parseLong(notice.get("ms", "0")) >= limit.toMillis()) {
                    upstream.post(new Event.Stalled(rank));
                }
            }
            case PmiLine.STATE -> upstream.post(new Event.Described(rank, RankState.parse(notice)));
            default -> {
                return false;
            }
        }
        return true;
    }

    private PmiLine answer(int rank, PmiLine request) {
        return switch (request.command()) {
            case "get_maxes" -> PmiLine.of("maxes", "rc", 0, "kvsname_max", 256, "keylen_max", 256, "vallen_max", 1024);
            case "get_appnum" ->
                PmiLine.of("appnum", "rc", 0, "appnum", host.ranks().getOrDefault(rank, 0));
            case "get_universe_size" -> PmiLine.of("universe_size", "rc", 0, "size", job.size());
            case "get_my_kvsname" -> PmiLine.of("my_kvsname", "rc", 0, "kvsname", STORE_NAME);
            case "put" -> {
                unshared.put(request.get("key", ""), request.get("value", ""));
                store.put(request.get("key", ""), request.get("value", ""));
                yield PmiLine.of("put_result", "rc", 0);
            }
            case "get" -> {
                String value = store.get(request.get("key", ""));
                yield value == null
                        ? PmiLine.of("get_result", "rc", -1, "msg", "no_such_key")
                        : PmiLine.of("get_result", "rc", 0, "value", value);
            }
            case "finalize" -> {
                upstream.post(new Event.Finalized(rank));
                yield PmiLine.of("finalize_ack", "rc", 0);
            }
            case PmiLine.HAS_EXITED -> {
                int peer = Integer.parseInt(request.get("rank", ""));
                if (watchedRanks.add(peer)) {
                    upstream.post(new Event.ExitWatched(peer));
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
        upstream.post(new Event.Aborted(rank, status, PmiLine.unescape(request.get("message", "aborted the job"))));
        // The rank lives until it has the reply, so no peer can fail over its exit and take the blame.
        verdict.join();
        return PmiLine.of("abort_ack", "rc", 0);
    }
}
