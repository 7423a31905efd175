package jmpi.internal.startup.pmi;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The client against a mock launcher, which never hangs up: a client that loses its launcher halts the JVM. */
class PmiClientTest {
    private static final int MAX_LINE_BYTES = 1024;

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final Map<String, String> store = new HashMap<>();
    private Launcher client;

    @BeforeEach
    void connect(@TempDir Path directory) throws IOException {
        Path socket = directory.resolve("pmi");
        ServerSocketChannel server =
                ServerSocketChannel.open(StandardProtocolFamily.UNIX).bind(UnixDomainSocketAddress.of(socket));
        Thread.ofPlatform().daemon().start(() -> serve(server));
        client = Launcher.connect(Map.of(PmiLine.SOCKET_VARIABLE, socket.toString(), "PMI_RANK", "2", "PMI_SIZE", "3"));
    }

    @Test
    void introducesItselfAndTakesLeave() throws IOException {
        client.barrier();
        client.finish();
        assertThat(client.rank()).isEqualTo(2);
        assertThat(client.size()).isEqualTo(3);
        assertThat(requests)
                .containsExactly(
                        "cmd=init pmi_version=1 pmi_subversion=1 pmiid=2",
                        "cmd=get_my_kvsname",
                        "cmd=barrier_in",
                        "cmd=finalize");
    }

    @Test
    void valuesOfAnyLengthTravelInShortLines() throws IOException {
        for (int length : new int[] {0, 1, 767, 768, 769, 1536, 5000}) {
            // The second kind has escapes that straddle chunks, and the characters that mark chunks.
            for (String unit : List.of("x", "é +.\n")) {
                String value = unit.repeat(length);
                client.publish("key" + unit.length() + "_" + length, value);
                assertThat(client.lookUp(2, "key" + unit.length() + "_" + length))
                        .isEqualTo(value);
            }
        }
        assertThat(requests).allMatch(line -> line.getBytes(UTF_8).length < MAX_LINE_BYTES);
    }

    @Test
    void anotherRanksKeyIsApartAndARefusalIsQuoted() throws IOException {
        client.publish("address", "here");
        assertThatThrownBy(() -> client.lookUp(1, "address"))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("no_such_key");
    }

    @Test
    void anInterruptIsKeptAndBreaksNothing() throws IOException {
        Thread.currentThread().interrupt();
        client.publish("address", "here");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(client.lookUp(2, "address")).isEqualTo("here");
    }

    @Test
    void eachCallerGetsItsOwnReply() throws IOException {
        for (int key = 0; key < 200; key++) {
            client.publish("racing" + key, "value" + key);
        }
        IntStream.range(0, 200)
                .mapToObj(key -> CompletableFuture.runAsync(
                        () -> assertThatCode(() -> assertThat(client.lookUp(2, "racing" + key))
                                        .isEqualTo("value" + key))
                                .doesNotThrowAnyException(),
                        Thread::startVirtualThread))
                .toList()
                .forEach(CompletableFuture::join);
    }

    private void serve(ServerSocketChannel server) {
        try {
            SocketChannel link = server.accept();
            server.close();
            BufferedReader lines = new BufferedReader(Channels.newReader(link, UTF_8));
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                requests.add(line);
                if (line.startsWith("cmd=get ") && line.contains("racing")) {
                    link.write(ByteBuffer.wrap(PmiLine.of("abort_ack").toBytes()));
                }
                link.write(ByteBuffer.wrap(answer(PmiLine.parse(line)).toBytes()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private PmiLine answer(PmiLine request) {
        String key = request.get("key", "");
        return switch (request.command()) {
            case "get_my_kvsname" -> PmiLine.of("my_kvsname", "kvsname", "job");
            case "put" ->
                PmiLine.of("put_result", "rc", store.putIfAbsent(key, request.get("value", "")) == null ? 0 : -1);
            case "get" ->
                store.containsKey(key)
                        ? PmiLine.of("get_result", "rc", 0, "value", store.get(key))
                        : PmiLine.of("get_result", "rc", -1, "msg", "no_such_key");
            case "init" -> PmiLine.of("response_to_init", "rc", 0);
            case "barrier_in" -> PmiLine.of("barrier_out");
            default -> PmiLine.of("finalize_ack");
        };
    }
}
