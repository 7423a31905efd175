package jmpi.internal.engine.p2p;

import static org.openjdk.jcstress.annotations.Expect.ACCEPTABLE;
import static org.openjdk.jcstress.annotations.Expect.FORBIDDEN;

import jmpi.ffi.RawMemory;
import jmpi.stress.BlockRing;
import org.openjdk.jcstress.annotations.Actor;
import org.openjdk.jcstress.annotations.JCStressTest;
import org.openjdk.jcstress.annotations.Outcome;
import org.openjdk.jcstress.annotations.State;
import org.openjdk.jcstress.infra.results.I_Result;

@JCStressTest
@Outcome(id = "0", expect = ACCEPTABLE, desc = "All is copied when the receiver returns")
@Outcome(expect = FORBIDDEN, desc = "Pages were missing")
@State
public class CooperativeCopyStress implements CooperativeCopy.Chunks {
    private static final int STEP_BYTES = 4096;
    /** Three chunks, the last of them short. */
    private static final long BYTES = CooperativeCopy.MIN_BYTES + 3 * STEP_BYTES;

    private static final BlockRing BLOCKS = new BlockRing(RawMemory.PADDING_BYTES + 2 * BYTES);

    private final BlockRing.Block block = BLOCKS.next();
    private final long claims = block.address();
    private final long from = claims + RawMemory.PADDING_BYTES;
    private final long to = from + BYTES;

    public CooperativeCopyStress() {
        RawMemory.zero(claims, RawMemory.PADDING_BYTES);
        for (long at = BYTES - Long.BYTES; at > 0; at -= STEP_BYTES) {
            RawMemory.putLong(from + at, block.serial() + at);
        }
    }

    @Override
    public void copy(long start, long bytes) {
        RawMemory.copy(from + start, to + start, bytes);
    }

    @Actor
    public void receiver(I_Result result) {
        CooperativeCopy.copyAsReceiver(claims, this, BYTES);
        int missing = 0;
        for (long at = BYTES - Long.BYTES; at > 0; at -= STEP_BYTES) {
            missing += RawMemory.getLong(to + at) == block.serial() + at ? 0 : 1;
        }
        result.r1 = missing;
    }

    @Actor
    public void sender() {
        CooperativeCopy.copyAsSender(claims, this, BYTES);
    }
}
