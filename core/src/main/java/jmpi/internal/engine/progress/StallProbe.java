package jmpi.internal.engine.progress;

import java.util.List;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.context.ContextIds;
import jmpi.internal.engine.operation.WaitTarget;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.UnexpectedMessage;

/**
 * Decides whether a waiting rank counts as blocked, for deadlock detection and stall reports. A rank is blocked if its
 * wait has no time limit, and no background work of its own, such as file I/O, is under way.
 */
record StallProbe(StallListener stallListener, MessageEngine engine, ProcessTable processes) {
    private static final int MAX_NEAR_MISSES = 3;

    /** Follows each sleep in which nothing moved. */
    void report(long idleSinceNs, boolean isEndless, Thread waiter, int peer, WaitTarget awaited) {
        if (engine.faults.events.hasUnfinishedWork()) {
            return;
        }
        long blockedNs = isEndless ? System.nanoTime() - idleSinceNs : 0;
        if (stallListener.wantsReport(idleSinceNs, isEndless)) {
            stallListener.report(describe(peer, awaited, blockedNs), waiter);
        }
    }

    private BlockedWait describe(int peer, WaitTarget awaited, long blockedNs) {
        ContextIds ids = engine.ids();
        String communicator = ids.nameOf(awaited.context());
        // Reports use world ranks, which a peer in another job does not have.
        int rank = processes.isInWorld(peer) ? peer : BlockedWait.OTHER_JOB;
        if (!Context.isForUser(awaited.context())) {
            return new BlockedWait(rank, "", "", communicator, List.of(), blockedNs);
        }
        int tag = awaited.tag();
        String tagText = tag == Ranks.ANY ? "any tag" : "tag " + tag;
        if (awaited.isSend()) {
            return new BlockedWait(rank, "to", tagText, communicator, List.of(), blockedNs);
        }
        List<String> nearMisses = engine.unexpectedMessages()
                .filter(message ->
                        Context.isForUser(message.context) && differences(message, peer, tag, awaited.context()) == 1)
                .map(message -> "from "
                        + (processes.isInWorld(message.peer) ? "rank " + message.peer : processes.nameOf(message.peer))
                        + " with tag " + message.tag() + " on " + ids.nameOf(message.context))
                .distinct()
                .limit(MAX_NEAR_MISSES)
                .toList();
        return new BlockedWait(rank, "from", tagText, communicator, nearMisses, blockedNs);
    }

    private static int differences(UnexpectedMessage message, int peer, int tag, long context) {
        return (peer == Ranks.ANY || peer == message.peer ? 0 : 1)
                + (tag == Ranks.ANY || tag == message.tag() ? 0 : 1)
                + (context == message.context ? 0 : 1);
    }
}
