package jmpi.launcher;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Phaser;
import jmpi.internal.pmi.PmiLine;

/** Serves PMI-1.1 on a Unix socket, with a thread for each rank. */
final class PmiServer implements AutoCloseable {
    private static final String STORE_NAME = "jmpi";

    private final Path socket;
    private final int size;
    private final Events events;
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Map<Integer, SocketChannel> links = new ConcurrentHashMap<>();
    private final Map<String, String> store = new ConcurrentHashMap<>();
    private final Phaser barrier;

    PmiServer(Path socket, int size, Events events) throws IOException {
        this.socket = socket;
        this.size = size;
        this.events = events;
        this.barrier = new Phaser(size);
        try {
            listener.bind(UnixDomainSocketAddress.of(socket), size);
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
                Integer.toString(size),
                PmiLine.SOCKET_VARIABLE,
                socket.toString());
    }

    boolean hasConnections() {
        return !links.isEmpty();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (SocketChannel link : links.values()) {
            link.close();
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
                events.post(new Event.Stopped(new Failure(1, "cannot accept a rank's link: " + e.getMessage())));
            }
        }
    }

    private void serve(SocketChannel link) {
        int rank = -1;
        try (BufferedReader lines = new BufferedReader(Channels.newReader(link, UTF_8))) {
            OutputStream replies = Channels.newOutputStream(link);
            rank = admit(PmiLine.parse(Objects.requireNonNullElse(lines.readLine(), "")), link);
            int code = rank < 0 ? -1 : 0;
            replies.write(PmiLine.of("response_to_init", "rc", code, "pmi_version", 1, "pmi_subversion", 1)
                    .toBytes());
            for (String line; rank >= 0 && (line = lines.readLine()) != null; ) {
                replies.write(answer(rank, PmiLine.parse(line)).toBytes());
            }
        } catch (IOException e) {
            // A link that breaks means the same as one that closes: its rank is gone.
        }
        if (rank >= 0) {
            events.post(new Event.Disconnected(rank));
        }
    }

    /** Returns the rank that the line introduces, or -1 if it is none of this job's or is already here. */
    private int admit(PmiLine init, SocketChannel link) throws IOException {
        String id = init.get("pmiid", "");
        int rank = init.command().equals("init") && id.matches("\\d{1,9}") ? Integer.parseInt(id) : size;
        if (rank >= size || links.putIfAbsent(rank, link) != null) {
            return -1;
        }
        events.post(new Event.Connected(rank));
        if (links.size() == size) {
            listener.close();
            Files.deleteIfExists(socket);
        }
        return rank;
    }

    private PmiLine answer(int rank, PmiLine request) {
        return switch (request.command()) {
            case "get_maxes" -> PmiLine.of("maxes", "rc", 0, "kvsname_max", 256, "keylen_max", 256, "vallen_max", 1024);
            case "get_appnum" -> PmiLine.of("appnum", "rc", 0, "appnum", 0);
            case "get_universe_size" -> PmiLine.of("universe_size", "rc", 0, "size", size);
            case "get_my_kvsname" -> PmiLine.of("my_kvsname", "rc", 0, "kvsname", STORE_NAME);
            case "put" -> {
                store.put(request.get("key", ""), request.get("value", ""));
                yield PmiLine.of("put_result", "rc", 0);
            }
            case "get" -> {
                String value = store.get(request.get("key", ""));
                yield value == null
                        ? PmiLine.of("get_result", "rc", -1, "msg", "no_such_key")
                        : PmiLine.of("get_result", "rc", 0, "value", value);
            }
            case "barrier_in" -> {
                barrier.arriveAndAwaitAdvance();
                yield PmiLine.of("barrier_out", "rc", 0);
            }
            case "finalize" -> {
                events.post(new Event.Finalized(rank));
                yield PmiLine.of("finalize_ack", "rc", 0);
            }
            case "abort" -> abort(rank, request);
            default -> PmiLine.of("error", "rc", -1, "msg", "unknown_command");
        };
    }

    private PmiLine abort(int rank, PmiLine request) {
        String code = request.get("exitcode", "");
        int status = code.matches("-?\\d{1,10}") ? (int) Long.parseLong(code) : 1;
        events.post(new Event.Aborted(rank, status, PmiLine.unescape(request.get("message", "aborted the job"))));
        // The rank lives until it has the reply, so no peer can fail over its exit and take the blame.
        events.awaitVerdict();
        return PmiLine.of("abort_ack", "rc", 0);
    }
}
