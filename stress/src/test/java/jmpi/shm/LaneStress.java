package jmpi.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import java.util.Arrays;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.stress.BlockRing;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

/** A result's digits are the numbers of the packets as they arrived, with 9 for a damaged one. */
public final class LaneStress {
    private static final int SHORT_BYTES = 200;
    private static final int LONG_BYTES = Lane.MAX_PAYLOAD_BYTES + Long.BYTES;

    private LaneStress() {}

    @JCStressTest
    @Outcome(id = "123", expect = ACCEPTABLE, desc = "Each packet once, intact and in order")
    @Outcome(expect = FORBIDDEN, desc = "A header came before its payload, or one way overtook the other")
    @State
    public static class LaneAndInbox {
        private final OpenLane lane = new OpenLane();

        @Actor
        public void writer() {
            lane.send(1, SHORT_BYTES);
            lane.send(2, LONG_BYTES);
            lane.send(3, SHORT_BYTES);
        }

        @Actor
        public void reader() {
            lane.poll(3);
        }

        @Arbiter
        public void afterwards(I_Result result) {
            lane.poll(4);
            result.r1 = lane.arrived;
        }
    }

    @JCStressTest
    @Outcome(id = "1", expect = ACCEPTABLE, desc = "The packet once, and the old ones intact")
    @Outcome(expect = FORBIDDEN, desc = "The writer overwrote a record that was still being read")
    @State
    public static class FullLane {
        private static final int RECORDS = Lane.RING_BYTES / Lane.MAX_PAYLOAD_BYTES - 1;
        private static final int BYTES = Lane.MAX_PAYLOAD_BYTES - Lane.PAYLOAD;

        private final OpenLane lane = new OpenLane();

        public FullLane() {
            for (int i = 0; i < RECORDS; i++) {
                lane.send(0, BYTES);
            }
            // The reader's next record is the one after which it publishes its head.
            lane.poll(Lane.RING_BYTES / 4 / Lane.MAX_PAYLOAD_BYTES - 1);
        }

        @Actor
        public void writer() {
            lane.send(0, BYTES);
            lane.send(0, BYTES);
            lane.send(1, BYTES);
        }

        @Actor
        public void reader() {
            lane.poll(2);
        }

        @Arbiter
        public void afterwards(I_Result result) {
            lane.poll(2 * RECORDS);
            result.r1 = lane.arrived;
        }
    }

    /** Both ends of an empty lane. Every word of a packet tells its state and its number. */
    private static final class OpenLane {
        private static final BlockRing INBOXES = new BlockRing(Inbox.bytesWithLanes(1));
        private static final int PACKETS_TO_OPEN = 17;
        private static final long CELLS_IN_USE = 24L << Integer.SIZE;

        private final BlockRing.Block block = INBOXES.next();
        private final long[] words = new long[LONG_BYTES / Long.BYTES];
        private final LaneWriter writer;
        private final InboxReader reader;
        private int arrived;

        OpenLane() {
            RawMemory.zero(block.address(), Inbox.cell(0, CELLS_IN_USE));
            RawMemory.zero(Inbox.lane(block.address(), 0), Lane.BYTES);
            RawMemory.putIntVolatile(block.address() + Inbox.LANES_LEFT, 1);
            writer = new LaneWriter(new InboxWriter(block.address(), 1));
            reader = new InboxReader(block.address(), _ -> false);
            for (int i = 0; i < PACKETS_TO_OPEN; i++) {
                send(0, 0);
            }
            poll(PACKETS_TO_OPEN + 1);
        }

        void send(int number, int bytes) {
            long word = block.serial() << Byte.SIZE | number;
            Arrays.fill(words, 0, bytes / Long.BYTES, word);
            writer.trySend(word, bytes, ContiguousMemory.of(words), 0, bytes);
        }

        void poll(int times) {
            for (int i = 0; i < times; i++) {
                reader.poll((_, control, subject, payload, bytes) -> {
                    boolean isIntact = control >>> Byte.SIZE == block.serial() && subject == bytes;
                    for (int at = bytes - Long.BYTES; at >= 0; at -= Long.BYTES) {
                        isIntact &= RawMemory.getLong(payload + at) == control;
                    }
                    arrived = arrived * 10 + (isIntact ? (byte) control : 9);
                });
            }
        }
    }
}
