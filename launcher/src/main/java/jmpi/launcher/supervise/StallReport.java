package jmpi.launcher.supervise;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jmpi.internal.diagnosis.RankState;
import jmpi.internal.p2p.Blockage;
import jmpi.launcher.placement.RankMap;
import jmpi.launcher.util.Ranges;
import org.jspecify.annotations.Nullable;

/**
 * Says what each rank waits for, with like ranks on one line.
 *
 * @param silent describes a rank that gave no answer
 */
record StallReport(RankMap mapping, Map<Integer, RankState> answers, IntFunction<String> silent) {
    private static final int MAX_LISTED = 8;

    /** What ranks have in common when they differ at most in their peer. */
    private record Likeness(String before, boolean hasPeer, String after) {}

    /** Every line starts with a line break. */
    String text() {
        Map<Likeness, BitSet> groups = new LinkedHashMap<>();
        for (int rank = 0; rank < mapping.size(); rank++) {
            groups.computeIfAbsent(likenessOf(rank), _ -> new BitSet()).set(rank);
        }
        StringBuilder text = new StringBuilder();
        groups.forEach((likeness, ranks) -> {
            text.append("\n  ")
                    .append(Ranges.named("rank", ranks))
                    .append(hostsOf(ranks))
                    .append(": ");
            text.append(likeness.before)
                    .append(likeness.hasPeer ? peersOf(ranks) : "")
                    .append(likeness.after);
            ranks.stream().boxed().flatMap(this::nearMissesOf).limit(MAX_LISTED).forEach(text::append);
        });
        cycles().stream()
                .limit(MAX_LISTED)
                .forEach(cycle -> text.append("\n  wait cycle: ranks ")
                        .append(listed(cycle, " -> "))
                        .append(" -> ")
                        .append(cycle.getFirst()));
        return text.toString();
    }

    private Likeness likenessOf(int rank) {
        RankState answer = answers.get(rank);
        if (answer == null) {
            return new Likeness(silent.apply(rank), false, "");
        }
        String site = answer.site().isEmpty() ? "" : ", at " + answer.site();
        Blockage wait = answer.blockage();
        if (wait == null) {
            return new Likeness(
                    answer.call().isEmpty() ? "not in an MPI call" : "busy in " + answer.call(), false, site);
        }
        if (wait.action().isEmpty()) {
            return new Likeness("in " + answer.call() + " on " + wait.communicator(), false, site);
        }
        return new Likeness(
                "in " + answer.call() + (wait.action().equals("to") ? ", sending to " : ", for a message from "),
                true,
                " with " + wait.tag() + " on " + wait.communicator() + site);
    }

    private String hostsOf(BitSet ranks) {
        return mapping.usesAgents()
                ? " on "
                        + listed(
                                ranks.stream()
                                        .mapToObj(mapping::hostName)
                                        .distinct()
                                        .toList(),
                                ", ")
                : "";
    }

    private String peersOf(BitSet ranks) {
        List<String> peers = ranks.stream()
                .mapToObj(rank -> peerOf(rank) < 0 ? "any" : Integer.toString(peerOf(rank)))
                .toList();
        if (Set.copyOf(peers).size() > 1) {
            return "ranks " + listed(peers, ", ") + " respectively";
        }
        return peers.getFirst().equals("any") ? "any rank" : "rank " + peers.getFirst();
    }

    private Stream<String> nearMissesOf(int rank) {
        return blockageOf(rank) instanceof Blockage wait
                ? wait.nearMisses().stream().map(miss -> "\n    rank " + rank + " has an unmatched message " + miss)
                : Stream.empty();
    }

    /** Returns a negative number unless the rank waits for one rank in particular. */
    private int peerOf(int rank) {
        return blockageOf(rank) instanceof Blockage wait ? wait.peer() : -1;
    }

    private @Nullable Blockage blockageOf(int rank) {
        return answers.get(rank) instanceof RankState answer ? answer.blockage() : null;
    }

    private List<List<Integer>> cycles() {
        List<List<Integer>> cycles = new ArrayList<>();
        BitSet seen = new BitSet();
        for (int start = 0; start < mapping.size(); start++) {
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

    private static String listed(List<?> items, String separator) {
        return items.stream().limit(MAX_LISTED).map(String::valueOf).collect(Collectors.joining(separator))
                + (items.size() > MAX_LISTED ? separator + "... (" + items.size() + " in all)" : "");
    }
}
