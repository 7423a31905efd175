package jmpi.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.Arbiter;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.III_Result;
import org.openjdk.jcstress.infra.results.II_Result;
import org.openjdk.jcstress.infra.results.ZZ_Result;

public final class InboxStress {
    private InboxStress() {}

    @JCStressTest
    @Outcome(
            id = {"1, 2, 0", "2, 1, 0"},
            expect = ACCEPTABLE,
            desc = "Each packet once, intact")
    @Outcome(expect = FORBIDDEN, desc = "The writers shared a cell or room in the bulk ring")
    @State
    public static class TwoWriters {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable sendFirst = mailbox.sender(1, Mailbox.BULK_BYTES);
        private final Runnable sendSecond = mailbox.sender(2, Mailbox.BULK_BYTES);

        @Actor
        public void first() {
            sendFirst.run();
        }

        @Actor
        public void second() {
            sendSecond.run();
        }

        @Arbiter
        public void reader(III_Result result) {
            result.r1 = mailbox.receive();
            result.r2 = mailbox.receive();
            result.r3 = mailbox.receive();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "Read at once")
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "Read later")
    @Outcome(expect = FORBIDDEN, desc = "The stamp came before the payload, or the packet was lost or repeated")
    @State
    public static class InlinePayload {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable send = mailbox.sender(1, Mailbox.INLINE_BYTES);

        @Actor
        public void writer() {
            send.run();
        }

        @Actor
        public void reader(II_Result result) {
            result.r1 = mailbox.receive();
        }

        @Arbiter
        public void afterwards(II_Result result) {
            result.r2 = mailbox.receive();
        }
    }

    @JCStressTest
    @Outcome(id = "1, 0", expect = ACCEPTABLE, desc = "Read at once")
    @Outcome(id = "0, 1", expect = ACCEPTABLE, desc = "Read later")
    @Outcome(expect = FORBIDDEN, desc = "The stamp came before the payload, or the packet was lost or repeated")
    @State
    public static class BulkPayload {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable send = mailbox.sender(1, Mailbox.BULK_BYTES);

        @Actor
        public void writer() {
            send.run();
        }

        @Actor
        public void reader(II_Result result) {
            result.r1 = mailbox.receive();
        }

        @Arbiter
        public void afterwards(II_Result result) {
            result.r2 = mailbox.receive();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"false, false", "false, true"},
            expect = ACCEPTABLE,
            desc = "The reader saw the claim and stays awake")
    @Outcome(id = "true, false", expect = ACCEPTABLE, desc = "The writer cleared the word that the reader sleeps on")
    @Outcome(expect = FORBIDDEN, desc = "The reader sleeps on a packet")
    @State
    public static class ArmAgainstSend {
        private final Mailbox mailbox = new Mailbox();
        private final Runnable send = mailbox.sender(1, 0);

        @Actor
        public void writer() {
            send.run();
        }

        @Actor
        public void reader(ZZ_Result result) {
            mailbox.reader.arm();
            result.r1 = mailbox.reader.isEmpty();
        }

        @Arbiter
        public void afterwards(ZZ_Result result) {
            result.r2 = mailbox.isArmed();
        }
    }

    @JCStressTest
    @Outcome(
            id = {"1, 2, 0", "2, 1, 0"},
            expect = ACCEPTABLE,
            desc = "Each packet once, intact")
    @Outcome(expect = FORBIDDEN, desc = "A packet was lost or torn where the counts and the bulk ring wrap")
    @State
    public static class Wrapping {
        /** The last cell number, and too little of the last lap of the bulk ring for a packet. */
        private static final long LAST_POSITION = -256;

        private final Mailbox mailbox = new Mailbox();
        private final Runnable sendFirst = mailbox.sender(1, Mailbox.BULK_BYTES);
        private final Runnable sendSecond = mailbox.sender(2, Mailbox.BULK_BYTES);

        public Wrapping() {
            mailbox.moveTo(LAST_POSITION, 0);
        }

        @Actor
        public void first() {
            sendFirst.run();
        }

        @Actor
        public void second() {
            sendSecond.run();
        }

        @Arbiter
        public void reader(III_Result result) {
            result.r1 = mailbox.receive();
            result.r2 = mailbox.receive();
            result.r3 = mailbox.receive();
        }
    }

    @JCStressTest
    @Outcome(id = "9, 0", expect = ACCEPTABLE, desc = "The writer found no room")
    @Outcome(id = "9, 1", expect = ACCEPTABLE, desc = "The writer took the cell once it was read")
    @Outcome(expect = FORBIDDEN, desc = "The writer overwrote the oldest packet")
    @State
    public static class Full {
        private static final long TAIL = (long) Inbox.CELLS << Integer.SIZE;

        private final Mailbox mailbox = new Mailbox();
        private final Runnable send = mailbox.sender(1, Mailbox.INLINE_BYTES);

        public Full() {
            mailbox.moveTo(TAIL, Inbox.CELLS);
            mailbox.fillHead();
        }

        @Actor
        public void writer() {
            send.run();
        }

        @Actor
        public void reader(II_Result result) {
            result.r1 = mailbox.receive();
        }

        @Arbiter
        public void afterwards(II_Result result) {
            result.r2 = mailbox.sourceAt(TAIL);
        }
    }
}
