package jmpi.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes and their inbox, on one thread, against a queue for each writer. There is one writer more than lanes. */
class LaneTest {
    private static final int LANES = 2;
    private static final int WRITERS = LANES + 1;
    private static final int PACKETS_TO_OPEN = 17;

    private record Packet(long control, long subject, ByteBuffer payload) {}

    private final MemorySegment memory =
            Arena.ofAuto().allocate(Inbox.bytesWithLanes(LANES) + 64, RawMemory.PADDING_BYTES);
    private final long inbox = memory.address();
    private final InboxReader reader = new InboxReader(inbox, _ -> false);
    private final List<LaneWriter> writers = IntStream.range(0, WRITERS)
            .mapToObj(source -> new LaneWriter(new InboxWriter(inbox, source)))
            .toList();
    private final List<ArrayDeque<Packet>> model =
            Stream.generate(ArrayDeque<Packet>::new).limit(WRITERS).toList();
    private final Random random = new Random(1);
    private int deliveredByLane;

    LaneTest() {
        RawMemory.putIntVolatile(inbox + Inbox.LANES_LEFT, LANES);
    }

    @ParameterizedTest
    @ValueSource(ints = {40, Lane.MAX_PAYLOAD_BYTES, 2 * Lane.MAX_PAYLOAD_BYTES})
    void eachWritersPacketsArriveWholeAndInOrder(int mostBytes) {
        for (int burst = 0; burst < 200; burst++) {
            for (int left = random.nextInt(2000); left > 0; left--) {
                byte[] payload = new byte[random.nextInt(mostBytes + 1)];
                random.nextBytes(payload);
                send(random.nextInt(WRITERS), payload);
            }
            for (int left = random.nextInt(1500); left > 0; left--) {
                poll();
            }
        }
        drain();
        assertThat(deliveredByLane).isGreaterThan(1000);
        assertThat(memory.asSlice(Inbox.bytesWithLanes(LANES)).toArray(JAVA_BYTE))
                .as("the bytes past the last lane")
                .containsOnly(0);
    }

    @Test
    void orderOutlastsTheCountOfInboxPackets() {
        open();
        for (int i = 0; i < 70_000; i++) {
            send(0, new byte[Lane.MAX_PAYLOAD_BYTES + 1]);
            send(0, new byte[1]);
            drain();
        }
        assertThat(deliveredByLane).isEqualTo(70_000);
    }

    @Test
    void anOldPayloadIsNeverTakenForAHeader() {
        open();
        ByteBuffer payload = ByteBuffer.allocate(200).order(ByteOrder.nativeOrder());
        long positionInNextLap = Lane.RING_BYTES + RawMemory.CACHE_LINE_BYTES;
        payload.putLong(RawMemory.CACHE_LINE_BYTES - Lane.PAYLOAD, (positionInNextLap + 1) << Lane.POSITION_SHIFT);
        send(0, payload.array());
        for (int i = 0; i < Lane.RING_BYTES / RawMemory.CACHE_LINE_BYTES; i++) {
            send(0, new byte[0]);
            drain();
        }
    }

    @Test
    void aPacketInALaneCountsAsWaiting() {
        open();
        send(0, new byte[1]);
        assertThat(reader.hasNothingFrom(0)).isFalse();
        assertThat(reader.hasNothingFrom(1)).isTrue();
        drain();
        assertThat(reader.hasNothingFrom(0)).isTrue();
    }

    private void open() {
        for (int i = 0; i < PACKETS_TO_OPEN; i++) {
            send(0, new byte[0]);
        }
        drain();
    }

    private void send(int source, byte[] payload) {
        Packet packet = new Packet(random.nextLong(), random.nextLong(), ByteBuffer.wrap(payload));
        if (writers.get(source)
                .trySend(packet.control, packet.subject, ContiguousMemory.of(payload), 0, payload.length)) {
            model.get(source).add(packet);
        }
    }

    private boolean poll() {
        return reader.poll((source, control, subject, payload, bytes) -> {
            deliveredByLane += payload >= Inbox.lane(inbox, 0) ? 1 : 0;
            ByteBuffer content =
                    ByteBuffer.wrap(RawMemory.ALL.asSlice(payload, bytes).toArray(JAVA_BYTE));
            assertThat(new Packet(control, subject, content))
                    .isEqualTo(model.get(source).poll());
        });
    }

    private void drain() {
        while (poll()) {
            Thread.onSpinWait();
        }
        assertThat(model).allMatch(ArrayDeque::isEmpty);
    }
}
