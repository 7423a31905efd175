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
        RawMemory.putLong(SegmentLayout.data(segment, round) + FAR_WORD, round);
        SegmentLayout.announce(segment, round, round, 1, round);
    }

    @Actor
    public void reader(ZZ_Result result) {
        boolean announced = SegmentLayout.isAnnounced(segment, round);
        result.r2 = announced
                && SegmentLayout.location(segment, round) == round
                && SegmentLayout.signature(segment, round) == round
                && RawMemory.getLong(SegmentLayout.data(segment, round) + FAR_WORD) == round;
        result.r1 = announced;
    }
}
