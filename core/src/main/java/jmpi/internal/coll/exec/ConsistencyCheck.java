package jmpi.internal.coll.exec;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.base.reduce.Reducer;
import jmpi.internal.coll.BufferLayout;
import jmpi.internal.coll.Collective;
import jmpi.internal.coll.CollectiveCall;
import jmpi.internal.coll.algorithm.BruckAllgather;
import jmpi.internal.coll.algorithm.Neighbors;
import jmpi.internal.coll.hierarchy.Team;
import jmpi.internal.coll.schedule.Schedule;
import jmpi.internal.coll.schedule.ScheduledAlgorithm;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.progress.ProgressEngine;
import org.jspecify.annotations.Nullable;

/** Compares all ranks' arguments before a collective runs, so that each throws instead of some waiting for ever. */
final class ConsistencyCheck {
    private static final ScheduledAlgorithm EXCHANGE = new BruckAllgather();

    /** @param blocks a hash of the blocks' lengths, where every rank must give the same ones */
    private record CallSummary(
            Collective collective, int root, Element element, long bytes, int operation, long blocks) {
        static final int WORDS = 6;

        /** A summary's blocks are a hash of their lengths, or one of these. */
        private static final long AMONG_NEIGHBORS = -1;

        private static final long BETWEEN_GROUPS = -2;
        private static final long NULL_ROOT = -3;

        /** Summarises a call within one group. A neighbour call omits lengths, which its receives check anyway. */
        static CallSummary of(CollectiveCall call) {
            if (call.algorithm instanceof Neighbors) {
                return new CallSummary(call.collective, CollectiveCall.NO_ROOT, Element.BYTE, 0, 0, AMONG_NEIGHBORS);
            }
            BufferLayout shared = call.collective == Collective.ALLGATHER ? call.recv : call.send;
            long blocks = 0;
            if (call.collective == Collective.ALLGATHER || call.collective == Collective.REDUCE_SCATTER) {
                for (int block = 0; block < call.size; block++) {
                    blocks = blocks * 0x9E37_79B9_7F4A_7C15L + shared.bytes(block);
                }
            }
            return new CallSummary(
                    call.collective, call.root, call.element, call.bytes, call.operationNumber(), blocks);
        }

        /**
         * Summarises a call between two groups, with the root as a world rank so that both groups can compare it. A
         * rank that passes {@code NULL_RANK} records its own world rank, to detect others naming it as the root.
         */
        static CallSummary betweenGroups(CollectiveCall call, Context own, Context remote, ProcessTable processes) {
            int root = call.root >= 0
                    ? processes.idOf(remote.peer(call.root)).rank()
                    : call.root == CollectiveCall.NO_ROOT
                            ? CollectiveCall.NO_ROOT
                            : processes.idOf(own.peer(own.rank())).rank();
            boolean hasOneLength =
                    call.collective == Collective.BCAST || call.collective.compareTo(Collective.REDUCE) >= 0;
            return new CallSummary(
                    call.collective,
                    root,
                    hasOneLength ? call.element : Element.BYTE,
                    hasOneLength ? call.bytes : 0,
                    call.operationNumber(),
                    call.root == Ranks.NULL_RANK ? NULL_ROOT : BETWEEN_GROUPS);
        }

        static CallSummary read(LongBuffer words) {
            return new CallSummary(
                    Collective.values()[(int) words.get()],
                    (int) words.get(),
                    Element.ofOrdinal((int) words.get()),
                    words.get(),
                    (int) words.get(),
                    words.get());
        }

        long[] words() {
            return new long[] {collective.ordinal(), root, element.ordinal(), bytes, operation, blocks};
        }

        boolean isNullRoot() {
            return blocks == NULL_ROOT;
        }

        boolean isReduction() {
            return collective.compareTo(Collective.REDUCE) >= 0;
        }

        MpiException.@Nullable Reason conflictWith(CallSummary other) {
            if (collective != other.collective || (blocks == AMONG_NEIGHBORS) != (other.blocks == AMONG_NEIGHBORS)) {
                return MpiException.Reason.STATE;
            } else if (isNullRoot()) {
                return root == other.root ? MpiException.Reason.RANK : null;
            } else if (root != other.root) {
                return MpiException.Reason.RANK;
            } else if (isReduction() ? element != other.element : !element.accepts(other.element, 0)) {
                return MpiException.Reason.TYPE;
            } else if (bytes != other.bytes || blocks != other.blocks) {
                return MpiException.Reason.COUNT;
            }
            return operation == other.operation ? null : MpiException.Reason.OPERATION;
        }

        String describe() {
            String op = operation == CollectiveCall.USER_OPERATION
                    ? "a user's operation"
                    : Predefined.values()[operation].name();
            if (blocks == AMONG_NEIGHBORS || isNullRoot()) {
                return collective.label() + (isNullRoot() ? " with root NULL_RANK" : " among neighbours");
            }
            return collective.label()
                    + (collective == Collective.BARRIER
                            ? ""
                            : " of " + element + (bytes == 0 ? "" : "[" + element.countIn(bytes) + "]"))
                    + (isReduction() ? " by " + op : "")
                    + (root == CollectiveCall.NO_ROOT
                            ? ""
                            : " with root " + (blocks == BETWEEN_GROUPS ? "world rank " : "") + root);
        }
    }

    private final CollectiveCall exchange;
    final Schedule schedule;
    private final ProcessTable processes;

    /** The summaries of this rank's group, then those of the other group if there is one. */
    private long[] words = new long[0];

    private int ownSize;

    ConsistencyCheck(ProgressEngine progress, Reducer reducer, SharedHeap heap, ProcessTable processes) {
        this.processes = processes;
        exchange = new CollectiveCall(reducer);
        schedule = new Schedule(progress, exchange, heap);
    }

    /** Plans the exchange. It shares the call's tag, since its messages come first between each pair of ranks. */
    Schedule plan(Team team, CollectiveCall call) {
        Team own = team.ownGroup == null ? team : team.ownGroup;
        ownSize = own.context.size();
        int remoteSize = team.ownGroup == null ? 0 : team.context.size();
        words = new long[(ownSize + remoteSize) * CallSummary.WORDS];
        long bytes = (long) CallSummary.WORDS * Long.BYTES;
        CallSummary summary = team.ownGroup == null
                ? CallSummary.of(call)
                : CallSummary.betweenGroups(call, own.context, team.context, processes);
        Memory mine = ContiguousMemory.of(MemorySegment.ofArray(summary.words()));
        Memory all = ContiguousMemory.of(MemorySegment.ofArray(words));
        exchange.begin(Collective.ALLGATHER, own.context, own.hostCount, CollectiveCall.NO_ROOT);
        exchange.send.setEqual(mine, 0, bytes, 1);
        exchange.recv.setEqual(all, 0, bytes, ownSize);
        for (int member = 0; member < remoteSize; member++) {
            schedule.of(exchange, team.context).send(member, mine, 0, bytes);
            schedule.receive(member, all, (ownSize + member) * bytes, bytes);
        }
        EXCHANGE.plan(exchange, schedule.of(exchange, own.context));
        return schedule;
    }

    /** Throws, on all ranks alike, unless the exchanged summaries agree. */
    void verify() {
        LongBuffer all = LongBuffer.wrap(words);
        List<CallSummary> summaries = Stream.generate(() -> CallSummary.read(all))
                .limit(words.length / CallSummary.WORDS)
                .toList();
        int referenceRank = IntStream.range(0, summaries.size())
                .filter(rank -> !summaries.get(rank).isNullRoot())
                .findFirst()
                .orElse(0);
        CallSummary reference = summaries.get(referenceRank);
        for (int rank = 0; rank < summaries.size(); rank++) {
            CallSummary summary = summaries.get(rank);
            MpiException.Reason conflict = summary.conflictWith(reference);
            if (conflict != null) {
                throw new MpiException(
                        conflict,
                        "the ranks' calls do not match: " + nameOf(referenceRank) + " called " + reference.describe()
                                + " but " + nameOf(rank) + " called "
                                + (summary.describe().equals(reference.describe())
                                        ? "it with other blocks"
                                        : summary.describe()));
            }
            // BYTE matches every type, so compare the remaining ranks with the first one that has another type.
            if (reference.element == Element.BYTE && summary.element != Element.BYTE) {
                reference = summary;
                referenceRank = rank;
            }
        }
    }

    void trim(long mostBytes) {
        schedule.trim(mostBytes);
    }

    private String nameOf(int index) {
        return index < ownSize ? "rank " + index : "remote rank " + (index - ownSize);
    }
}
