package jmpi.tests.files;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiFile;
import jmpi.Op;
import jmpi.Request;
import jmpi.ThreadLevel;
import jmpi.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How a file ends: nothing waits for a peer, no failure is lost, and later calls see all that was written. */
@Timeout(60)
class ClosingTest {
    private static final int RANKS = 5;
    private static final Path FULL = Path.of("/dev/full");
    private static final String NO_SPACE = "cannot write /dev/full: No space left";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"sync", "closeAll", "close"})
    void aReleasedWriteThatFailsIsReportedOnce(String call) {
        AtomicInteger throwers = new AtomicInteger();
        Mpi.run(RANKS, mpi -> {
            MpiFile file = mpi.world().open(FULL, WRITE);
            if (mpi.world().rank() == 3) {
                file.nonblocking().writeAt(0, Buf.of(new byte[8])).release();
            }
            try {
                switch (call) {
                    case "sync" -> file.sync();
                    case "closeAll" -> file.closeAll();
                    default -> file.close();
                }
            } catch (MpiException e) {
                // The other ranks' sync of a device fails too, and the lowest rank's failure is the one that travels.
                if (mpi.world().rank() == 3 || !call.equals("sync")) {
                    assertThat(e).hasMessageContaining(NO_SPACE);
                }
                throwers.incrementAndGet();
            }
            file.close();
        });
        assertThat(throwers).hasValue(call.equals("close") ? 1 : RANKS);
    }

    @Test
    void aFailureThatAWaitHasThrownIsNotThrownAgain() {
        Mpi.run(RANKS, mpi -> {
            MpiFile file = mpi.world().open(FULL, WRITE);
            Request write = file.nonblocking().writeAtAll(mpi.world().rank(), Buf.of(new byte[1]));
            assertThatThrownBy(write::waitFor).hasMessageContaining(NO_SPACE);
            file.closeAll();
        });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFailedWriteToAFileThatIsLeftOpenFailsTheJob(boolean isCollective) {
        assertThatThrownBy(() -> Mpi.run(RANKS, mpi -> {
                    MpiFile file = mpi.world().open(FULL, WRITE);
                    Buf data = Buf.of(new byte[mpi.world().rank() == 3 ? 8 : 0]);
                    var _ = isCollective
                            ? file.nonblocking().writeAll(data)
                            : file.nonblocking().write(data);
                }))
                .hasStackTraceContaining(NO_SPACE);
    }

    @Test
    void aWriteThatRunsWhenTheJobEndsIsFinished() throws IOException {
        Path path = folder.resolve("f");
        Mpi.run(RANKS, mpi -> {
            MpiFile file = interleaved(mpi.world(), path);
            file.nonblocking()
                    .writeAll(Buf.of(filled(100_000, mpi.world().rank())))
                    .release();
        });
        assertInterleaved(path, 100_000);
    }

    @Test
    void aFileThatIsLeftOpenDoesNotKeepItsRankInTheJob() {
        Mpi.run(RANKS, mpi -> {
            var _ = mpi.world().open(folder.resolve("f"), CREATE, WRITE);
            if (mpi.world().rank() != 0) {
                assertThatThrownBy(() -> mpi.world().recv(Buf.of(new int[1]), 0, 0))
                        .hasMessageContaining("would wait for ever");
            }
        });
    }

    /** The others either have not started the call, or stop making progress after some of its steps. */
    @ParameterizedTest
    @ValueSource(ints = {-1, 0, 2, 5, 20})
    void closeFinishesARunningCollectiveWriteWithoutThePeers(int steps) throws IOException {
        Path path = folder.resolve("f");
        CountDownLatch closed = new CountDownLatch(1);
        Mpi.run(RANKS, mpi -> {
            int rank = mpi.world().rank();
            byte[] data = filled(300_000, rank);
            MpiFile file = interleaved(mpi.world(), path);
            file.setStripeBytes(128 << 10);
            if (steps < 0 && rank != 1) {
                closed.await();
            }
            Request write = file.nonblocking().writeAll(Buf.of(data));
            for (int step = 0; step < steps; step++) {
                mpi.world().barrier();
            }
            if (rank == 1) {
                file.close();
                Arrays.fill(data, (byte) -1);
                closed.countDown();
            } else {
                closed.await();
                write.waitFor();
                file.closeAll();
            }
        });
        assertInterleaved(path, 300_000);
    }

    @ParameterizedTest
    @EnumSource(names = {"FUNNELED", "MULTIPLE"})
    void closeFinishesARunningCollectiveReadAndLeavesItsBufferAlone(ThreadLevel level) throws IOException {
        Path path = Files.write(folder.resolve("f"), filled(1000, 7));
        CountDownLatch closed = new CountDownLatch(1);
        Mpi.run(RANKS, level, mpi -> {
            byte[] found = new byte[100];
            MpiFile file = mpi.world().open(path);
            if (mpi.world().rank() != 0) {
                closed.await();
            }
            Request read = file.nonblocking().readAll(Buf.of(found));
            if (mpi.world().rank() != 0) {
                read.waitFor();
            }
            file.close();
            assertThat(found).containsOnly(7);
            Arrays.fill(found, (byte) 0);
            closed.countDown();
            mpi.world().barrier();
            assertThat(found).containsOnly(0);
        });
    }

    @Test
    void anExceptionEndsTheJobThoughACollectiveWriteRuns() {
        assertThatThrownBy(() -> Mpi.run(RANKS, mpi -> {
                    try (MpiFile file = interleaved(mpi.world(), folder.resolve("f"));
                            Arena arena = Arena.ofConfined()) {
                        if (mpi.world().rank() == 0) {
                            var _ = file.nonblocking().writeAll(Buf.of(arena.allocate(8), Type.BYTE));
                            throw new IllegalStateException("diverged");
                        }
                        mpi.world().barrier();
                    }
                }))
                .hasRootCauseMessage("diverged");
    }

    /** Rank 0 has closed, and names the file, before the others write. */
    @ParameterizedTest
    @ValueSource(strings = {"lines", "linesAlone", "openAlone", "replaceAlone", "deleteAlone"})
    void aCallByNameComesAfterAllRanksWrites(String call) {
        Path path = folder.resolve("f");
        CountDownLatch returned = new CountDownLatch(1);
        Mpi.run(RANKS, mpi -> {
            Comm world = mpi.world();
            try (MpiFile file = world.open(path, CREATE, WRITE)) {
                if (world.rank() != 0) {
                    assertThat(returned.await(100, TimeUnit.MILLISECONDS)).isFalse();
                }
                file.writeShared(Buf.of("line\n".getBytes()));
            }
            if (call.equals("lines")) {
                try (Stream<String> lines = world.lines(path)) {
                    assertThat(world.allReduce(lines.count(), Op.SUM)).isEqualTo(RANKS);
                }
            } else if (world.rank() == 0) {
                callAlone(call, mpi, path);
                returned.countDown();
            }
        });
    }

    @Test
    void aFileCanBeOpenedAgainWhileOnlySomeRanksHaveClosedIt() {
        Path path = folder.resolve("f");
        Mpi.run(RANKS, mpi -> {
            MpiFile first = mpi.world().open(path, CREATE, WRITE);
            first.writeAt(mpi.world().rank(), Buf.of(new byte[1]));
            if (mpi.world().rank() == 0) {
                first.close();
            }
            try (first;
                    MpiFile second = mpi.world().open(path)) {
                assertThat(second.size()).isEqualTo(RANKS);
            }
        });
    }

    private static void callAlone(String call, Mpi mpi, Path path) {
        switch (call) {
            case "linesAlone" -> {
                try (Stream<String> lines = mpi.self().lines(path)) {
                    assertThat(lines).hasSize(RANKS);
                }
            }
            case "openAlone" -> {
                try (MpiFile file = mpi.self().open(path.resolveSibling("./f"))) {
                    assertThat(file.size()).isEqualTo(5 * RANKS);
                }
            }
            case "replaceAlone" ->
                mpi.self().replaceFile(path, file -> assertThat(path).hasSize(5 * RANKS));
            default -> {
                MpiFile.delete(mpi, path);
                assertThat(path).doesNotExist();
            }
        }
    }

    private static MpiFile interleaved(Comm comm, Path path) {
        MpiFile file = comm.open(path, CREATE, WRITE);
        file.setView(
                100L * comm.rank(),
                Type.BYTE,
                Type.BYTE.contiguous(100).resized(0, 100L * RANKS).commit());
        return file;
    }

    private static void assertInterleaved(Path path, int bytesPerRank) throws IOException {
        byte[] wanted = new byte[RANKS * bytesPerRank];
        for (int i = 0; i < wanted.length; i++) {
            wanted[i] = (byte) (i / 100 % RANKS);
        }
        assertThat(Arrays.mismatch(Files.readAllBytes(path), wanted)).isEqualTo(-1);
    }

    private static byte[] filled(int bytes, int value) {
        byte[] array = new byte[bytes];
        Arrays.fill(array, (byte) value);
        return array;
    }
}
