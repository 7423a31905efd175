package jmpi.faults;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Throws once in each run of a simulated job, at every allocation and callback that the job reaches and at a sample of
 * its method entries. {@code -Dfaults.seed=N} chooses other passes and entries, and {@code -Dfaults.calls=N} more
 * entries.
 */
@Timeout(400)
class FaultInjectionTest {
    private static final int SAMPLED_CALLS = Integer.getInteger("faults.calls", 150);

    /** It runs once a call's messages have moved, but outside the call's guard. So each of its passes is tried. */
    private static final String AFTER_LAST_MESSAGE = "EncodedObjects.decode";

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    @SuppressWarnings("unchecked")
    void everyRankEndsWithRightDataOrAnError(int victim) throws ReflectiveOperationException {
        IntFunction<String> job = (IntFunction<String>) new InstrumentingLoader()
                .loadClass("jmpi.FaultyJob")
                .getConstructor()
                .newInstance();
        // The first run initialises classes, which later ones do not.
        for (int run = 0; run < 2; run++) {
            Faults.choose(-1, 0);
            assertThat(job.apply(victim)).isEqualTo("untouched");
        }
        int[] passes = Faults.PASSES.clone();
        Random random = new Random(Long.getLong("faults.seed", 1) + victim);
        List<Integer> reached = new ArrayList<>(IntStream.range(0, passes.length)
                .filter(site -> passes[site] > 0)
                .boxed()
                .toList());
        Collections.shuffle(reached, random);
        Map<String, Integer> outcomes = new TreeMap<>();
        List<String> faults = new ArrayList<>();
        int calls = 0;
        for (int site : reached) {
            Faults.Site place = Faults.SITES.get(site);
            boolean isExhaustive = place.name().endsWith(AFTER_LAST_MESSAGE);
            if (place.kind() == Faults.Kind.CALL && !isExhaustive && calls++ >= SAMPLED_CALLS) {
                continue;
            }
            int tries = isExhaustive ? passes[site] : place.kind() == Faults.Kind.CALLBACK ? 3 : 1;
            for (int i = 0; i < tries; i++) {
                int pass = isExhaustive ? i : random.nextInt(passes[site]);
                Faults.choose(site, pass);
                String outcome = job.apply(victim);
                outcomes.merge(outcome, 1, Integer::sum);
                if (outcome.startsWith("wrong")) {
                    faults.add(place + ", pass " + pass + ": " + outcome);
                }
            }
        }
        System.out.println("rank " + victim + ": " + outcomes);
        assertThat(faults).isEmpty();
        assertThat(outcomes).containsKeys("retried", "errors", "aborted");
    }
}
