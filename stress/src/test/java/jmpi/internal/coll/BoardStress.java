package jmpi.internal.coll;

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
public class BoardStress {
    private static final BlockRing BOARDS = new BlockRing(BoardLayout.BYTES);
    /** On another line than the round number. */
    private static final int FAR_WORD = 256;

    private final BlockRing.Block block = BOARDS.next();
    private final long board = block.address();
    private final long round = block.serial();

    @Actor
    public void owner() {
        RawMemory.putLong(BoardLayout.data(board, round) + FAR_WORD, round);
        BoardLayout.announce(board, round, round, 1, round);
    }

    @Actor
    public void reader(ZZ_Result result) {
        boolean announced = BoardLayout.isAnnounced(board, round);
        result.r2 = announced
                && BoardLayout.location(board, round) == round
                && BoardLayout.signature(board, round) == round
                && RawMemory.getLong(BoardLayout.data(board, round) + FAR_WORD) == round;
        result.r1 = announced;
    }
}
