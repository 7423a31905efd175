package jmpi.internal.engine.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

class KeyedQueuesTest {
    private record Entry(long context, long pattern, KeyedQueues.Link<Integer> link) {}

    @Property(seed = "1", tries = 50)
    void queuesKeepTheirOrderThroughGrowthAndRemovalAnywhere(
            @ForAll Random random, @ForAll @IntRange(min = 1, max = 300) int patterns) {
        KeyedQueues<Integer> queues = new KeyedQueues<>();
        List<Entry> model = new ArrayList<>();
        for (int step = 0; step < 1000 || !model.isEmpty(); step++) {
            Entry touched;
            if (step < 1000 && (model.isEmpty() || random.nextInt(4) > 0)) {
                touched = new Entry(random.nextInt(3), random.nextInt(patterns), new KeyedQueues.Link<>(step));
                queues.add(touched.link, touched.context, touched.pattern);
                model.add(touched);
            } else {
                touched = model.remove(random.nextInt(model.size()));
                queues.remove(touched.link);
            }
            Integer oldest = model.stream()
                    .filter(entry -> entry.context == touched.context && entry.pattern == touched.pattern)
                    .map(entry -> entry.link.entry)
                    .findFirst()
                    .orElse(null);
            assertThat(queues.oldest(touched.context, touched.pattern)).isEqualTo(oldest);
            assertThat(queues.isEmpty()).isEqualTo(model.isEmpty());
        }
    }
}
