package jmpi.internal.coll.shm;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import jmpi.ffi.RawMemory;
import jmpi.stress.BlockRing;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.ZZ_Result;

@JCStressTest
@Outcome(id = "false, false", expect = ACCEPTABLE, desc = "Not yet announced")
@Outcome(id = "true, true", expect = ACCEPTABLE, desc = "Announced and whole")
@Outcome(expect = FORBIDDEN, desc = "The round number came before its post")
@State
public class SegmentStress {
    private static final BlockRing BOARDS = new BlockRing(SegmentLayout.BYTES);
    /** On another line than the round number. */
    private static final int FAR_WORD = 256;

    private final BlockRing.Block block = BOARDS.next();
    private final long segment = block.address();
    private final long round = block.serial();

    @Actor
    public void owner() {
        long slot = segment + SegmentLayout.slot(round);
        RawMemory.putLong(slot + SegmentLayout.DATA + FAR_WORD, round);
        RawMemory.putLong(slot + SegmentLayout.LOCATION, round);
        SegmentLayout.announce(slot, round, round);
    }

    @Actor
    public void reader(ZZ_Result result) {
        long slot = segment + SegmentLayout.slot(round);
        boolean announced = RawMemory.getLongAcquire(slot) == round;
        result.r2 = announced
                && RawMemory.getLong(slot + SegmentLayout.LOCATION) == round
                && RawMemory.getLong(slot + SegmentLayout.SIGNATURE) == round
                && RawMemory.getLong(slot + SegmentLayout.DATA + FAR_WORD) == round;
        result.r1 = announced;
    }
}
