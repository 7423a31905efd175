package jmpi.shm;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The inbox, on one thread, against a queue. */
class InboxTest {
    private static final int CELLS = 1024;
    private static final int BULK_BYTES = Inbox.BULK_BYTES;
    private static final int INLINE_BYTES = 232;
    private static final int[] SOURCES = {0, 5, Inbox.NO_SOURCE - 1};

    private record Packet(int source, long control, long subject, ByteBuffer payload) {}

    private final MemorySegment memory = Arena.ofAuto().allocate(Inbox.bytesWithLanes(0) + 64, RawMemory.PADDING_BYTES);
    private final long inbox = memory.address();
    private final ArrayDeque<Packet> model = new ArrayDeque<>();
    private long abandoned = -1;
    private InboxReader reader = new InboxReader(inbox, cell -> cell == abandoned);

    @Property(seed = "1", tries = 20)
    void deliversWhatAQueueWould(@ForAll Random random) {
        memory.fill((byte) 0);
        reader = new InboxReader(inbox, cell -> cell == abandoned);
        exercise(random);
    }

    @ParameterizedTest
    @ValueSource(longs = {1L << 26, 1L << 31, 1L << 32})
    void countersMayWrap(long cellsAtWrap) {
        long bulkAtWrap = Math.max(cellsAtWrap, 1L << 31);
        long position = (cellsAtWrap - 100) << Integer.SIZE | (bulkAtWrap - 6400);
        // Getting here by sending would take minutes, so this sets up what the last lap would have left.
        for (long back = 1; back <= CELLS; back++) {
            long earlier = position - (back << Integer.SIZE);
            RawMemory.putLong(Inbox.cell(inbox, earlier), Inbox.header(earlier, 0, 0));
        }
        RawMemory.putLong(inbox + Inbox.TAIL, position);
        RawMemory.putLong(inbox + Inbox.HEAD, position);
        reader = new InboxReader(inbox, cell -> cell == abandoned);
        exercise(new Random(cellsAtWrap));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, INLINE_BYTES, 1024, Inbox.MAX_PAYLOAD_BYTES})
    void aFullInboxRefusesUntilAPacketIsRead(int bytes) {
        InboxWriter writer = new InboxWriter(inbox, 0);
        Random random = new Random(bytes);
        int capacity = bytes <= INLINE_BYTES ? CELLS : Math.min(CELLS, BULK_BYTES / bytes);
        for (int i = 0; i < capacity; i++) {
            assertThat(send(writer, 0, bytes, random)).isTrue();
        }
        assertThat(send(writer, 0, bytes, random)).isFalse();
        receive();
        assertThat(send(writer, 0, bytes, random)).isTrue();
        assertThat(send(writer, 0, bytes, random)).isFalse();
        drain();
    }

    @Test
    void aClosedPayloadDeliversNothingAndBlocksNobody() {
        InboxWriter writer = new InboxWriter(inbox, 0);
        Arena arena = Arena.ofConfined();
        Memory closed = ContiguousMemory.of(arena.allocate(1000));
        arena.close();
        assertThatThrownBy(() -> writer.trySend(1, 2, closed, 0, 1000)).isInstanceOf(IllegalStateException.class);
        assertThat(send(writer, 0, 1000, new Random(1))).isTrue();
        assertThat(poll()).isEmpty();
        drain();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 5000})
    void aCellWhoseWriterDiedIsSkipped(int claimedBytes) {
        InboxWriter writer = new InboxWriter(inbox, 0);
        Random random = new Random(1);
        RawMemory.putLong(inbox + Inbox.TAIL, Inbox.after(0, claimedBytes));
        for (int bytes : new int[] {8, 3000, 8, 20_000}) {
            assertThat(send(writer, 0, bytes, random)).isTrue();
        }
        reader.skipIfAbandoned();
        assertThat(poll()).isEmpty();
        assertThat(poll()).isEmpty();
        abandoned = 0;
        reader.skipIfAbandoned();
        assertThat(poll()).isEmpty();
        drain();
        exercise(random);
    }

    private void exercise(Random random) {
        List<InboxWriter> writers = IntStream.of(SOURCES)
                .mapToObj(source -> new InboxWriter(inbox, source))
                .toList();
        int[] longest = {INLINE_BYTES, 2 * INLINE_BYTES, Inbox.MAX_PAYLOAD_BYTES};
        for (int burst = 0; burst < 12; burst++) {
            for (int left = random.nextInt(1500); left > 0; left--) {
                int writer = random.nextInt(SOURCES.length);
                if (!send(writers.get(writer), SOURCES[writer], random.nextInt(longest[burst % 3] + 1), random)) {
                    long waiting = model.stream()
                            .mapToLong(packet -> packet.payload.capacity())
                            .sum();
                    assertThat(model.size() == CELLS || waiting > BULK_BYTES / 2)
                            .as("refuses only when nearly full")
                            .isTrue();
                    break;
                }
            }
            for (int left = random.nextInt(model.size() + 1); left > 0; left--) {
                receive();
            }
        }
        drain();
        assertThat(memory.asSlice(Inbox.bytesWithLanes(0)).toArray(JAVA_BYTE))
                .as("the bytes past the inbox")
                .containsOnly(0);
    }

    private boolean send(InboxWriter writer, int source, int bytes, Random random) {
        byte[] payload = new byte[bytes];
        random.nextBytes(payload);
        Packet packet = new Packet(source, random.nextLong(), random.nextLong(), ByteBuffer.wrap(payload));
        return writer.trySend(
                        packet.control, packet.subject, ContiguousMemory.of(MemorySegment.ofArray(payload)), 0, bytes)
                && model.add(packet);
    }

    private List<Packet> poll() {
        List<Packet> delivered = new ArrayList<>();
        reader.poll((source, control, subject, payload, bytes) -> delivered.add(new Packet(
                source,
                control,
                subject,
                ByteBuffer.wrap(RawMemory.ALL.asSlice(payload, bytes).toArray(JAVA_BYTE)))));
        return delivered;
    }

    private void receive() {
        assertThat(reader.isEmpty()).isFalse();
        assertThat(poll()).isEqualTo(List.of(model.remove()));
    }

    private void drain() {
        while (!model.isEmpty()) {
            receive();
        }
        assertThat(poll()).isEmpty();
        assertThat(reader.isEmpty()).isTrue();
    }
}
