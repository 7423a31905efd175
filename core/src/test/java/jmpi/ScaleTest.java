package jmpi;

import static jmpi.Simulations.liveHeapBytes;
import static jmpi.Simulations.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.IntStream;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * What grows with the job, on the real core with thousands of simulated ranks. It prints the figures that the docs
 * give.
 */
@Timeout(300)
class ScaleTest {
    private static final long BUDGET_BYTES = 8 << 20;
    private static final int MAX_ENTRIES = 64;

    @Test
    void alltoallOfShortBlocksAmong4096Ranks() {
        int ranks = 4096;
        Cluster cluster = new Cluster(ranks, rank -> rank / 16, Costs.SHUFFLING, 1);
        run(cluster, BUDGET_BYTES, MAX_ENTRIES, mpi -> {
            int rank = mpi.world().rank();
            int[] send =
                    IntStream.range(0, ranks).map(dest -> rank * ranks + dest).toArray();
            int[] recv = new int[ranks];
            mpi.world().allToAll(Buf.of(send), Buf.of(recv));
            Arrays.setAll(send, source -> source * ranks + rank);
            assertThat(Arrays.mismatch(recv, send)).isEqualTo(-1);
            assertThat(mpi.statistics().get(Counter.PEAK_PINNED_BYTES)).isLessThanOrEqualTo(BUDGET_BYTES);
            assertThat(cluster.connections(rank)).isLessThanOrEqualTo(2 * 12);
        });
    }

    @Test
    void startingConnectsToNobodyAndADuplicateToFew() {
        int ranks = 1024;
        Cluster cluster = new Cluster(ranks, rank -> rank / 16, Costs.SHUFFLING, 1);
        run(cluster, BUDGET_BYTES, MAX_ENTRIES, mpi -> {
            int rank = mpi.world().rank();
            assertThat(cluster.connections(rank)).isZero();
            try (Comm first = mpi.world().dup();
                    Comm second = first.idup().value()) {
                assertThat(cluster.connections(rank)).isLessThanOrEqualTo(rank % 16 == 0 ? 6 : 0);
                assertThat(cluster.packetBytes(rank)).isLessThanOrEqualTo(2 * 6 * Long.BYTES);
                assertThat(second.allReduce(1, Op.SUM)).isEqualTo(ranks);
                assertThat(mpi.statistics().get(Counter.DIRECT_COLLECTIVES)).isPositive();
            }
        });
    }

    @Test
    void aRankKeepsAFewBytesForEachOtherAndADuplicateNone() {
        assertThat(bytesPerOtherRank("runtime", _ -> null)).isLessThan(32);
        assertThat(bytesPerOtherRank("dup", mpi -> mpi.world().dup())).isLessThan(32);
        assertThat(bytesPerOtherRank("split", mpi -> mpi.world().split(0, 0))).isLessThan(48);
        assertThat(bytesPerOtherRank("window", mpi -> mpi.world().allocateWindow(Type.LONG, 1)))
                .isLessThan(600);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 77})
    void shortCollectivesAmong128RanksOfOneHostUseTrees(int root) {
        int ranks = 128;
        Cluster cluster = new Cluster(ranks, _ -> 0, Costs.SHUFFLING, 1);
        run(cluster, BUDGET_BYTES, MAX_ENTRIES, mpi -> {
            Comm world = mpi.world();
            int rank = world.rank();
            int[] one = {rank};
            int[] all = new int[ranks];
            int[] inOrder = IntStream.range(0, ranks).toArray();
            List<BooleanSupplier> calls = List.of(
                    () -> world.allReduce(rank, Op.SUM) == ranks * (ranks - 1) / 2,
                    () -> world.bcast(rank, root) == root,
                    () -> after(world::barrier, () -> true),
                    () -> after(
                            () -> world.gather(Buf.of(one), Buf.of(all), root),
                            () -> rank != root || Arrays.equals(all, inOrder)),
                    () -> after(
                            () -> world.reduce(Buf.of(one), Op.MAX, root), () -> rank != root || one[0] == ranks - 1),
                    () -> after(() -> world.scatter(Buf.of(inOrder), Buf.of(one), root), () -> one[0] == rank),
                    () -> after(() -> world.allGather(Buf.of(one), Buf.of(all)), () -> Arrays.equals(all, inOrder)),
                    () -> after(
                            () -> world.allToAll(Buf.of(inOrder), Buf.of(all)),
                            () -> IntStream.of(all).allMatch(i -> i == rank)));
            for (BooleanSupplier call : calls) {
                cluster.takeLocalContacts(rank);
                assertThat(call.getAsBoolean()).isTrue();
                assertThat(cluster.takeLocalContacts(rank)).isLessThanOrEqualTo(8);
            }
        });
    }

    private static boolean after(Runnable call, BooleanSupplier isRight) {
        call.run();
        return isRight.getAsBoolean();
    }

    /** Returns how the Java heap of a rank that holds this grows with the job. */
    private static long bytesPerOtherRank(String name, Function<Mpi, Object> maker) {
        long slope = (bytesPerRank(1024, maker) - bytesPerRank(256, maker)) / (1024 - 256);
        System.out.println(name + ": " + slope + " bytes of Java heap for each rank of the job");
        return slope;
    }

    private static long bytesPerRank(int ranks, Function<Mpi, Object> maker) {
        List<Object> held = new ArrayList<>();
        Cluster cluster = new Cluster(ranks, rank -> rank / 16, Costs.SHUFFLING, 1);
        held.add(run(cluster, BUDGET_BYTES, 0, mpi -> {
            held.add(maker.apply(mpi));
            mpi.world().barrier();
        }));
        long with = liveHeapBytes();
        held.clear();
        long bytes = (with - liveHeapBytes()) / ranks;
        Reference.reachabilityFence(cluster);
        return bytes;
    }
}
