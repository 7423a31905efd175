package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import jmpi.Comm;
import jmpi.InterComm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.tests.Job;
import jmpi.tests.JobResult;
import jmpi.tests.RunningJob;
import jmpi.tests.UcxVersion;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Jobs that were started apart, and meet at a port. */
@Timeout(180)
class PortTest {
    /** On two pretend hosts, each job begins without a network and opens one. */
    @ParameterizedTest
    @CsvSource({"here,[shm]", "there,'[shm, tcp]'"})
    void aClientFindsAServerByNameAndItsDeathEndsOnlyItsOwnJob(
            String clientHost, String transports, @TempDir Path names) throws IOException {
        try (RunningJob server = job(3, "server", "here", names).start()) {
            String port = server.readLine();
            try (Stream<Path> files = Files.list(names)) {
                assertThat(Files.getPosixFilePermissions(files.findAny().orElseThrow()))
                        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
            }
            JobResult client = job(2, "client", clientHost, names).run().assertStatus(9);
            assertThat(client.lines()).containsExactly("5 ranks by " + transports, "5 ranks by " + transports);
            assertThat(server.await().assertSuccess().stderr()).doesNotContain(port);
        }
        assertThat(names).isEmptyDirectory();
    }

    @Test
    void aPortAdmitsOnlyThoseWhoHaveItsName() {
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            String port = world.objects(String.class).bcast(world.rank() == 0 ? mpi.openPort() : null, 0);
            boolean isServer = world.rank() < 2;
            Comm side = world.split(isServer ? 0 : 1, 0);
            String[] parts = port.split("/", -1);
            if (!isServer) {
                for (String wrong : List.of(port.replace(parts[3], "0".repeat(32)), "nonsense")) {
                    assertRefused(() -> side.connect(wrong, 1), parts[3]);
                }
            }
            try (Socket silent = new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(parts[1]));
                    InterComm between = isServer ? side.accept(port, 0) : side.connect(port + "\r\n", 1)) {
                assertThat(silent.isConnected()).isTrue();
                assertThat(between.merge(!isServer).group()).isEqualTo(world.group());
            }
            if (world.rank() == 0) {
                mpi.closePort(port);
            }
            world.barrier();
            assertRefused(() -> side.accept(port, 0), parts[3]);
            assertRefused(() -> side.connect(port, 0), parts[3]);
        });
    }

    @Test
    void aClientThatHasGivenUpDoesNotUseUpTheServersCall() {
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            String port = world.objects(String.class).bcast(world.rank() == 0 ? mpi.openPort() : null, 0);
            boolean isServer = world.rank() < 2;
            Comm side = world.split(isServer ? 0 : 1, 0);
            if (isServer) {
                assertThatThrownBy(() -> side.accept(port, 0, Duration.ofMillis(50)))
                        .hasMessageContaining("no client connected within 50 ms");
            }
            world.barrier();
            if (!isServer) {
                assertThatThrownBy(() -> side.connect(port, 1, Duration.ofMillis(500)))
                        .hasMessageContaining("the server did not accept within 500 ms");
            }
            world.barrier();
            Duration longest = ChronoUnit.FOREVER.getDuration();
            try (InterComm between = isServer ? side.accept(port, 0, longest) : side.connect(port, 1, longest)) {
                assertThat(between.merge(!isServer).group()).isEqualTo(world.group());
            }
        });
    }

    @Test
    void aServerThatPollsTurnsNoClientAway() {
        Mpi.run(2, mpi -> {
            String port = mpi.world().objects(String.class).bcast(mpi.world().rank() == 0 ? mpi.openPort() : null, 0);
            InterComm between = mpi.world().rank() == 0 ? null : mpi.self().connect(port, 0);
            while (between == null) {
                try {
                    between = mpi.self().accept(port, 0, Duration.ZERO);
                } catch (MpiException e) {
                    assertThat(e).hasMessageContaining("no client connected");
                }
            }
            assertThat(between.merge(mpi.world().rank() == 1).size()).isEqualTo(2);
        });
    }

    private static void assertRefused(Runnable call, String secret) {
        assertThatThrownBy(call::run)
                .hasMessageNotContaining(secret)
                .isInstanceOfSatisfying(
                        MpiException.class, e -> assertThat(e.reason()).isEqualTo(MpiException.Reason.PORT));
    }

    private static Job job(int ranks, String role, String host, Path names) {
        return UcxVersion.CONDA_FORGE
                .onLoopback(Job.of(ranks, Family.class, role))
                .env("JMPI_PRETEND_HOSTS", host)
                .env("JMPI_NAME_DIR", names.toString());
    }
}
