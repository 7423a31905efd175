package jmpi.internal.startup.diagnosis;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.internal.base.process.Ranges;
import jmpi.internal.engine.progress.BlockedWait;
import org.jspecify.annotations.Nullable;

/**
 * Says what each rank waits for, with ranks in the same state on one line.
 *
 * @param hostOf names a rank's host, or is null if hosts are not worth naming
 * @param describeWithoutReply describes a rank that gave no reply
 */
public record StallReport(
        int size,
        @Nullable IntFunction<String> hostOf,
        Map<Integer, Reply> replies,
        IntFunction<String> describeWithoutReply) {
    private static final int MAX_LISTED = 8;
    private static final String OF_OTHER_JOB = "of another job";

    /** Longer than a message takes to wake its receiver. */
    private static final long MIN_COMMON_WAIT_NS = 200_000_000;

    /** A rank's state at some moment between two readings of the reporter's {@link System#nanoTime}. */
    public record Reply(RankState state, long askedNs, long answeredNs) {}

    /** What ranks have in common when they differ at most in their peer. */
    private record GroupKey(String before, boolean hasPeer, String after) {}

    /** Every line starts with a line break. */
    public String text() {
        Map<GroupKey, BitSet> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < size; rank++) {
            groups.computeIfAbsent(groupKeyOf(rank), _ -> new BitSet()).set(rank);
        }
        StringBuilder text = new StringBuilder();
        groups.forEach((key, ranks) -> {
            text.append("\n  ")
                    .append(Ranges.format("rank", ranks))
                    .append(hostsOf(ranks))
                    .append(": ");
            text.append(key.before).append(key.hasPeer ? peersOf(ranks) : "").append(key.after);
            ranks.stream()
                    .boxed()
                    .flatMap(this::unmatchedMessagesOf)
                    .limit(MAX_LISTED)
                    .forEach(text::append);
        });
        cycles().stream()
                .filter(this::wereBlockedTogether)
                .limit(MAX_LISTED)
                .forEach(cycle -> text.append("\n  wait cycle: ranks ")
                        .append(listed(cycle, " -> "))
                        .append(" -> ")
                        .append(cycle.getFirst()));
        return text.toString();
    }

    private GroupKey groupKeyOf(int rank) {
        if (!(replies.get(rank) instanceof Reply answer)) {
            return new GroupKey(describeWithoutReply.apply(rank), false, "");
        }
        RankState reply = answer.state;
        String callSite = reply.site().isEmpty() ? "" : ", at " + reply.site();
        BlockedWait wait = reply.blockedWait();
        if (wait == null) {
            return new GroupKey(
                    reply.call().isEmpty() ? "not in an MPI call" : "busy in " + reply.call(), false, callSite);
        }
        if (wait.action().isEmpty()) {
            return new GroupKey("in " + reply.call() + " on " + wait.communicator(), false, callSite);
        }
        return new GroupKey(
                "in " + reply.call() + (wait.action().equals("to") ? ", sending to " : ", for a message from "),
                true,
                " with " + wait.tag() + " on " + wait.communicator() + callSite);
    }

    private String hostsOf(BitSet ranks) {
        return hostOf != null
                ? " on " + listed(ranks.stream().mapToObj(hostOf).distinct().toList(), ", ")
                : "";
    }

    private String peersOf(BitSet ranks) {
        List<String> peers = ranks.stream()
                .mapToObj(rank -> peerOf(rank) == BlockedWait.OTHER_JOB
                        ? OF_OTHER_JOB
                        : peerOf(rank) < 0 ? "any" : Integer.toString(peerOf(rank)))
                .toList();
        if (Set.copyOf(peers).size() > 1) {
            return "ranks " + listed(peers, ", ") + " respectively";
        }
        return switch (peers.getFirst()) {
            case "any" -> "any rank";
            case OF_OTHER_JOB -> "a rank " + OF_OTHER_JOB;
            default -> "rank " + peers.getFirst();
        };
    }

    private Stream<String> unmatchedMessagesOf(int rank) {
        return blockageOf(rank) instanceof BlockedWait wait
                ? wait.nearMisses().stream()
                        .map(message -> "\n    rank " + rank + " has an unmatched message " + message)
                : Stream.empty();
    }

    /** Returns a negative number unless the rank waits for one rank in particular. */
    private int peerOf(int rank) {
        return blockageOf(rank) instanceof BlockedWait wait ? wait.peer() : -1;
    }

    private @Nullable BlockedWait blockageOf(int rank) {
        return replies.get(rank) instanceof Reply reply ? reply.state.blockedWait() : null;
    }

    private List<List<Integer>> cycles() {
        List<List<Integer>> cycles = new ArrayList<>();
        BitSet seen = new BitSet();
        for (int start = 0; start < size; start++) {
            List<Integer> path = new ArrayList<>();
            int rank = start;
            for (; rank >= 0 && !seen.get(rank); rank = peerOf(rank)) {
                seen.set(rank);
                path.add(rank);
            }
            if (path.contains(rank)) {
                cycles.add(path.subList(path.indexOf(rank), path.size()));
            }
        }
        return cycles;
    }

    /**
     * Tells whether the waits of a cycle's ranks overlapped in time. Ranks reply at different moments, so the replies
     * of a healthy job can form a cycle too.
     */
    private boolean wereBlockedTogether(List<Integer> cycle) {
        long lastStartNs = Long.MIN_VALUE;
        long firstEndNs = Long.MAX_VALUE;
        for (int rank : cycle) {
            Reply reply = requireNonNull(replies.get(rank));
            lastStartNs = Math.max(
                    lastStartNs,
                    reply.answeredNs - requireNonNull(blockageOf(rank)).blockedNs());
            firstEndNs = Math.min(firstEndNs, reply.askedNs);
        }
        return firstEndNs - lastStartNs >= MIN_COMMON_WAIT_NS;
    }

    private static String listed(List<?> items, String separator) {
        return items.stream().limit(MAX_LISTED).map(String::valueOf).collect(Collectors.joining(separator))
                + (items.size() > MAX_LISTED ? separator + "... (" + items.size() + " in all)" : "");
    }
}
