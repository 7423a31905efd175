package jmpi.tests.recovery;

import static jmpi.MpiException.Reason.PROCESS_FAILED;
import static jmpi.MpiException.Reason.REVOKED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Group;
import jmpi.InterComm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.Op;
import jmpi.Request;
import jmpi.SharedBuf;
import jmpi.Type;
import jmpi.Window;

/** What ULFM promises, case by case. Each scenario kills at most one rank, and the next runs on the survivors. */
public final class Scenarios {
    static final int RANKS = 10;
    static final int DEATHS = 6;

    /** Too long for the eager protocol. */
    private static final int LONG = 1 << 17;

    private final Mpi mpi;
    private Comm comm;

    private Scenarios(Mpi mpi) {
        this.mpi = mpi;
        this.comm = mpi.world().dup();
    }

    public static void main(String[] args) throws IOException {
        try (Mpi mpi = Mpi.init()) {
            Scenarios scenarios = new Scenarios(mpi);
            long mappedBefore = mappedRankFiles();
            Group local;
            try (Comm host = mpi.world().splitShared(0)) {
                local = host.group();
            }
            for (Runnable scenario : List.<Runnable>of(
                    scenarios::aRevocationEndsEveryKindOfWait,
                    scenarios::onlyCallsThatNeedTheDeadFail,
                    scenarios::wildcardsThrowUntilAcknowledged,
                    scenarios::messagesOfTheDeadKeepTheirOrder,
                    scenarios::pendingSendsToTheDeadFailAndFreeTheirBuffers,
                    scenarios::aLockOfTheDeadBlocksNobody,
                    scenarios::anInterCommunicatorShrinks)) {
                scenario.run();
                try (Comm old = scenarios.comm) {
                    scenarios.comm = old.shrink();
                }
            }
            assertThat(mpi.world().failedRanks())
                    .as("in the order of their deaths")
                    .containsExactly(9, 0, 2, 4, 3, 6);
            assertThat(mappedBefore - mappedRankFiles())
                    .as("mappings released")
                    .isEqualTo(local.difference(scenarios.comm.group()).size());
            System.out.println("survivors " + scenarios.comm.allReduce(1, Op.SUM));
        }
    }

    private void aRevocationEndsEveryKindOfWait() {
        int rank = comm.rank();
        Request pending = comm.irecv(Buf.of(new int[1]), Comm.ANY_SOURCE, 9);
        try (Comm other = comm.dup()) {
            other.barrier();
            if (rank == 0) {
                comm.revoke();
            }
            fails(REVOKED, () -> {
                switch (rank % 5) {
                    case 0 -> comm.send(Buf.of(new int[rank == 0 ? 1 : LONG]), 1, 3);
                    case 1 -> comm.recv(Buf.of(new int[1]), 2, 0);
                    case 2 -> comm.ssend(Buf.of(new int[LONG]), 3, 0);
                    case 3 -> comm.probe(Comm.ANY_SOURCE, 5);
                    default -> comm.barrier();
                }
            });
            fails(REVOKED, pending::waitFor);
            fails(REVOKED, comm::dup);
            assertThat(comm.isRevoked()).isTrue();
            assertThat(other.isRevoked()).isFalse();
            assertThat(other.allReduce(1, Op.SUM)).isEqualTo(RANKS);
        }
        assertThat(comm.agree(rank != 3)).isFalse();
        assertThat(comm.agree(true)).isTrue();
    }

    private void onlyCallsThatNeedTheDeadFail() {
        int victim = comm.size() - 1;
        try (Comm half = comm.split(comm.rank() % 2, 0)) {
            kill(victim);
            assertThat(comm.agree(true)).as("with a rank missing").isFalse();
            assertThat(comm.agree(6)).isZero();
            assertThat(fails(PROCESS_FAILED, comm::barrier).worldRanks()).containsExactly(victim);
            assertThat(comm.failedRanks()).containsExactly(victim);
            fails(PROCESS_FAILED, () -> comm.nonblocking().barrier().waitFor());
            fails(PROCESS_FAILED, () -> comm.send(Buf.of(new int[1]), victim, 0));
            fails(PROCESS_FAILED, () -> comm.bsend(Buf.of(new int[1]), victim, 0));
            fails(PROCESS_FAILED, () -> comm.iprobe(victim, 0));
            fails(PROCESS_FAILED, () -> comm.createGroup(comm.group(), 0));
            int[] got = new int[LONG];
            comm.sendRecv(
                    Buf.of(filled(comm.rank())),
                    (comm.rank() + 1) % victim,
                    0,
                    Buf.of(got),
                    (comm.rank() + victim - 1) % victim,
                    0);
            assertThat(got).containsOnly((comm.rank() + victim - 1) % victim);
            if (comm.rank() % 2 == victim % 2) {
                fails(PROCESS_FAILED, half::barrier);
            } else {
                assertThat(half.allReduce(1, Op.SUM)).isEqualTo(half.size());
            }
            try (Comm living = comm.createGroup(comm.group().exclude(victim), 1).orElseThrow()) {
                assertThat(living.allReduce(1, Op.SUM)).isEqualTo(victim);
            }
        }
    }

    private void wildcardsThrowUntilAcknowledged() {
        int[] got = new int[1];
        Request pending = comm.irecv(Buf.of(got), Comm.ANY_SOURCE, 0);
        kill(0);
        fails(PROCESS_FAILED, pending::waitFor);
        fails(PROCESS_FAILED, pending::test);
        fails(PROCESS_FAILED, () -> Request.waitAny(pending));
        fails(PROCESS_FAILED, () -> comm.recv(Buf.of(new int[1]), Comm.ANY_SOURCE, 1));
        fails(PROCESS_FAILED, () -> comm.probe(Comm.ANY_SOURCE, 1));
        if (comm.rank() != 1) {
            comm.acknowledgeFailures();
        }
        assertThat(comm.agree(true))
                .as("while one rank has not acknowledged the death")
                .isFalse();
        assertThat(comm.acknowledgeFailures()).containsExactly(0);
        assertThat(pending.test()).isEmpty();
        assertThat(comm.agree(comm.rank() == 1 ? 6 : 7))
                .as("once all have acknowledged the death")
                .isEqualTo(6);
        comm.send(Buf.of(new int[] {comm.rank()}), comm.rank() % (comm.size() - 1) + 1, 0);
        assertThat(pending.waitFor().source()).isEqualTo(got[0]).isPositive();
    }

    private void messagesOfTheDeadKeepTheirOrder() {
        if (comm.rank() == 1) {
            comm.send(Buf.of(new int[] {1}), 0, 0);
            comm.isend(Buf.of(new int[LONG]), 0, 0);
            comm.send(Buf.of(new int[] {3}), 0, 0);
        }
        kill(1);
        fails(PROCESS_FAILED, comm::barrier);
        if (comm.rank() == 0) {
            int[] got = new int[LONG];
            comm.recv(Buf.of(got), 1, 0);
            assertThat(got[0]).isOne();
            fails(PROCESS_FAILED, () -> comm.recv(Buf.of(got), 1, 0));
            comm.recv(Buf.of(got), 1, 0);
            assertThat(got[0]).isEqualTo(3);
            fails(PROCESS_FAILED, () -> comm.recv(Buf.of(got), 1, 0));
        }
    }

    private void pendingSendsToTheDeadFailAndFreeTheirBuffers() {
        try (SharedBuf shared = mpi.allocate(Type.INT, LONG)) {
            List<Request> sends = IntStream.range(0, 100)
                    .mapToObj(i -> comm.isend(i % 2 == 0 ? shared : Buf.of(new int[LONG]), 2, i))
                    .toList();
            comm.bsend(Buf.of(new int[LONG]), 2, 0);
            kill(2);
            sends.forEach(send -> fails(PROCESS_FAILED, send::waitFor));
        }
    }

    private void aLockOfTheDeadBlocksNobody() {
        try (Window counter = comm.allocateWindow(Type.LONG, 1);
                Window locked = comm.allocateWindow(Type.LONG, 1)) {
            counter.lockAll();
            counter.fetchAndOpLong(1, 0, 0, Op.SUM);
            if (comm.rank() == 1) {
                locked.lock(0);
            }
            kill(1);
            fails(PROCESS_FAILED, () -> locked.lock(0));
            fails(PROCESS_FAILED, locked::fence);
            counter.fetchAndOpLong(1, 0, 0, Op.SUM);
            counter.flush(0);
            fails(PROCESS_FAILED, () -> counter.flush(1));
            comm.agree(true);
            assertThat(counter.fetchAndOpLong(0, 0, 0, Op.SUM)).isEqualTo(2 * comm.size() - 1);
            fails(PROCESS_FAILED, counter::unlockAll);
            counter.free();
            locked.free();
        }
    }

    private void anInterCommunicatorShrinks() {
        boolean isLow = comm.rank() < 2;
        try (Comm half = comm.split(isLow ? 0 : 1, 0);
                InterComm between = half.createInter(0, comm, isLow ? 2 : 0, 0)) {
            kill(2);
            fails(PROCESS_FAILED, between::barrier);
            assertThat(between.failedRanks()).containsExactly(isLow ? 0 : between.remoteSize());
            assertThat(between.agree(isLow)).isFalse();
            try (InterComm rest = between.shrink()) {
                assertThat(rest.size() + rest.remoteSize()).isEqualTo(comm.size() - 1);
                rest.barrier();
            }
        }
    }

    /** The agreement lets all ranks finish what comes before. */
    private void kill(int victim) {
        comm.agree(true);
        if (comm.rank() == victim) {
            Runtime.getRuntime().halt(9);
        }
    }

    private static int[] filled(int value) {
        return IntStream.generate(() -> value).limit(LONG).toArray();
    }

    private static MpiException fails(MpiException.Reason reason, Runnable call) {
        MpiException failure = catchThrowableOfType(MpiException.class, call::run);
        assertThat(failure).as("a failure with %s", reason).isNotNull();
        if (failure.reason() != reason) {
            throw failure;
        }
        return failure;
    }

    static long mappedRankFiles() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.contains("memfd:jmpi"))
                .map(line -> line.split(" +", 0)[4])
                .distinct()
                .count();
    }
}
