package jmpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import jmpi.faults.MixedTraffic;
import jmpi.faults.RecoveringStencil;
import jmpi.simulation.Cluster;
import jmpi.simulation.Costs;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Ranks die at random steps of the real core, on pretend hosts. A hang ends a run, since no rank can then be woken. */
@Timeout(600)
class RecoverySimulationTest {
    private static final long BUDGET_BYTES = 1 << 20;
    private static final int RUNS = Integer.getInteger("runs", 1000);
    private static final int FIRST_SEED = Integer.getInteger("seed", 0);

    @Test
    void survivorsOfMixedTrafficHaveRightDataAndAgree() throws IOException {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
            long trafficSeed = seed;
            Random random = new Random(seed * 7919L);
            int ranks = 5 + random.nextInt(5);
            List<Integer> victims = MixedTraffic.victims(random, ranks, 1 + random.nextInt(3));
            Cluster cluster = cluster(ranks, random);
            victims.forEach(victim -> cluster.kill(victim, random.nextInt(8 << random.nextInt(9))));

            List<List<String>> logs = run(
                    seed,
                    cluster,
                    mpi -> afterWindowsAreGone(mpi, MixedTraffic.run(mpi, trafficSeed, victims.size(), 14)));

            assertThat(logs).as("seed %d", seed).hasSize(ranks - victims.size()).containsOnly(logs.getFirst());
            assertThat(logs.getFirst())
                    .last()
                    .isEqualTo("survivors "
                            + IntStream.range(0, ranks)
                                    .filter(rank -> !victims.contains(rank))
                                    .boxed()
                                    .toList());
        }
    }

    /** The devices refuse an access outside a registration, and so show a pin that ended early. */
    @Test
    void arraysArePinnedExactlyWhileDeathsAndRevocationsLeaveThemInUse() throws IOException {
        long zeroCopyBytes = 0;
        for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS / 20; seed++) {
            Random random = new Random(seed * 7919L);
            Cluster cluster = new Cluster(5, rank -> rank, Costs.SHUFFLING, random.nextLong());
            cluster.pinsArrays = true;
            cluster.keepsGoing = true;
            cluster.allowTimeouts(100);
            int revoker = random.nextInt(10);
            if (revoker >= 5) {
                cluster.kill(revoker - 5, random.nextInt(400));
            }

            zeroCopyBytes += run(seed, cluster, mpi -> exchangeArrays(mpi, revoker)).stream()
                    .mapToLong(Long::longValue)
                    .sum();
        }
        assertThat(zeroCopyBytes).isPositive();
    }

    @Test
    void theRecoveryLoopGivesTheExactResultWheneverRanksDie() throws IOException {
        long[] expected = RecoveringStencil.expected();
        Map<String, Integer> deathsByPhase = new TreeMap<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
            Random random = new Random(seed * 7919L);
            int ranks = 5 + random.nextInt(4);
            Cluster cluster = cluster(ranks, random);
            cluster.keepsGoing = true;
            // After a death in the last agreement, some ranks must find out that the others have left.
            cluster.allowTimeouts(100);
            // The first victim is doomed in some step, every other time the last, and the next ones in a restore.
            Map<Integer, String> fatalPhases = new HashMap<>();
            for (int victim : MixedTraffic.victims(random, ranks, 1 + random.nextInt(3))) {
                int step = seed % 2 == 0 ? RecoveringStencil.STEPS : 1 + random.nextInt(RecoveringStencil.STEPS);
                fatalPhases.put(victim, fatalPhases.isEmpty() ? "step " + step : RecoveringStencil.RESTORE);
            }
            String[] phases = new String[ranks];
            List<Boolean> areExact = run(seed, cluster, mpi -> {
                int rank = mpi.world().rank();
                long[] cells = RecoveringStencil.run(mpi.world(), phase -> {
                    phases[rank] = phase;
                    if (fatalPhases.remove(rank, phase)) {
                        cluster.killAfter(rank, random.nextInt(16 << random.nextInt(7)));
                    }
                });
                return afterWindowsAreGone(mpi, Arrays.equals(cells, expected));
            });
            assertThat(areExact)
                    .as("seed %d", seed)
                    .hasSizeGreaterThanOrEqualTo(ranks - cluster.dead.cardinality())
                    .containsOnly(true);
            cluster.dead.stream().forEach(rank -> deathsByPhase.merge(String.valueOf(phases[rank]), 1, Integer::sum));
        }
        System.out.println("deaths in the recovery loop: " + deathsByPhase);
        assertThat(deathsByPhase)
                .containsKeys(
                        RecoveringStencil.RESTORE,
                        RecoveringStencil.RESTORE + " done",
                        RecoveringStencil.LAST_STEP,
                        RecoveringStencil.LAST_STEP + " done");
    }

    @Test
    void nonblockingAgreementsAndShrinksAreUniform() throws IOException {
        for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS / 10; seed++) {
            Random random = new Random(seed * 7919L);
            Cluster cluster = cluster(6, random);
            cluster.allowTimeouts(100);
            MixedTraffic.victims(random, 6, 2).forEach(victim -> cluster.kill(victim, random.nextInt(150)));
            List<String> results = run(seed, cluster, mpi -> {
                Comm world = mpi.world();
                ValueRequest<Integer> bits = world.iagree(~(1 << world.rank()));
                ValueRequest<Comm> survivors = world.ishrink();
                ValueRequest<Boolean> all = world.iagree(true);
                Request.waitAll(all, survivors, bits);
                assertThat(bits.value()).isIn(0, -1 << 6);
                assertThat(survivors.value().size() == 6 || !all.value()).isTrue();
                return bits.value() + " " + all.value() + " "
                        + survivors.value().size();
            });
            assertThat(results)
                    .as("seed %d", seed)
                    .hasSizeGreaterThanOrEqualTo(4)
                    .containsOnly(results.getFirst());
        }
    }

    @Test
    void failedCommunicatorsGiveTheirSegmentsBack() throws IOException {
        Cluster cluster = new Cluster(5, _ -> 0, Costs.SHUFFLING, 1);
        List<Long> direct = run(0, cluster, mpi -> {
            Comm world = mpi.world();
            // The revocation races with the duplication, which so fails on all ranks, on some or on none.
            for (int round = 0; round < 300; round++) {
                try (Comm parent = world.dup()) {
                    world.barrier();

                    try {
                        ValueRequest<? extends Comm> request = parent.idup();
                        if (world.rank() == round % 5) {
                            parent.revoke();
                        }
                        request.value().close();
                    } catch (MpiException e) {
                        assertThat(e.reason()).isEqualTo(MpiException.Reason.REVOKED);
                    }
                }
            }
            world.barrier();
            mpi.allocate(Type.BYTE, 28 << 20).close();
            try (Comm last = world.dup()) {
                long before = mpi.statistics().get(Counter.DIRECT_COLLECTIVES);
                last.barrier();
                return mpi.statistics().get(Counter.DIRECT_COLLECTIVES) - before;
            }
        });
        assertThat(direct).containsExactly(1L, 1L, 1L, 1L, 1L);
    }

    /** Those that have their answer close at once, so the others cannot ask them. */
    @Test
    void anAgreementIsUniformThoughCoordinatorsDieAndOthersLeave() throws IOException {
        Set<Boolean> answers = new HashSet<>();
        for (int seed = FIRST_SEED; seed < FIRST_SEED + RUNS / 4; seed++) {
            Random random = new Random(seed * 7919L);
            int ranks = 5 + random.nextInt(3);
            Cluster cluster = cluster(ranks, random);
            cluster.allowTimeouts(100);
            IntStream.range(0, 1 + random.nextInt(3))
                    .forEach(victim -> cluster.kill(victim, random.nextInt(victim == 0 ? 600 : 100)));

            List<Boolean> flags = run(seed, cluster, mpi -> mpi.world().agree(true));

            assertThat(flags)
                    .as("seed %d", seed)
                    .hasSizeGreaterThanOrEqualTo(ranks - cluster.dead.cardinality())
                    .containsOnly(flags.getFirst());
            answers.add(flags.getFirst());
        }
        assertThat(answers).as("with deaths before and after the decision").hasSize(2);
    }

    /** Passes fresh arrays round a ring until that fails, and returns the bytes that were not copied. */
    private static long exchangeArrays(Mpi mpi, int revoker) {
        List<WeakReference<long[]>> used = new ArrayList<>();
        exchangeUntilFailure(mpi.world(), revoker, used);
        afterWindowsAreGone(mpi, null);
        System.gc();
        assertThat(used).as("arrays that are still pinned").noneMatch(array -> array.get() != null);
        return mpi.statistics().get(Counter.ZERO_COPY_BYTES);
    }

    private static void exchangeUntilFailure(Comm world, int revoker, List<WeakReference<long[]>> used) {
        int rank = world.rank();
        try {
            for (int round = 0; round < 6; round++) {
                long[] out = new Random(10 * round + rank).longs(40_000).toArray();
                long[] in = new long[out.length];
                used.addAll(List.of(new WeakReference<>(out), new WeakReference<>(in)));
                Request unmatched = world.irecv(Buf.of(new long[out.length]), (rank + 4) % 5, 1);
                Request sending = world.isend(Buf.of(out), (rank + 1) % 5, 0);
                Request receiving = world.irecv(Buf.of(in), (rank + 4) % 5, 0);
                unmatched.cancel();
                if (rank == revoker && round == 3) {
                    receiving.test();
                    world.revoke();
                }
                Request.waitAll(sending, receiving, unmatched);
                assertThat(Arrays.mismatch(
                                in,
                                new Random(10 * round + (rank + 4) % 5)
                                        .longs(in.length)
                                        .toArray()))
                        .isEqualTo(-1);
            }
        } catch (MpiException e) {
            assertThat(e.reason()).isIn(MpiException.Reason.REVOKED, MpiException.Reason.PROCESS_FAILED);
            world.revoke();
        }
    }

    /** A closed window stays registered until its own agreement has ended, which a later one can overtake. */
    private static <T> T afterWindowsAreGone(Mpi mpi, T result) {
        for (int round = 0; round < 3; round++) {
            mpi.world().agree(true);
        }
        return result;
    }

    private static Cluster cluster(int ranks, Random random) {
        int ranksPerHost = 1 + random.nextInt(ranks);
        Cluster cluster = new Cluster(ranks, rank -> rank / ranksPerHost, Costs.SHUFFLING, random.nextLong());
        cluster.offloadsReads = random.nextInt(4) != 0;
        cluster.refuseAtRandom(4 + random.nextInt(40));
        return cluster;
    }

    /** {@link Simulations#run} also checks that no survivor has kept a registration. */
    private static <T> List<T> run(int seed, Cluster cluster, Function<Mpi, T> program) throws IOException {
        List<T> results = new ArrayList<>();
        try {
            Simulations.run(cluster, BUDGET_BYTES, 16, mpi -> results.add(program.apply(mpi)));
        } catch (CompletionException e) {
            throw new AssertionError("seed " + seed + ", with ranks " + cluster.dead + " dead", e.getCause());
        } finally {
            cluster.discardHeaps();
        }
        return results;
    }
}
