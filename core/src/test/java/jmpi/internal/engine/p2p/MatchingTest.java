package jmpi.internal.engine.p2p;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import jmpi.internal.base.process.Ranks;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;

/** Both matching queues against a list that is searched from its oldest entry. */
class MatchingTest {
    private static final int STEPS = 1000;

    @Property(seed = "1", tries = 100)
    void aMessageTakesTheOldestMatchingReceive(@ForAll Random random, @ForAll @IntRange(min = 1, max = 12) int spread) {
        PostedQueue posted = new PostedQueue();
        List<Transfer> model = new ArrayList<>();
        ArrayDeque<Transfer> spares = new ArrayDeque<>();
        for (int step = 0; step < STEPS; step++) {
            long context = random.nextInt(2);
            int action = random.nextInt(10);
            if (action < 5) {
                Transfer receive = spares.isEmpty() ? new Transfer() : spares.pop();
                receive.context = context;
                receive.envelope = pattern(random, spread);
                posted.add(receive);
                model.add(receive);
            } else if (action == 5 && !model.isEmpty()) {
                Transfer cancelled = model.remove(random.nextInt(model.size()));
                assertThat(cancelled.posted).isTrue();
                posted.remove(cancelled);
                assertThat(cancelled.posted).isFalse();
                spares.push(cancelled);
            } else {
                long envelope = envelope(random, spread);
                Transfer expected = model.stream()
                        .filter(receive -> receive.context == context && fits(receive.envelope, envelope))
                        .findFirst()
                        .orElse(null);
                assertThat(posted.take(context, envelope)).isSameAs(expected);
                if (model.remove(expected)) {
                    spares.push(expected);
                }
            }
        }
    }

    @Property(seed = "2", tries = 100)
    void aReceiveFindsTheOldestMatchingMessage(
            @ForAll Random random,
            @ForAll @IntRange(min = 1, max = 12) int spread,
            @ForAll @IntRange(max = STEPS) int stepsWithoutWildcards) {
        UnexpectedQueue unexpected = new UnexpectedQueue();
        List<UnexpectedMessage> model = new ArrayList<>();
        ArrayDeque<UnexpectedMessage> spares = new ArrayDeque<>();
        for (int step = 0; step < STEPS; step++) {
            long context = random.nextInt(2);
            if (random.nextBoolean()) {
                UnexpectedMessage message = spares.isEmpty() ? new UnexpectedMessage(0) : spares.pop();
                message.context = context;
                message.envelope = envelope(random, spread);
                unexpected.add(message);
                model.add(message);
                continue;
            }
            long pattern = step < stepsWithoutWildcards ? envelope(random, spread) : pattern(random, spread);
            UnexpectedMessage expected = model.stream()
                    .filter(message -> message.context == context && fits(pattern, message.envelope))
                    .findFirst()
                    .orElse(null);
            assertThat(unexpected.find(context, pattern)).isSameAs(expected);
            boolean onlyProbes = random.nextInt(4) == 0;
            if (expected != null && !onlyProbes) {
                unexpected.remove(expected);
                model.remove(expected);
                spares.push(expected);
            }
        }
        assertThat(unexpected.stream()).containsExactlyElementsOf(model);
    }

    private static long envelope(Random random, int spread) {
        return Envelopes.of(
                nearAnEnd(random, spread, Packets.MAX_RANKS - 1), nearAnEnd(random, spread, Integer.MAX_VALUE));
    }

    private static int nearAnEnd(Random random, int spread, int largest) {
        int distance = random.nextInt(spread);
        return distance % 2 == 0 ? distance / 2 : largest - distance / 2;
    }

    private static long pattern(Random random, int spread) {
        long envelope = envelope(random, spread);
        return Envelopes.of(
                random.nextInt(4) == 0 ? Ranks.ANY : Envelopes.source(envelope),
                random.nextInt(4) == 0 ? Ranks.ANY : Envelopes.tag(envelope));
    }

    private static boolean fits(long pattern, long envelope) {
        int source = Envelopes.source(pattern);
        int tag = Envelopes.tag(pattern);
        return (source == Ranks.ANY || source == Envelopes.source(envelope))
                && (tag == Ranks.ANY || tag == Envelopes.tag(envelope));
    }
}
