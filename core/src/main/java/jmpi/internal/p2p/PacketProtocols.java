package jmpi.internal.p2p;

import java.util.List;
import java.util.Objects;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.context.ContextIds;
import jmpi.internal.process.ProcessTable;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.BlockedWait;
import jmpi.internal.progress.FailureDetector;
import jmpi.internal.progress.PendingOperation;
import jmpi.internal.progress.ProgressEngine;
import jmpi.internal.progress.WaitTarget;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/** What the progress engine drives: the two ends of this rank's packets. */
record PacketProtocols(
        Transport transport,
        PacketReceiver receiver,
        PacketSender sender,
        WaitMonitor monitor,
        FaultHandler faults,
        ProcessTable processes,
        ContextIds ids)
        implements ProgressEngine.Protocols {
    private static final int MAX_NEAR_MISSES = 3;

    @Override
    public boolean poll() {
        boolean moved = transport.poll(receiver);
        if (faults.events.areDue() || faults.notices.isDue()) {
            moved |= takeNews();
        }
        return (sender.hasBacklog() && sender.flush()) || moved;
    }

    @Override
    public boolean hasBacklog() {
        return sender.hasBacklog() || faults.notices.isDue();
    }

    @Override
    public @Nullable MpiException checkLivingPeer(int peer, WaitTarget awaited) {
        if (needsPeersProgram(awaited) && monitor.hasClosed(peer)) {
            return Objects.requireNonNullElse(
                    faultOfContext(awaited.context()),
                    FailureDetector.unreachable(processes, peer, "has closed its Mpi"));
        }
        return awaited.signature() == 0 ? null : monitor.whyUnreachable(peer, awaited);
    }

    @Override
    public void findDeaths() {
        faults.notices.findDeaths();
    }

    @Override
    public void onWaitFor(int peer) {
        faults.notices.onWaitFor(peer);
    }

    @Override
    public long checkPeriodNs() {
        return faults.notices.checkPeriodNs();
    }

    @Override
    public @Nullable String whyFailed(int peer) {
        return faults.notices.whyFailed(peer);
    }

    @Override
    public boolean mayProveDead(int peer) {
        return faults.notices.outlives(peer);
    }

    @Override
    public @Nullable MpiException faultOf(WaitTarget awaited) {
        if (!faults.communicators.any) {
            return null;
        }
        faults.onWait(awaited);
        if (awaited.involvesAllMembers()) {
            return faults.communicators.ofCommunicator(awaited.context());
        }
        return awaited.candidates() instanceof int[] candidates
                ? faults.communicators.ofWildcard(awaited.context(), candidates)
                : null;
    }

    @Override
    public @Nullable MpiException faultOfContext(long context) {
        return faults.communicators.any && faults.communicators.hasFailed(context)
                ? faults.communicators.ofCommunicator(context)
                : null;
    }

    @Override
    public boolean hasUnfinishedWork() {
        return faults.events.hasUnfinishedWork();
    }

    @Override
    public BlockedWait describe(int peer, WaitTarget awaited, long blockedNs) {
        String communicator = ids.nameOf(awaited.context());
        // A report numbers the ranks of one job.
        int rank = processes.isInWorld(peer) ? peer : BlockedWait.OTHER_JOB;
        if (!Context.isForUser(awaited.context())) {
            return new BlockedWait(rank, "", "", communicator, List.of(), blockedNs);
        }
        int tag = awaited.tag();
        String tagText = tag == Ranks.ANY ? "any tag" : "tag " + tag;
        if (awaited.isSend()) {
            return new BlockedWait(rank, "to", tagText, communicator, List.of(), blockedNs);
        }
        List<String> nearMisses = receiver.unexpected.stream()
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

    /** A rank that has closed still finishes what it had started, and serves its windows and files. */
    private boolean needsPeersProgram(WaitTarget awaited) {
        boolean isUnmatched =
                awaited instanceof Transfer transfer ? transfer.posted : !(awaited instanceof PendingOperation);
        return isUnmatched && !awaited.isSend() && !faults.communicators.isIndivisible(awaited.context());
    }

    private boolean takeNews() {
        boolean moved = faults.events.areDue();
        if (moved) {
            faults.events.run();
        }
        return (faults.notices.isDue() && faults.notices.declare(receiver)) || moved;
    }

    private static int differences(UnexpectedMessage message, int peer, int tag, long context) {
        return (peer == Ranks.ANY || peer == message.peer ? 0 : 1)
                + (tag == Ranks.ANY || tag == message.tag() ? 0 : 1)
                + (context == message.context ? 0 : 1);
    }
}
