package jmpi.tests.suite;

import java.util.SplittableRandom;
import jmpi.Comm;

/** Tries every smaller rank count inside one job, which costs far less than a job for each. */
final class GroupSizeCases extends Cases {
    @Case
    void everyCollectiveAtEverySmallerRankCount() {
        for (int first = 1; first <= size / 2; first++) {
            long seed = common.nextLong();
            try (Comm group = comm.split(rank < first ? 0 : 1, -rank)) {
                everyCollective(group, new SplittableRandom(seed));
            }
        }
    }

    private void everyCollective(Comm group, SplittableRandom random) {
        for (Trial.Form form : Trial.Form.ALL) {
            for (int count : new int[] {1, 37, 9001}) {
                Trial.run(
                        this,
                        group,
                        new Trial.Spec(
                                form,
                                Reduction.ORDERED.getFirst(),
                                count,
                                random.nextInt(group.size()),
                                random.nextBoolean(),
                                Kind.ALL,
                                random.nextLong()));
                group.barrier();
            }
        }
    }
}
