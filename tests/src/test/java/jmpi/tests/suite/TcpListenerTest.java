package jmpi.tests.suite;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ProtocolException;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import jmpi.Type;
import jmpi.internal.transport.auth.ControlLink;
import jmpi.internal.transport.auth.Handshake;
import jmpi.internal.transport.auth.Token;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import jmpi.tests.RunsInBackground;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who gets into a job's TCP ports, which are on loopback, and how long its ranks wait for each other. */
@RunsInBackground
class TcpListenerTest {
    private static final int RANKS = 5;

    /** A peer number that no rank has, and a job, a rank and a port. */
    private static final String CLAIM = "99 0 0 1";

    private record Rank(long pid, String secret, String host, int port) {
        static Rank parse(String line) {
            String[] words = line.split(" ");
            return new Rank(Long.parseLong(words[0]), words[3], words[4], Integer.parseInt(words[5]));
        }

        Socket connect() throws IOException {
            assertThat(InetAddress.ofLiteral(host).isLoopbackAddress()).isTrue();
            return new Socket(host, port);
        }

        long descriptors() {
            return Path.of("/proc/" + pid + "/fd").toFile().list().length;
        }
    }

    @TempDir
    Path folder;

    @Test
    void strangersCostAJobNothing() throws Exception {
        List<Socket> idle = new ArrayList<>();
        try (RunningJob job =
                Job.of(RANKS, Listening.class, folder + "/go").overTcp().start()) {
            List<Rank> ranks =
                    Stream.generate(job::readLine).limit(RANKS).map(Rank::parse).toList();
            for (Rank rank : ranks) {
                sendJunk(rank);
                try (ControlLink link = new ControlLink(rank.connect())) {
                    assertThatThrownBy(() -> handshake("wrong").introduce(link, CLAIM))
                            .isInstanceOf(ProtocolException.class)
                            .hasMessageContaining("another secret");
                }
                replay(rank);
            }
            long before = ranks.getFirst().descriptors();
            for (int i = 0; i < 1000; i++) {
                idle.add(ranks.getFirst().connect());
            }
            // The last one has been accepted once it is challenged.
            assertThat(idle.getLast().getInputStream().read()).isZero();
            assertThat(ranks.getFirst().descriptors()).isBetween(before + 1, before + 100);
            Files.createFile(folder.resolve("go"));
            JobResult result = job.await().assertSuccess();
            assertThat(result.lines())
                    .filteredOn(line -> line.startsWith("right"))
                    .hasSize(RANKS)
                    .containsOnly("right true");
            assertThat(result.stderr()).isEmpty();
        } finally {
            for (Socket socket : idle) {
                socket.close();
            }
        }
    }

    /** It is stopped while peers connect to it, and again while they wait on their connections. */
    @Test
    void aStoppedRankIsNotTakenForDead() throws Exception {
        try (RunningJob job = Job.of(RANKS, Listening.class, folder + "/0", folder + "/1")
                .options("--link-timeout", "2")
                .overTcp()
                .start()) {
            String pid = ""
                    + Stream.generate(job::readLine)
                            .limit(RANKS)
                            .map(Rank::parse)
                            .toList()
                            .getFirst()
                            .pid;
            for (int round = 0; round < 2; round++) {
                Job.command(
                                Path.of("sh"),
                                "-c",
                                "kill -STOP $0; touch \"$1\"; sleep $2; kill -CONT $0",
                                pid,
                                folder + "/" + round,
                                round == 0 ? "12" : "6")
                        .run()
                        .assertSuccess();
                assertThat(Stream.generate(job::readLine).limit(RANKS)).containsOnly("right true");
            }
            assertThat(job.await().assertSuccess().stderr()).isEmpty();
        }
    }

    private static void sendJunk(Rank rank) throws IOException {
        for (int seed = 0; seed < 20; seed++) {
            byte[] junk = Data.random(Type.BYTE, 1 << seed % 14, seed);
            junk[0] = (byte) (seed % 12);
            try (Socket socket = rank.connect()) {
                socket.getOutputStream().write(junk);
            }
        }
    }

    /** An answer that admits its own connection is refused on another. */
    private static void replay(Rank rank) throws IOException {
        try (ControlLink original = new ControlLink(rank.connect());
                ControlLink other = new ControlLink(rank.connect());
                ServerSocket recorder = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                ControlLink client = new ControlLink(new Socket(recorder.getInetAddress(), recorder.getLocalPort()));
                ControlLink recording = new ControlLink(recorder.accept())) {
            recording.send(ControlLink.Kind.CHALLENGE, original.receive().text());
            recording.send(ControlLink.Kind.REFUSED, "recorded");
            assertThatThrownBy(() -> handshake(rank.secret).introduce(client, CLAIM))
                    .hasMessage("recorded");
            String answer = recording.receive().text();
            other.receive();
            other.send(ControlLink.Kind.JOIN, answer);
            assertThat(other.receive().kind()).isEqualTo(ControlLink.Kind.REFUSED);
            original.send(ControlLink.Kind.JOIN, answer);
            assertThat(original.receive().kind()).isEqualTo(ControlLink.Kind.ADMITTED);
        }
    }

    private static Handshake handshake(String secret) {
        return new Handshake("jmpi-tcp-1", new Token(secret), "rank", "secret");
    }
}
