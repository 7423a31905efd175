package jmpi.tests.recovery;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.MpiException;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.RecoveryLoop;
import jmpi.Request;
import jmpi.ThreadLevel;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Failures that are no death, among ranks that are threads. */
@Timeout(60)
class ErrorsWithoutDeathsTest {
    @ParameterizedTest
    @EnumSource(names = {"FUNNELED", "MULTIPLE"})
    void theRecoveryLoopThrowsABadRankOnEveryRank(ThreadLevel level) {
        Mpi.run(5, level, mpi -> {
            Comm world = mpi.world();
            Comm other = world.dup();
            MpiException thrown = failureOf(() -> world.runWithRecovery(
                    0,
                    step -> step == 3,
                    (comm, step) -> {
                        if (step == 1 && comm.rank() == 3) {
                            comm.send(Buf.of(new int[1]), 99, 0);
                        }
                        (comm.rank() == 0 && step == 1 ? other : comm).barrier();
                        return step + 1;
                    },
                    (_, _) -> {
                        throw new AssertionError("nobody has died");
                    }));
            assertThat(thrown).hasMessageContaining("dest is 99");
            assertThat(thrown.reason()).isEqualTo(world.rank() == 3 ? Reason.RANK : Reason.REVOKED);
            assertThat(thrown.worldRanks()).isEqualTo(world.rank() == 3 ? List.of() : List.of(3));
        });
    }

    @Test
    void theRecoveryLoopThrowsACheckedExceptionOfTheLastStep() {
        IOException original = new IOException("disk full");
        Mpi.run(5, mpi -> {
            Comm world = mpi.world();
            var thrown = assertThatThrownBy(() -> world.runWithRecovery(
                    false,
                    isDone -> isDone,
                    (comm, _) -> {
                        if (comm.rank() == 4) {
                            throw original;
                        }
                        return true;
                    },
                    (_, state) -> state));
            if (world.rank() == 4) {
                thrown.isSameAs(original);
            } else {
                thrown.hasMessage("the step of world rank 4 threw " + original);
            }
        });
    }

    @Test
    void aStepCannotAgreeOrRepeatARevocationForEver() {
        Mpi.run(5, mpi -> {
            assertThat(failureOf(() -> mpi.world()
                            .dup()
                            .runWithRecovery(false, isDone -> isDone, Comm::agree, (_, state) -> state)))
                    .hasMessageContaining("must not agree");
            assertThat(failureOf(() -> mpi.world()
                                    .dup()
                                    .runWithRecovery(
                                            false,
                                            isDone -> isDone,
                                            (comm, _) -> {
                                                if (comm.rank() == 2) {
                                                    comm.revoke();
                                                }
                                                return comm.allReduce(true, Op.LAND);
                                            },
                                            (_, state) -> state))
                            .reason())
                    .isEqualTo(Reason.REVOKED);
            var result = mpi.world()
                    .runWithRecovery(0, sum -> sum >= 10, (comm, sum) -> sum + comm.allReduce(1, Op.SUM), (_, _) -> -1);
            assertThat(result).isEqualTo(new RecoveryLoop.Result<>(mpi.world(), 10));
        });
    }

    @Test
    void aCommunicatorWhoseCollectiveFailedCanBeReplaced() {
        Mpi.run(5, mpi -> {
            Comm comm = mpi.world().dup();
            assertThatThrownBy(() -> comm.allReduce(1, Op.ofInts((_, _) -> {
                throw new ArithmeticException();
            })));
            assertThat(failureOf(comm::barrier)).hasMessageContaining("out of step");
            mpi.world().barrier();
            comm.revoke();
            assertThat(comm.isRevoked()).isTrue();
            assertThat(comm.acknowledgeFailures()).isEmpty();
            assertThat(comm.agree(true)).isTrue();
            assertThat(comm.shrink().allReduce(1, Op.SUM)).isEqualTo(5);
            comm.close();
            assertThat(failureOf(comm::revoke)).hasMessageContaining("freed");
        });
    }

    @Test
    void aRankThatHasLeftDoesNotAgree() {
        Mpi.run(5, mpi -> {
            if (mpi.world().rank() != 3) {
                assertThat(mpi.world().agree(true)).isFalse();
                assertThat(mpi.world().shrink().size()).isEqualTo(4);
            }
        });
    }

    /** Rank 2 sends only when it has found out four times what rank 0 finds out once: that rank 1 is gone. */
    @Test
    void waitAllThrowsOnlyOnceTheOtherRequestsAreComplete() {
        Mpi.run(3, mpi -> {
            Comm world = mpi.world();
            if (world.rank() == 2) {
                for (int check = 0; check < 4; check++) {
                    failureOf(() -> world.recv(Buf.of(new int[1]), 1, 0));
                }
                world.send(Buf.of(new int[] {42}), 0, 0);
            } else if (world.rank() == 0) {
                int[] late = new int[1];
                List<Request> requests = new ArrayList<>();
                IntStream.range(0, 1000).forEach(tag -> requests.add(world.irecv(Buf.of(new int[1]), 1, tag)));
                requests.add(world.irecv(Buf.of(new int[1]), 0, 0));
                requests.add(world.irecv(Buf.of(late), 2, 0));
                MpiException thrown = failureOf(() -> Request.waitAll(requests));
                assertThat(late).containsExactly(42);
                assertThat(thrown.reason()).isEqualTo(Reason.UNREACHABLE);
                assertThat(thrown.request()).containsSame(requests.getFirst());
            }
        });
    }

    @Test
    void aWildcardIsRefusedWhereAHintRulesItOut() {
        Mpi.run(1, mpi -> {
            Comm world = mpi.world();
            world.setInfo(Map.of("mpi_assert_no_any_source", "true", "mpi_assert_no_any_tag", "false"));
            assertThat(failureOf(() -> world.iprobe(Comm.ANY_SOURCE, 0)))
                    .hasMessageContaining("mpi_assert_no_any_source");
            assertThat(world.iprobe(0, Comm.ANY_TAG)).isEmpty();
            world.setInfo(Map.of("mpi_assert_no_any_tag", "true"));
            assertThat(failureOf(() -> world.irecv(Buf.of(new int[1]), 0, Comm.ANY_TAG))
                            .reason())
                    .isEqualTo(Reason.TAG);
            assertThat(world.iprobe(Comm.ANY_SOURCE, 0)).isEmpty();
        });
    }

    private static MpiException failureOf(Runnable call) {
        MpiException failure = catchThrowableOfType(MpiException.class, call::run);
        assertThat(failure).isNotNull();
        return failure;
    }
}
