package jmpi.tests.suite;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static jmpi.tests.suite.Checks.check;
import static jmpi.tests.suite.Checks.refused;
import static jmpi.tests.suite.Checks.same;

import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jmpi.Attribute;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.ErrorHandler;
import jmpi.Group;
import jmpi.InterComm;
import jmpi.MpiException.Reason;
import jmpi.Op;
import jmpi.Request;
import jmpi.Similarity;
import jmpi.Type;
import jmpi.ValueRequest;
import jmpi.Window;

/** Communicators from groups, and what is kept on them. */
final class GroupCases extends Cases {
    @Case
    void createGivesDisjointGroupsTheirOwnCommunicators() {
        Group mine = comm.group()
                .include(IntStream.range(0, size)
                        .map(i -> size - 1 - i)
                        .filter(i -> i % 2 == rank % 2)
                        .toArray());
        try (Comm made = comm.create(mine).orElseThrow()) {
            same(made.group(), mine);
            same(made.rank(), mine.rank());
            same(made.allReduce(rank, Op.MIN), rank % 2);
            same(made.compare(comm), size == 1 ? Similarity.CONGRUENT : Similarity.UNEQUAL);
            if (size > 1) {
                refused(Reason.RANK, "which is not in the communicator", () -> made.create(comm.group()));
            }
        }
        check(comm.create(Group.EMPTY).isEmpty(), "nobody is in the empty group");
        try (Comm reversed = comm.split(0, -rank)) {
            same(reversed.compare(comm), size == 1 ? Similarity.CONGRUENT : Similarity.SIMILAR);
        }
        same(comm.compare(comm), Similarity.IDENTICAL);
        same(comm.compare(mpi.world()), Similarity.CONGRUENT);
    }

    @Case(minRanks = 2)
    void createGroupNeedsOnlyTheMembersAndMatchesNoMessage() {
        Request any = comm.irecv(ints(0), Comm.ANY_SOURCE, Comm.ANY_TAG);
        for (int left = 0; left < size; left++) {
            if (rank != left) {
                try (Comm others =
                        comm.createGroup(comm.group().exclude(left), 7).orElseThrow()) {
                    same(others.allReduce(rank, Op.SUM), size * (size - 1L) / 2 - left);
                }
            }
        }
        check(any.cancel(), "nothing was received");
    }

    @Case
    void splitSharedGroupsTheRanksThatSeeEachOthersStores() {
        try (Comm host = comm.splitShared(-rank);
                Window window = host.allocateSharedWindow(Type.LONG, host.rank() + 1)) {
            same(
                    host.allReduce(mpi.hostName().hashCode(), Op.MIN),
                    mpi.hostName().hashCode());
            window.segment().setAtIndex(JAVA_LONG, host.rank(), 10 + host.rank());
            window.fence();
            for (int i = 0; i < host.size(); i++) {
                MemorySegment part = window.segmentOf(i).orElseThrow();
                same(part.address() - window.segmentOf(0).orElseThrow().address(), Long.BYTES * i * (i + 1L) / 2);
                same(part.getAtIndex(JAVA_LONG, i), 10 + i);
                same(window.fetchAndOpLong(0, i, i, Op.NO_OP), 10 + i);
            }
            window.fence();
            if (host.size() < size) {
                refused(Reason.STATE, "shares no memory", () -> comm.allocateSharedWindow(Type.LONG, 1));
            }
        }
    }

    @Case
    void duplicatesCanBeMadeWithoutWaiting() {
        ValueRequest<? extends Comm> first = comm.idup();
        ValueRequest<? extends Comm> second = comm.idup();
        try (Comm b = second.value();
                Comm a = first.value()) {
            check(a == first.value(), "the value stays");
            Request stray = a.isend(ints(1), next, 0);
            b.send(ints(2), next, 0);
            same(receiveInt(b, previous, 0), 2);
            same(receiveInt(a, previous, 0), 1);
            stray.waitFor();
            same(a.allReduce(1, Op.SUM) + b.allReduce(1, Op.SUM), 2L * size);
        }
    }

    @Case(maxRanks = 1)
    void makingAndFreeingNeverRunsOut() {
        for (int i = 0; i < 200_000; i++) {
            try (Comm copy = comm.dup()) {
                same(copy.allReduce(i, Op.SUM), i);
            }
        }
    }

    @Case
    void attributesAreCopiedAndDeletedAsTheirKeysSay() {
        List<String> deleted = new ArrayList<>();
        Attribute<String> copied =
                Attribute.create((_, value) -> Optional.of(value + "'"), (_, value) -> deleted.add(value));
        Attribute<Integer> kept = Attribute.create();
        comm.setAttribute(copied, "a");
        comm.setAttribute(copied, "b");
        comm.setAttribute(kept, 1);
        comm.setName("mine");
        comm.setInfo(Map.of("key", "value"));
        try (Comm copy = comm.dup()) {
            same(copy.attribute(copied), Optional.of("b'"));
            same(copy.attribute(kept), Optional.empty());
            same(copy.info(), Map.of());
            check(copy.name().startsWith("communicator "), "the name is not copied");
        }
        comm.deleteAttribute(copied);
        same(deleted, List.of("a", "b'", "b"));
        same(
                List.of(comm.name(), comm.info(), comm.attribute(kept)),
                List.of("mine", Map.of("key", "value"), Optional.of(1)));
        same(mpi.world().name(), "world");
    }

    @Case
    void theErrorHandlerHearsOfEachFailureOnceAndIsInherited() {
        List<Reason> heard = new ArrayList<>();
        comm.setErrorHandler((_, failure) -> heard.add(failure.reason()));
        try (Comm child = comm.split(0, 0);
                Window window = child.allocateWindow(Type.INT, 1)) {
            refused(Reason.RANK, "root", () -> child.bcast(1, size));
            Request truncated = child.irecv(ints(0), previous, 0);
            child.send(ints(1, 2), next, 0);
            refused(Reason.TRUNCATED, "", truncated::waitFor);
            refused(Reason.TRUNCATED, "", truncated::waitFor);
            refused(Reason.EPOCH, "", () -> window.put(ints(1), 0, 0));
        }
        same(heard, List.of(Reason.RANK, Reason.TRUNCATED, Reason.EPOCH));
        same(mpi.world().errorHandler(), ErrorHandler.THROW);
    }

    @Case(minRanks = 2)
    void communicatorsAreMadeFromGroupsAlone() {
        Group[] halves = Stream.of(0, 1)
                .map(parity -> comm.group().includeRanges(new int[] {parity, size - 1, 2}))
                .toArray(Group[]::new);
        Group own = halves[rank % 2];
        Group other = halves[1 - rank % 2];
        for (int turn = 0; turn < 2; turn++) {
            try (Comm half = mpi.createFromGroup(own, "half");
                    InterComm both = mpi.createInterFromGroups(own, own.size() - 1, other, other.size() - 1, "both")) {
                same(
                        half.allGather(rank),
                        IntStream.range(0, size)
                                .filter(each -> each % 2 == rank % 2)
                                .toArray());
                int[] theirs = new int[1];
                both.allReduce(ints(1), Buf.of(theirs), Op.SUM);
                same(theirs[0], other.size());
            }
        }
        refused(Reason.RANK, "not in the group", () -> mpi.createFromGroup(other, "half"));
    }

    @Case
    void aHardwareSplitStaysWithinAHost() {
        for (Optional<Comm> part : List.of(comm.splitByNumaNode(-rank), comm.splitBySocket(-rank))) {
            // An unbound rank on a larger machine is in no part.
            check(part.isPresent() || Files.exists(Path.of("/sys/devices/system/node/node1")), "the rank has a part");
            part.ifPresent(ranks -> {
                int[] members = ranks.allGather(rank);
                check(
                        IntStream.range(1, members.length).allMatch(i -> members[i] < members[i - 1]),
                        "the keys order it");
                same(
                        ranks.objects(String.class).allGather(mpi.hostName()).stream()
                                .distinct()
                                .count(),
                        1);
                ranks.close();
            });
        }
    }
}
