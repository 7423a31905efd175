package jmpi.internal.comm;

import java.util.Comparator;
import java.util.stream.IntStream;
import jmpi.internal.base.process.ProcessGroup;

/** Every rank's color and key, which its constructor collects. */
final class Split {
    private static final int COLOR = 0;

    private static final int KEY = 1;

    private static final int ID = 2;

    private static final int WORDS = 3;

    /** The context id of the new communicators. All colors can use the same one, since they have no rank in common. */
    final long id;

    private final CommImpl comm;

    private final int color;

    private final long[] words;

    Split(CommImpl comm, int color, int key) {
        this.comm = comm;
        this.color = color;
        this.words =
                comm.collectives.allGather(color, key, comm.runtime.engine.ids().propose());
        this.id = words[ID];
    }

    /** Returns the ranks in a range that have this rank's color, in the order of their keys. */
    ProcessGroup among(int from, int to) {
        return comm.group()
                .include(IntStream.range(from, to)
                        .filter(rank -> words[WORDS * rank + COLOR] == color)
                        .boxed()
                        .sorted(Comparator.comparingLong(rank -> words[WORDS * rank + KEY]))
                        .mapToInt(Integer::intValue)
                        .toArray());
    }
}
