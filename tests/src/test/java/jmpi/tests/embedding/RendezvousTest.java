package jmpi.tests.embedding;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that form by {@code JMPI_RENDEZVOUS}, on loopback. */
class RendezvousTest {
    private static final String TOKEN = "s3cret-of-this-job";
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final int port = freePort();
    private final List<RunningJob> started = new ArrayList<>();

    @AfterEach
    void killAll() {
        started.forEach(RunningJob::close);
    }

    @Test
    void intrudersAreRefusedAndTheJobGoesOn() throws IOException {
        RunningJob first = start(rank(2, 3, "sum", "sum"));
        RunningJob root = start(rank(0, 3, "sum", "sum"));
        root.await("rank 0 to listen", () -> accepts(LOOPBACK));
        assertThat(accepts(InetAddress.ofLiteral("127.0.0.2"))).isFalse();
        try (Socket silent = new Socket(LOOPBACK, port);
                Socket noisy = new Socket(LOOPBACK, port)) {
            noisy.getOutputStream().write("GET / HTTP/1.1\r\n\r\n".getBytes(ISO_8859_1));
            assertThat(rank(1, 3, "sum").env("JMPI_TOKEN", "guess").run().stdout())
                    .contains("another JMPI_TOKEN")
                    .doesNotContain("guess");
            assertThat(rank(1, 4, "sum").run().stdout()).contains("its job has 3 ranks");
            assertThat(rank(0, 3, "sum").run().stdout()).contains("cannot listen");
            // Whichever of two ranks 2 comes second is refused, twice.
            RunningJob twin = start(rank(2, 3, "sum", "sum"));
            root.await(
                    "a refusal",
                    () -> !twin.handle().isAlive() || !first.handle().isAlive());
            RunningJob admitted = first.handle().isAlive() ? first : twin;
            assertThat((admitted == first ? twin : first).readLine()).contains("already has a rank 2");
            assertThat(silent.isConnected()).isTrue();
            for (RunningJob rank : List.of(start(rank(1, 3, "sum", "sum")), admitted, root)) {
                JobResult result = rank.await().assertSuccess();
                assertThat(result.lines()).containsExactly("sum 6", "sum 6", "hook");
                assertThat(result.stderr()).isEmpty();
            }
        }
    }

    @Test
    void theTokenIsNeverOnTheWireAndThePortClosesOnceAllHaveJoined() throws IOException {
        ByteArrayOutputStream wire = new ByteArrayOutputStream();
        RunningJob root = start(rank(0, 2, "loop"));
        root.await("rank 0 to listen", () -> accepts(LOOPBACK));
        try (ServerSocket proxy = new ServerSocket(0, 1, LOOPBACK)) {
            proxy.setSoTimeout(60_000);
            start(rank(1, 2, "loop").env("JMPI_RENDEZVOUS", "127.0.0.1:" + proxy.getLocalPort()));
            try (Socket client = proxy.accept();
                    Socket server = new Socket(LOOPBACK, port)) {
                Thread.ofVirtual().start(() -> relay(client, server, wire));
                Thread.ofVirtual().start(() -> relay(server, client, wire));
                assertThat(root.readLine()).isEqualTo("running");
                assertThat(accepts(LOOPBACK)).isFalse();
            }
        }
        assertThat(wire.toString(ISO_8859_1)).contains("jmpi-rendezvous").doesNotContain(TOKEN);
        assertThat(Job.tool("jmpi-info").env("JMPI_TOKEN", TOKEN).run().toString())
                .doesNotContain(TOKEN);
    }

    /** Rank 1 has given its text to the last exchange, and is interrupted before it gets the answer. */
    @Test
    void aRankThatFailsInTheLastExchangeEndsTheJobThoughItsJvmLives() throws IOException {
        RunningJob root = start(rank(0, 2, "sum"));
        root.await("rank 0 to listen", () -> accepts(LOOPBACK));
        try (ServerSocket proxy = new ServerSocket(0, 1, LOOPBACK)) {
            proxy.setSoTimeout(60_000);
            RunningJob other = start(
                    rank(1, 2, "interruptible", "sum").env("JMPI_RENDEZVOUS", "127.0.0.1:" + proxy.getLocalPort()));
            try (Socket client = proxy.accept();
                    Socket server = new Socket(LOOPBACK, port)) {
                Thread.ofVirtual().start(() -> relay(client, server, new ByteArrayOutputStream()));
                server.setSoTimeout(60_000);
                relayUntil(",0,2,4\n", server, client);
                other.send("\n");
                assertThat(other.readLine()).contains("interrupted");
                assertThat(root.readLine())
                        .isEqualTo("ABORTED [1] rank 1 cannot join the job: the thread was interrupted");
                assertThat(other.handle().isAlive()).isTrue();
            }
        }
    }

    @Test
    void torchrunsVariablesGiveTheRankAndTheSizeButNoSecret() {
        assertThat(underTorchrun(0).run().stdout()).contains("JMPI_TOKEN is not set");
        for (int rank = 0; rank < 5; rank++) {
            start(underTorchrun(rank).env("JMPI_TOKEN", TOKEN));
        }
        started.forEach(rank -> assertThat(rank.readLine()).isEqualTo("sum 15"));
    }

    @Test
    void rankZeroListensOnlyOnTheChosenInterface() {
        RunningJob root = start(
                rank(0, 2, "sum").env("JMPI_RENDEZVOUS", "0.0.0.0:" + port).env("JMPI_INTERFACE", "lo"));
        root.await("rank 0 to listen", () -> accepts(LOOPBACK));
        assertThat(accepts(InetAddress.ofLiteral("127.0.0.2"))).isFalse();
        assertThat(rank(1, 2, "sum").env("JMPI_INTERFACE", "lo0x").run().stdout())
                .startsWith("SETTING [] JMPI_INTERFACE=lo0x");
        assertThat(rank(0, 2, "sum")
                        .env("JMPI_RENDEZVOUS", "192.0.2.1:" + port)
                        .env("JMPI_INTERFACE", "lo")
                        .run()
                        .stdout())
                .contains("is on none of these", "such as 127.0.0.1");
    }

    @Test
    void aTimeoutNamesTheMissingRanks() {
        assertThat(rank(1, 2, "sum").env("JMPI_JOIN_TIMEOUT", "1").run().stdout())
                .contains("rank 0 is missing at 127.0.0.1:" + port);
        RunningJob patient = start(rank(1, 6, "sum"));
        RunningJob root = start(rank(0, 6, "sum"));
        root.await("rank 0 to listen", () -> accepts(LOOPBACK));
        assertThat(rank(3, 6, "sum").env("JMPI_JOIN_TIMEOUT", "2").run().stdout())
                .containsPattern("ranks (1-)?2, 4-5 are still missing");
        root.close();
        root.await();
        assertThat(rank(0, 6, "sum").env("JMPI_JOIN_TIMEOUT", "2").run().stdout())
                .contains("ranks 2-5 are still missing");
        assertThat(patient.readLine()).contains("ranks 2-5 are still missing");
    }

    @ParameterizedTest
    @CsvSource({
        "JMPI_TOKEN, '', JMPI_TOKEN is not set",
        "JMPI_RENDEZVOUS, '', JMPI_RENDEZVOUS is not set",
        "JMPI_RENDEZVOUS, node0, write rank 0's host and a port",
        "JMPI_RANK, 2, from 0 to 1",
        "JMPI_SIZE, two, JMPI_SIZE=two"
    })
    void badVariablesAreNamed(String name, String value, String message) {
        assertThat(rank(0, 2, "sum").env(name, value).run().stdout())
                .startsWith("SETTING")
                .contains(message)
                .doesNotContain(TOKEN);
    }

    /** The kill comes while ranks are inside each other's inboxes, copies and locks. */
    @ParameterizedTest
    @CsvSource({"messages, a, 2", "messages, a, 0", "window, a, 3", "loop, 'a,a,b,b,c', 0", "messages, 'a,a,b,b,c', 4"})
    void everySurvivorOfAKillGetsAnException(String traffic, String hosts, int victim) {
        for (int rank = 0; rank < 5; rank++) {
            start(UcxVersion.CONDA_FORGE.onLoopback(rank(rank, 5, traffic)).env("JMPI_PRETEND_HOSTS", hosts));
        }
        started.forEach(rank -> assertThat(rank.readLine()).isEqualTo("running"));
        started.remove(victim).close();
        for (RunningJob survivor : started) {
            assertThat(survivor.readLine()).startsWith("PROCESS_FAILED [" + victim + "]");
            survivor.await().assertSuccess();
        }
    }

    @Test
    void ranksThatNeverSleepNoticeAKillToo() {
        for (int rank = 0; rank < 4; rank++) {
            start(rank(rank, 4, "chatter"));
        }
        started.forEach(rank -> assertThat(rank.readLine()).isEqualTo("running"));
        started.get(2).close();
        assertThat(List.of(started.get(0).readLine(), started.get(3).readLine()))
                .allMatch(line -> line.startsWith("PROCESS_FAILED [2]"));
    }

    @Test
    void anAbortFromAnotherThreadReachesThePeers() {
        for (int rank = 0; rank < 3; rank++) {
            start(rank(rank, 3, "watchdog"));
        }
        assertThat(List.of(started.get(0).readLine(), started.get(2).readLine()))
                .containsOnly("ABORTED [1] rank 1 aborted the job: stuck");
    }

    private Job rank(int rank, int size, String... actions) {
        return Job.java(Guest.class, actions)
                .options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .env("JMPI_RENDEZVOUS", "127.0.0.1:" + port)
                .env("JMPI_RANK", Integer.toString(rank))
                .env("JMPI_SIZE", Integer.toString(size))
                .env("JMPI_TOKEN", TOKEN);
    }

    private Job underTorchrun(int rank) {
        return Job.java(Guest.class, "sum")
                .options("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC")
                .env("JMPI_RENDEZVOUS", "127.0.0.1:" + port)
                .env("RANK", Integer.toString(rank))
                .env("WORLD_SIZE", "5");
    }

    private RunningJob start(Job job) {
        started.add(job.start());
        return started.getLast();
    }

    private boolean accepts(InetAddress address) {
        try (Socket probe = new Socket(address, port)) {
            return probe.getLocalPort() != port;
        } catch (IOException refused) {
            return false;
        }
    }

    private static void relay(Socket from, Socket to, ByteArrayOutputStream copy) {
        byte[] chunk = new byte[4096];
        try {
            InputStream in = from.getInputStream();
            for (int count = in.read(chunk); count >= 0; count = in.read(chunk)) {
                copy.write(chunk, 0, count);
                to.getOutputStream().write(chunk, 0, count);
            }
        } catch (IOException closed) {
            // The test has seen enough.
        }
    }

    /** Passes whole messages on, and holds back the first that has this text. */
    private static void relayUntil(String text, Socket from, Socket to) throws IOException {
        DataInputStream in = new DataInputStream(from.getInputStream());
        DataOutputStream out = new DataOutputStream(to.getOutputStream());
        while (true) {
            byte kind = in.readByte();
            byte[] message = in.readNBytes(in.readInt());
            if (new String(message, ISO_8859_1).contains(text)) {
                return;
            }
            out.writeByte(kind);
            out.writeInt(message.length);
            out.write(message);
        }
    }

    private static int freePort() {
        try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
