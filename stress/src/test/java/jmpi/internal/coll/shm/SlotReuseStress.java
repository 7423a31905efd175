package jmpi.internal.coll.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import jmpi.ffi.RawMemory;
import jmpi.stress.BlockRing;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.Z_Result;

@JCStressTest
@Outcome(id = "true", expect = ACCEPTABLE, desc = "The reader had its own round's data")
@Outcome(expect = FORBIDDEN, desc = "The slot was reused before its reader had finished")
@State
public class SlotReuseStress {
    private static final BlockRing BOARDS = new BlockRing(2L * SegmentLayout.BYTES);

    private final BlockRing.Block block = BOARDS.next();
    private final long owners = block.address();
    private final long readers = owners + SegmentLayout.BYTES;
    private final long round = block.serial();

    public SlotReuseStress() {
        post(round);
    }

    @Actor
    public void owner() {
        if (RawMemory.getLongAcquire(readers + SegmentLayout.FINISHED) >= round) {
            post(round + SegmentLayout.SLOTS);
        }
    }

    @Actor
    public void reader(Z_Result result) {
        result.r1 = RawMemory.getLongAcquire(owners + SegmentLayout.slot(round)) == round
                && RawMemory.getLong(owners + SegmentLayout.slot(round) + SegmentLayout.DATA) == round;
        RawMemory.putLongRelease(readers + SegmentLayout.FINISHED, round);
    }

    private void post(long number) {
        long slot = owners + SegmentLayout.slot(number);
        RawMemory.putLong(slot + SegmentLayout.DATA, number);
        SegmentLayout.announce(slot, number, number);
    }
}
