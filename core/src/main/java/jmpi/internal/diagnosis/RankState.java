package jmpi.internal.diagnosis;

import java.io.Serializable;
import java.util.Map;
import java.util.function.UnaryOperator;
import jmpi.internal.pmi.PmiLine;
import jmpi.internal.progress.BlockedWait;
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
        String call = "";
        boolean communicates = false;
        for (StackTraceElement frame : stack) {
            String type = frame.getClassName();
            if (type.matches("j?mpi\\.[^.]+|jmpi\\.(internal|ffi|shm|ucx)\\..*")) {
                // Making or copying a buffer is no call that involves other ranks.
                communicates |= type.matches("jmpi\\.(internal\\.(p2p|progress|coll|rma|pmi|startup)|shm|ucx)\\..*");
                if (communicates && type.matches("j?mpi\\.[^.]+")) {
                    call = nameOf(frame);
                }
            } else if (frame.getModuleName() == null || !frame.getModuleName().matches("(java|jdk)\\..*")) {
                return new RankState(
                        call,
                        "%s.%s(%s:%d)"
                                .formatted(
                                        frame.getClassName(),
                                        frame.getMethodName(),
                                        frame.getFileName(),
                                        frame.getLineNumber()),
                        blockedWait);
            }
        }
        return new RankState(call, "", blockedWait);
    }

    /** A lambda goes by the method that it is written in, and a constructor by its class. */
    private static String nameOf(StackTraceElement frame) {
        String method = frame.getMethodName().replaceAll("^lambda\\$|\\$\\d+$", "");
        return method.startsWith("<") ? "new " + frame.getClassName().replaceFirst(".*\\.", "") : method;
    }

    public static RankState parse(PmiLine line) {
        UnaryOperator<String> text = key -> PmiLine.unescape(line.get(key, ""));
        BlockedWait blockedWait = !text.apply("peer").matches("-?\\d{1,9}")
                ? null
                : new BlockedWait(
                        Integer.parseInt(text.apply("peer")),
                        text.apply("action"),
                        text.apply("tag"),
                        text.apply("communicator"),
                        text.apply("near").lines().toList());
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
                            String.join("\n", blockedWait.nearMisses())));
        }
        line.fields().replaceAll((_, value) -> PmiLine.escape(value));
        return line;
    }
}
