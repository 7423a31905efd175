package jmpi.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import jmpi.ffi.ucx.RmaCalls;
import jmpi.ffi.ucx.UcpWorker;
import org.junit.jupiter.api.Test;

class RmaQueueTest {
    /** A worker whose requests end when the test says so. */
    private static final class Worker implements RmaCalls {
        final Set<Long> keys = new HashSet<>();
        final Set<Long> running = new HashSet<>();
        final List<Long> flushes = new ArrayList<>();
        int unpacked;
        long last;

        @Override
        public long unpackKey(long endpoint, long packedAddress) {
            unpacked++;
            keys.add(++last);
            return last;
        }

        @Override
        public void destroyKey(long key) {
            assertThat(keys.remove(key)).isTrue();
        }

        @Override
        public long put(long endpoint, long registration, long address, long bytes, long key, long remoteAddress) {
            assertThat(keys).contains(key);
            return UcpWorker.OK;
        }

        @Override
        public long get(long endpoint, long registration, long address, long bytes, long key, long remoteAddress) {
            running.add(key);
            return key;
        }

        @Override
        public long flush(long endpoint) {
            flushes.add(endpoint);
            running.add(++last);
            return last;
        }
    }

    private final Worker worker = new Worker();
    private final RmaQueue queue = new RmaQueue(worker, (_, request) -> !worker.running.contains(request));
    private final MemorySegment packedKey = Arena.ofAuto().allocate(ValueLayout.JAVA_LONG);
    private int landed;

    @Test
    void putsToOnePeerShareAKeyAndAFlush() {
        UcxPeer first = peer(1);
        UcxPeer second = peer(2);
        for (int i = 0; i < 100; i++) {
            start(true, first, 7);
            start(true, second, 7);
        }
        queue.poll(true);
        assertThat(worker.unpacked).isEqualTo(2);
        assertThat(worker.flushes).containsExactlyInAnyOrder(1L, 2L);
        assertThat(landed).isZero();

        worker.running.clear();
        start(true, first, 7);
        queue.poll(true);
        assertThat(landed).as("a put after the flush needs another").isEqualTo(200);
        worker.running.clear();
        queue.poll(true);
        assertThat(landed).isEqualTo(201);
        assertThat(worker.unpacked).isEqualTo(2);
    }

    @Test
    void keysAreBoundedAndOutliveTheirAccesses() {
        UcxPeer peer = peer(1);
        for (int key = 0; key < 5000; key++) {
            start(false, peer, key);
        }
        queue.poll(true);
        assertThat(worker.keys).hasSize(5000);
        worker.running.clear();
        queue.poll(true);
        assertThat(landed).isEqualTo(5000);
        assertThat(worker.keys).hasSizeLessThanOrEqualTo(256);
        assertThat(worker.flushes).isEmpty();
        queue.close();
        assertThat(worker.keys).isEmpty();
    }

    private void start(boolean writes, UcxPeer peer, long key) {
        packedKey.set(ValueLayout.JAVA_LONG, 0, key);
        queue.start(
                writes, peer, packedKey.address(), Long.BYTES, 0, 0, 0, 1, hasLanded -> landed += hasLanded ? 1 : 0);
    }

    private static UcxPeer peer(int rank) {
        UcxPeer peer = new UcxPeer(rank, 0);
        peer.endpoint = rank;
        return peer;
    }
}
