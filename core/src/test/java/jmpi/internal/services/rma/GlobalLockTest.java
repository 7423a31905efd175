package jmpi.internal.services.rma;

import static jmpi.internal.services.rma.GlobalLock.QUEUED;
import static jmpi.internal.services.rma.GlobalLock.REFUSAL_NS;
import static jmpi.internal.services.rma.GlobalLock.REFUSED;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class GlobalLockTest {
    private final MemorySegment words = Arena.ofAuto().allocate(GlobalLock.BYTES, Long.BYTES);
    private final GlobalLock lock = new GlobalLock(words.address());

    @Test
    void newcomersPassTheQueueForEverLongerTimesOnly() {
        int oldest = lock.request(true, 0);
        assertThat(lock.request(false, 0)).isEqualTo(QUEUED);
        int holder = lock.request(true, 0);
        assertThat(holder).isNotNegative();
        assertThat(lock.release(oldest)).isFalse();
        for (long refusedNs = REFUSAL_NS; refusedNs < 100 * REFUSAL_NS; refusedNs *= 2) {
            assertThat(lock.request(true, refusedNs - 1)).isEqualTo(REFUSED);
            int next = lock.request(true, refusedNs);
            assertThat(next).isNotNegative();
            assertThat(lock.release(holder)).isFalse();
            holder = next;
        }
        assertThat(lock.isGranted(false)).isFalse();
        assertThat(lock.release(holder)).isTrue();
        assertThat(lock.isGranted(false)).isTrue();
    }

    @Test
    void theTwoKindsNeverHoldItTogether() {
        Random random = new Random(1);
        List<Integer> holders = new ArrayList<>();
        boolean areExclusive = false;
        int queued = 0;
        for (int step = 0; step < 20_000; step++) {
            if (!holders.isEmpty() && random.nextBoolean()) {
                boolean isHandedOver = lock.release(holders.remove(random.nextInt(holders.size())));
                assertThat(isHandedOver).isEqualTo(holders.isEmpty() && queued > 0);
                areExclusive ^= isHandedOver;
                for (; isHandedOver && queued > 0; queued--) {
                    holders.add(0);
                }
                continue;
            }
            boolean exclusive = random.nextBoolean();
            int answer = lock.request(exclusive, random.nextLong(4 * REFUSAL_NS));
            assertThat(answer == QUEUED).isEqualTo(!holders.isEmpty() && exclusive != areExclusive);
            if (answer == QUEUED) {
                queued++;
                assertThat(lock.isGranted(exclusive)).isFalse();
            } else if (answer == REFUSED) {
                assertThat(queued).isPositive();
            } else {
                holders.add(answer);
                areExclusive = exclusive;
            }
        }
    }
}
