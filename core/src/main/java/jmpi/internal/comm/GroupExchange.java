package jmpi.internal.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.coll.args.CollectiveVariant;
import jmpi.internal.startup.pmi.PmiLine;

/**
 * Rounds in which the ranks of two groups learn each other's texts through their leaders. A failure anywhere travels in
 * place of the texts, so that both groups throw.
 *
 * @param link used by the leader alone
 */
record GroupExchange(CommImpl local, int leader, LeaderLink link) {
    private static final String FAILED = "!";

    /** Returns what a rank gives in place of its text to make everybody throw. */
    static String textOf(MpiException failure) {
        return FAILED
                + PmiLine.join(Stream.concat(
                                Stream.of(failure.reason().name(), String.valueOf(failure.getMessage())),
                                failure.worldRanks().stream().map(String::valueOf))
                        .toList());
    }

    /**
     * Exchanges the leaders' texts alone.
     *
     * @param combine what the leader makes of the other's text, for its own group
     * @param isLast tells from the combined text whether this is the last round
     */
    String betweenLeaders(Supplier<String> own, UnaryOperator<String> combine, Predicate<String> isLast) {
        return isLeader() ? lead(own, combine, isLast) : checked(broadcast(""));
    }

    /** Takes one line from each rank, and returns those of the other group. */
    List<String> amongAll(String own, boolean isLast) {
        if (!isLeader()) {
            var _ = gather(own);
        }
        return betweenLeaders(() -> firstFailureOr(gather(own)), UnaryOperator.identity(), _ -> isLast)
                .lines()
                .toList();
    }

    private boolean isLeader() {
        return local.rank() == leader;
    }

    private String lead(Supplier<String> source, UnaryOperator<String> combine, Predicate<String> isLast) {
        String own = attempt(source);
        String theirs = attempt(() -> link.exchange(own));
        String result = own.startsWith(FAILED) ? own : theirs.startsWith(FAILED) ? theirs : combine.apply(theirs);
        try {
            broadcast(result);
        } catch (MpiException e) {
            if (!result.startsWith(FAILED) && !isLast.test(result)) {
                var _ = attempt(() -> link.exchange(textOf(e)));
            }
            throw e;
        }
        return checked(result);
    }

    private static String attempt(Supplier<String> step) {
        try {
            return step.get();
        } catch (MpiException e) {
            return textOf(e);
        }
    }

    private static String firstFailureOr(String lines) {
        return lines.lines().filter(line -> line.startsWith(FAILED)).findFirst().orElse(lines);
    }

    private static String checked(String text) {
        if (!text.startsWith(FAILED)) {
            return text;
        }
        List<String> parts = PmiLine.split(text.substring(FAILED.length()));
        throw new MpiException(
                MpiException.Reason.valueOf(parts.get(0)),
                parts.stream().skip(2).map(Integer::valueOf).toList(),
                parts.get(1));
    }

    private String gather(String line) {
        byte[] own = (line + "\n").getBytes(UTF_8);
        BlockLayout blocks = BlockLayout.of(local.collectives.allGather(own.length));
        byte[] all = new byte[isLeader() ? Math.toIntExact(blocks.total()) : 0];
        local.collectives.call(
                CollectiveVariant.GATHERV,
                BufferDescriptor.of(own),
                null,
                BufferDescriptor.of(all),
                blocks,
                null,
                leader);
        return new String(all, UTF_8);
    }

    private String broadcast(String text) {
        byte[] own = text.getBytes(UTF_8);
        byte[] bytes = Arrays.copyOf(own, (int) local.collectives.bcast(own.length, leader));
        local.collectives.bcast(BufferDescriptor.of(bytes), leader);
        return new String(bytes, UTF_8);
    }
}
