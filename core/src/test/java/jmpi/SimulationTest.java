package jmpi;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.Simulations.bufOf;
import static jmpi.Simulations.liveHeapBytes;
import static jmpi.Simulations.run;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Random;
import java.util.function.LongUnaryOperator;
import java.util.stream.LongStream;
import jmpi.internal.base.memory.GeneratedBlocks;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The real core as hundreds of ranks, on pretend hosts whose devices refuse registrations. */
@Timeout(200)
class SimulationTest {
    private static final int MAX_ENTRIES = 64;
    private static final long MIB = 1 << 20;
    private static final long BUDGET_BYTES = 8 * MIB;

    /** It prints the figures that the docs give. */
    @ParameterizedTest
    @CsvSource({"8,4,32", "48,12,32", "192,12,32", "768,12,32", "192,12,128", "48,12,1024"})
    void alltoallStaysWithinItsBudget(int ranks, int ranksPerHost, int blockKib) {

        Cluster cluster = new Cluster(ranks, rank -> rank / ranksPerHost, Costs.SHUFFLING, ranks);
        for (int rank = 0; rank < ranks; rank++) {
            cluster.device(rank).limitEntries = MAX_ENTRIES;
            cluster.device(rank).limitBytes = rank % 2 == 0 ? BUDGET_BYTES : BUDGET_BYTES / 4;
        }
        List<Statistics> statistics = new ArrayList<>();
        List<Mpi> runtimes = run(cluster, BUDGET_BYTES, MAX_ENTRIES, mpi -> {
            GeneratedBlocks send = cluster.generate(mpi.world().rank(), blockKib << 10);
            GeneratedBlocks recv = cluster.generate(mpi.world().rank(), blockKib << 10);
            mpi.world().allToAll(bufOf(send), bufOf(recv));
            assertThat(recv.isComplete()).isTrue();
            statistics.add(mpi.statistics());
        });

        LongSummaryStatistics entries = summary(statistics, Counter.PEAK_CACHE_ENTRIES);
        LongSummaryStatistics pinned = summary(statistics, Counter.PEAK_PINNED_BYTES);
        long remoteBytes = (long) ranks * (ranks - ranksPerHost) * blockKib << 10;
        long zeroCopyBytes = summary(statistics, Counter.ZERO_COPY_BYTES).getSum();
        assertThat(entries.getMax()).isBetween(1L, (long) MAX_ENTRIES);
        assertThat(pinned.getMax()).isBetween(1L, BUDGET_BYTES);
        assertThat(zeroCopyBytes).isBetween(remoteBytes / 2, remoteBytes);
        if (ranks >= 192) {
            assertThat(summary(statistics, Counter.CACHE_REFUSALS).getSum()).isPositive();
            assertThat(summary(statistics, Counter.CACHE_EVICTIONS).getMin()).isPositive();
        }
        long heapWithRuntimes = liveHeapBytes();
        runtimes.clear();
        System.out.printf(
                "%d ranks, %d KiB blocks: %d KiB of Java heap a rank, at most %d registrations and %d KiB pinned, %.1f%% zero-copy%n",
                ranks,
                blockKib,
                (heapWithRuntimes - liveHeapBytes()) / ranks >> 10,
                entries.getMax(),
                pinned.getMax() >> 10,
                100.0 * zeroCopyBytes / remoteBytes);
    }

    @Property(seed = "1", tries = 40, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void collectivesAreRightUnderAnyScheduleAndRefusals(@ForAll Random random) {
        int ranks = 3 + random.nextInt(22);
        int hosts = 2 + random.nextInt(4);
        int root = random.nextInt(ranks);
        int count = 1 + random.nextInt(1 << random.nextInt(14));
        Cluster cluster = new Cluster(
                ranks,
                random.nextBoolean() ? rank -> rank % hosts : rank -> rank * hosts / ranks,
                Costs.SHUFFLING,
                random.nextLong());
        cluster.offloadsReads = random.nextInt(4) != 0;
        cluster.refuseAtRandom(2 + random.nextInt(20));
        run(cluster, BUDGET_BYTES, random.nextInt(10), mpi -> {
            Comm world = mpi.world();
            int rank = world.rank();
            SharedBuf one = mpi.allocate(Type.LONG, count);
            SharedBuf all = mpi.allocate(Type.LONG, (long) ranks * count);
            SharedBuf swapped = mpi.allocate(Type.LONG, all.count());
            Buf.of(LongStream.range(0, count).map(i -> (long) rank * count + i).toArray())
                    .copyTo(one);

            world.allGather(one, all);
            expect(all, i -> i);
            world.allToAll(all, swapped);
            expect(swapped, i -> (long) rank * count + i % count);
            world.allReduce(swapped, Op.SUM);
            expect(swapped, i -> ranks * (ranks - 1L) / 2 * count + ranks * (i % count));
            world.gather(one, swapped, root);
            world.bcast(swapped, root);
            expect(swapped, i -> i);
            world.reduce(all, Op.SUM, root);
            world.scatter(all, one, root);
            expect(one, i -> ranks * ((long) rank * count + i));
            List.of(one, all, swapped).forEach(SharedBuf::close);
        });
    }

    /** Addresses are odd and elements are swapped, so that a piece which cut one would show. */
    @Property(seed = "1", tries = 150, shrinking = net.jqwik.api.ShrinkingMode.OFF)
    void longMessagesAreRightUnderAnyBudget(@ForAll Random random) {
        int ranks = 2 + random.nextInt(5);
        long seed = random.nextLong();
        long budget = (64 << 10) + random.nextLong(1L << 16 + random.nextInt(7));
        Cluster cluster = new Cluster(ranks, rank -> rank, Costs.SHUFFLING, seed);
        cluster.refuseAtRandom(random.nextBoolean() ? 1000 : 2 + random.nextInt(8));
        run(cluster, budget, random.nextInt(20), mpi -> {
            Comm world = mpi.world();
            Random common = new Random(seed);
            List<Request> requests = new ArrayList<>();
            List<Runnable> checks = new ArrayList<>();
            for (int tag = 0; tag < 12; tag++) {
                int source = common.nextInt(ranks);
                int dest = (source + 1 + common.nextInt(ranks - 1)) % ranks;
                long[] data = new Random(tag)
                        .longs(1 + common.nextInt(1 << 10 + common.nextInt(8)))
                        .toArray();
                int[] kinds = {common.nextInt(4), common.nextInt(4)};
                if (world.rank() == source) {
                    Buf out = longsOfKind(kinds[0], data.length);
                    Buf.of(data).copyTo(out);
                    requests.add(world.isend(out, dest, tag));
                } else if (world.rank() == dest) {
                    Buf in = longsOfKind(kinds[1], data.length);
                    requests.add(world.irecv(in, source, tag));
                    checks.add(() -> {
                        long[] got = new long[data.length];
                        in.copyTo(Buf.of(got));
                        assertThat(Arrays.mismatch(got, data)).isEqualTo(-1);
                    });
                }
            }
            Request.waitAll(requests);
            checks.forEach(Runnable::run);
            assertThat(mpi.statistics().get(Counter.PEAK_PINNED_BYTES)).isLessThanOrEqualTo(budget);
        });
    }

    private static Buf longsOfKind(int kind, int count) {
        return switch (kind) {
            case 0 -> Buf.of(new long[count]);
            case 1 -> Buf.of(ByteBuffer.allocate(8 * count).asLongBuffer());
            default ->
                Buf.of(Arena.ofAuto().allocate(8L * count + 3, 8).asSlice(kind == 2 ? 0 : 3, 8L * count), Type.LONG);
        };
    }

    private static void expect(SharedBuf buffer, LongUnaryOperator valueAt) {
        assertThat(Arrays.mismatch(
                        buffer.segment().toArray(JAVA_LONG),
                        LongStream.range(0, buffer.count()).map(valueAt).toArray()))
                .isEqualTo(-1);
    }

    private static LongSummaryStatistics summary(List<Statistics> ranks, Counter counter) {
        return ranks.stream().mapToLong(rank -> rank.get(counter)).summaryStatistics();
    }
}
