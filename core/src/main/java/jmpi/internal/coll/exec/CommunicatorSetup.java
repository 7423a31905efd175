package jmpi.internal.coll.exec;

import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.coll.Algorithm;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.hierarchy.Stages;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.coll.shm.SegmentPool;
import org.jspecify.annotations.Nullable;

/**
 * What the ranks of a new communicator must learn: its id, which rank 0 proposes, and the segments of the ranks on
 * their own host. Cost: a log h for the id, among h hosts, and one allgather inside each.
 */
public final class CommunicatorSetup implements Algorithm {
    /** Stands for the id when the ranks have agreed on it already, so that nothing crosses the network. */
    public static final long NO_ID = -1;

    private static final int ID = 0;
    private static final int SEGMENT = 1;
    private static final int TOKEN = 2;
    private static final int WORDS = 3;
    private static final int ENTRY_BYTES = WORDS * Long.BYTES;

    private final Team team;
    private final @Nullable SegmentPool segments;
    private final boolean spreadsId;
    private final long ownSegment;

    /** An entry for each rank on this host. */
    private final long[] words;

    private final Memory memory;

    /**
     * @param team the new communicator's, or that of one with the same ranks
     * @param segments null if it is to have none
     */
    public CommunicatorSetup(Team team, @Nullable SegmentPool segments, long proposedId) {
        Team local = team.onHost();
        int own = local == null ? 0 : local.context.rank();
        this.team = team;
        this.segments = segments;
        this.spreadsId = proposedId != NO_ID;
        this.words = new long[WORDS * (local == null ? 1 : local.context.size())];
        this.memory = ContiguousMemory.of(words);
        words[WORDS * own + ID] = proposedId;
        SegmentPool.Reservation reservation =
                segments == null || local == null ? SegmentPool.Reservation.NONE : segments.reserve(local.context);
        this.ownSegment = reservation.location();
        words[WORDS * own + TOKEN] = reservation.token();
        words[WORDS * own + SEGMENT] = ownSegment;
    }

    /** Makes this the call that the executors run or start next. */
    public void describe(CollectiveEngine collectives) {
        CollectiveCall call = collectives
                .begin(Collective.ALLGATHER, team, CollectiveCall.NO_ROOT)
                .varying(Element.LONG, ENTRY_BYTES);
        call.algorithm = this;
    }

    public long id() {
        return words[ID];
    }

    /** Gives the new communicator's team its segments, once the call is complete. */
    public void attach(Team made) {
        if (segments == null || !(made.onHost() instanceof Team local)) {
            return;
        }
        long[] locations = new long[words.length / WORDS];
        long[] tokens = new long[locations.length];
        for (int member = 0; member < locations.length; member++) {
            locations[member] = words[WORDS * member + SEGMENT];
            tokens[member] = words[WORDS * member + TOKEN];
        }
        local.segment = segments.attach(local.context, locations, tokens);
    }

    /** Releases the reserved segment after the setup has failed. */
    public void abandon() {
        if (segments != null && team.onHost() instanceof Team local) {
            segments.abandon(local.context, ownSegment);
        }
    }

    void run(Stages stages) {
        if (spreadsId && team.acrossHosts() instanceof Team leaders) {
            stages.bcast(leaders, 0, memory, 0, Long.BYTES);
        }
        if (team.onHost() instanceof Team local) {
            CollectiveCall gather = stages.begin(Collective.ALLGATHER, local, CollectiveCall.NO_ROOT, ENTRY_BYTES);
            gather.send.setEqual(memory, (long) gather.rank * ENTRY_BYTES, ENTRY_BYTES, 1);
            gather.recv.setEqual(memory, 0, ENTRY_BYTES, gather.size);
            gather.inPlace = true;
            stages.run(local);
        }
    }
}
