package jmpi.internal.coll;

import java.lang.foreign.MemorySegment;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.FlatMemory;
import jmpi.internal.memory.Memory;
import jmpi.internal.memory.SharedHeap;
import jmpi.internal.p2p.Context;
import jmpi.internal.p2p.Engine;
import jmpi.internal.reduce.Predefined;
import jmpi.internal.reduce.Reducer;
import org.jspecify.annotations.Nullable;

/** Compares all ranks' arguments before a collective runs, so that each throws instead of some waiting for ever. */
final class Agreement {
    private static final Algorithm.Scheduled EXCHANGE = new BruckAllgather();

    /** @param blocks a hash of the blocks' lengths, where every rank must give the same ones */
    private record Claim(Collective collective, int root, Element element, long bytes, int operation, long blocks) {
        static final int WORDS = 6;

        /** A claim's blocks are a hash of their lengths, or one of these. */
        private static final long AMONG_NEIGHBORS = -1;

        private static final long BETWEEN_GROUPS = -2;
        private static final long BYSTANDER = -3;

        /** Each edge's lengths are compared by its own message. */
        static Claim of(Call call) {
            if (call.neighbors != null) {
                return new Claim(call.collective, Call.NO_ROOT, Element.BYTE, 0, 0, AMONG_NEIGHBORS);
            }
            Side shared = call.collective == Collective.ALLGATHER ? call.recv : call.send;
            long blocks = 0;
            if (call.collective == Collective.ALLGATHER || call.collective == Collective.REDUCE_SCATTER) {
                for (int block = 0; block < call.size; block++) {
                    blocks = blocks * 0x9E37_79B9_7F4A_7C15L + shared.bytes(block);
                }
            }
            return new Claim(call.collective, call.root, call.element, call.bytes, call.operationNumber(), blocks);
        }

        /** The root is a world rank; a bystander gives its own, which no rank may name. */
        static Claim betweenGroups(Call call, Context own, Context remote) {
            int root = call.root >= 0
                    ? remote.peer(call.root)
                    : call.root == Call.NO_ROOT ? Call.NO_ROOT : own.peer(own.rank());
            boolean hasOneLength =
                    call.collective == Collective.BCAST || call.collective.compareTo(Collective.REDUCE) >= 0;
            return new Claim(
                    call.collective,
                    root,
                    hasOneLength ? call.element : Element.BYTE,
                    hasOneLength ? call.bytes : 0,
                    call.operationNumber(),
                    call.root == Call.BYSTANDER ? BYSTANDER : BETWEEN_GROUPS);
        }

        static Claim read(LongBuffer words) {
            return new Claim(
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

        boolean isBystander() {
            return blocks == BYSTANDER;
        }

        boolean isReduction() {
            return collective.compareTo(Collective.REDUCE) >= 0;
        }

        MpiException.@Nullable Reason conflictWith(Claim other) {
            if (collective != other.collective || (blocks == AMONG_NEIGHBORS) != (other.blocks == AMONG_NEIGHBORS)) {
                return MpiException.Reason.STATE;
            } else if (isBystander()) {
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
            String op = operation == Call.USER_OPERATION ? "a user's operation" : Predefined.values()[operation].name();
            if (blocks == AMONG_NEIGHBORS || isBystander()) {
                return collective.label() + (isBystander() ? " with root NULL_RANK" : " among neighbours");
            }
            return collective.label()
                    + (collective == Collective.BARRIER
                            ? ""
                            : " of " + element + (bytes == 0 ? "" : "[" + element.countIn(bytes) + "]"))
                    + (isReduction() ? " by " + op : "")
                    + (root == Call.NO_ROOT
                            ? ""
                            : " with root " + (blocks == BETWEEN_GROUPS ? "world rank " : "") + root);
        }
    }

    private final Call exchange;
    final Schedule schedule;

    /** The claims of this rank's group, then those of the other group if there is one. */
    private long[] words = new long[0];

    private int ownSize;

    Agreement(Engine engine, Reducer reducer, SharedHeap heap) {
        exchange = new Call(reducer);
        schedule = new Schedule(engine, exchange, heap);
    }

    /** Plans the exchange. It shares the call's tag, since its messages come first between each pair of ranks. */
    Schedule plan(Team team, Call call) {
        Team own = team.ownGroup == null ? team : team.ownGroup;
        ownSize = own.context.size();
        int remoteSize = team.ownGroup == null ? 0 : team.context.size();
        words = new long[(ownSize + remoteSize) * Claim.WORDS];
        long bytes = (long) Claim.WORDS * Long.BYTES;
        Claim claim = team.ownGroup == null ? Claim.of(call) : Claim.betweenGroups(call, own.context, team.context);
        Memory mine = FlatMemory.of(MemorySegment.ofArray(claim.words()));
        Memory all = FlatMemory.of(MemorySegment.ofArray(words));
        exchange.begin(Collective.ALLGATHER, own, Call.NO_ROOT);
        exchange.send.setEqual(mine, 0, bytes, 1);
        exchange.recv.setEqual(all, 0, bytes, ownSize);
        for (int member = 0; member < remoteSize; member++) {
            schedule.of(exchange, team).send(member, mine, 0, bytes);
            schedule.receive(member, all, (ownSize + member) * bytes, bytes);
        }
        EXCHANGE.plan(exchange, schedule.of(exchange, own));
        return schedule;
    }

    /** Throws, on all ranks alike, unless the exchanged claims agree. */
    void verify() {
        LongBuffer all = LongBuffer.wrap(words);
        List<Claim> claims = Stream.generate(() -> Claim.read(all))
                .limit(words.length / Claim.WORDS)
                .toList();
        int modelRank = IntStream.range(0, claims.size())
                .filter(rank -> !claims.get(rank).isBystander())
                .findFirst()
                .orElse(0);
        Claim model = claims.get(modelRank);
        for (int rank = 0; rank < claims.size(); rank++) {
            Claim claim = claims.get(rank);
            MpiException.Reason conflict = claim.conflictWith(model);
            if (conflict != null) {
                throw new MpiException(
                        conflict,
                        "the ranks' calls do not match: " + nameOf(modelRank) + " called " + model.describe()
                                + " but " + nameOf(rank) + " called "
                                + (claim.describe().equals(model.describe())
                                        ? "it with other blocks"
                                        : claim.describe()));
            }
            // Bytes agree with any type, so they cannot show that two types differ.
            if (model.element == Element.BYTE && claim.element != Element.BYTE) {
                model = claim;
                modelRank = rank;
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
