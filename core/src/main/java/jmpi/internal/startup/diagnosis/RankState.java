package jmpi.internal.startup.diagnosis;

import java.io.Serializable;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import jmpi.internal.engine.profile.CallSite;
import jmpi.internal.engine.progress.BlockedWait;
import jmpi.internal.startup.pmi.PmiLine;
import org.jspecify.annotations.Nullable;

/**
 * A rank's part of a stall report.
 *
 * @param call the jmpi method that it is in, or empty
 * @param site the user's source line
 * @param blockedWait null unless it is waiting with nothing moving
 */
public record RankState(String call, String site, @Nullable BlockedWait blockedWait) implements Serializable {

    /** Takes the call and the site from a thread's stack. */
    public static RankState of(StackTraceElement[] stack, @Nullable BlockedWait blockedWait) {
        CallSite site = CallSite.of(stack);
        // Making or copying a buffer is no call that involves other ranks.
        boolean communicates = Stream.of(stack)
                .takeWhile(frame -> !CallSite.isUsers(frame))
                .anyMatch(
                        frame -> frame.getClassName()
                                .matches(
                                        "jmpi\\.(internal\\.(engine\\.(p2p|progress)|coll|services\\.rma|startup\\.(pmi|setup))|shm|tcp|ucx)\\..*"));
        return new RankState(communicates ? site.call() : "", site.line(), blockedWait);
    }

    public static RankState parse(PmiLine line) {
        UnaryOperator<String> text = key -> PmiLine.unescape(line.get(key, ""));
        BlockedWait blockedWait =
                !text.apply("peer").matches("-?\\d{1,9}") || !text.apply("ns").matches("\\d{1,18}")
                        ? null
                        : new BlockedWait(
                                Integer.parseInt(text.apply("peer")),
                                text.apply("action"),
                                text.apply("tag"),
                                text.apply("communicator"),
                                text.apply("near").lines().toList(),
                                Long.parseLong(text.apply("ns")));
        return new RankState(text.apply("call"), text.apply("site"), blockedWait);
    }

    PmiLine toLine() {
        PmiLine line = PmiLine.of(PmiLine.STATE, "call", call, "site", site);
        if (blockedWait != null) {
            line.fields()
                    .putAll(Map.of(
                            "peer",
                            Integer.toString(blockedWait.peer()),
                            "action",
                            blockedWait.action(),
                            "tag",
                            blockedWait.tag(),
                            "communicator",
                            blockedWait.communicator(),
                            "near",
                            String.join("\n", blockedWait.nearMisses()),
                            "ns",
                            Long.toString(blockedWait.blockedNs())));
        }
        line.fields().replaceAll((_, value) -> PmiLine.escape(value));
        return line;
    }
}
