package jmpi.internal.coll;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.spi.HostMemory;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a new communicator must learn: its id, which rank 0 proposes, and the boards of the ranks on their
 * own host. Cost: a log h for the id, among h hosts, and one allgather inside each.
 */
public final class CommunicatorSetup {
    /** Stands for the id when the ranks have agreed on it already, so that nothing crosses the network. */
    public static final long NO_ID = -1;

    private static final int ID = 0;
    private static final int BOARD = 1;
    private static final int WORDS = 2;
    private static final int ENTRY_BYTES = WORDS * Long.BYTES;

    private final Team team;
    private final @Nullable Boards boards;
    private final boolean spreadsId;

    /** An entry for each rank on this host. */
    private final long[] words;

    private final Memory memory;

    /**
     * @param team the new communicator's, or that of one with the same ranks
     * @param boards null if it is to have none
     */
    public CommunicatorSetup(Team team, @Nullable Boards boards, long proposedId) {
        Team local = team.onHost();
        int own = local == null ? 0 : local.context.rank();
        this.team = team;
        this.boards = boards;
        this.spreadsId = proposedId != NO_ID;
        this.words = new long[WORDS * (local == null ? 1 : local.context.size())];
        this.memory = FlatMemory.ofArray(words, MemorySegment.ofArray(words));
        words[WORDS * own + ID] = proposedId;
        words[WORDS * own + BOARD] = boards == null ? HostMemory.NOT_SHARED : boards.reserve(team);
    }

    /** Makes this the call that the runners run or start next. */
    public void describe(Runners runners) {
        Call call = runners.begin(Collective.ALLGATHER, team, Call.NO_ROOT).varying(Element.LONG, ENTRY_BYTES);
        call.setup = this;
    }

    public long id() {
        return words[ID];
    }

    /** Gives the new communicator's team its boards, once the call is complete. */
    public void attach(Team made) {
        if (boards == null) {
            return;
        }
        long[] locations = new long[words.length / WORDS];
        Arrays.setAll(locations, member -> words[WORDS * member + BOARD]);
        boards.attach(made, locations);
    }

    void run(Stages stages) {
        if (spreadsId && team.acrossHosts() instanceof Team leaders) {
            stages.bcast(leaders, 0, memory, 0, Long.BYTES);
        }
        if (team.onHost() instanceof Team local) {
            Call gather = stages.begin(Collective.ALLGATHER, local, Call.NO_ROOT, ENTRY_BYTES);
            gather.send.setEqual(memory, (long) gather.rank * ENTRY_BYTES, ENTRY_BYTES, 1);
            gather.recv.setEqual(memory, 0, ENTRY_BYTES, gather.size);
            gather.inPlace = true;
            stages.run(local);
        }
    }
}
