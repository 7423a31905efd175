package jmpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.function.Function;
import java.util.stream.IntStream;
import jmpi.faults.MixedTraffic;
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

            List<List<String>> logs = run(seed, cluster, mpi -> MixedTraffic.run(mpi, trafficSeed, victims.size(), 14));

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

            List<Boolean> flags =
                    run(seed, cluster, mpi -> mpi.world().agree(mpi.world().rank() != 0));

            assertThat(flags)
                    .as("seed %d", seed)
                    .hasSizeGreaterThanOrEqualTo(ranks - cluster.dead.cardinality())
                    .containsOnly(flags.getFirst());
            answers.add(flags.getFirst());
        }
        assertThat(answers).as("with and without rank 0's word").hasSize(2);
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
