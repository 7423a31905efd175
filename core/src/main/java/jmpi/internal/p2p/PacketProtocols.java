package jmpi.internal.p2p;

import java.util.List;
import jmpi.MpiException;
import jmpi.internal.context.Context;
import jmpi.internal.context.ContextIds;
import jmpi.internal.process.Ranks;
import jmpi.internal.progress.BlockedWait;
import jmpi.internal.progress.ProgressEngine;
import jmpi.internal.progress.WaitTarget;
import jmpi.internal.spi.Transport;
import org.jspecify.annotations.Nullable;

/** What the progress engine drives: the two ends of this rank's packets. */
record PacketProtocols(
        Transport transport,
        PacketReceiver receiver,
        PacketSender sender,
        CollectiveMonitor monitor,
        FailureNotices notices,
        ContextIds ids)
        implements ProgressEngine.Protocols {
    private static final int MAX_NEAR_MISSES = 3;

    @Override
    public boolean poll() {
        boolean moved = transport.poll(receiver);
        return (sender.hasBacklog() && sender.flush()) || moved;
    }

    @Override
    public boolean hasBacklog() {
        return sender.hasBacklog();
    }

    @Override
    public @Nullable MpiException checkCollective(int peer, WaitTarget awaited) {
        return monitor.whyUnreachable(peer, awaited);
    }

    @Override
    public boolean watchesForDeaths() {
        return notices.isNeeded();
    }

    @Override
    public void findDeaths() {
        notices.findDeaths();
    }

    @Override
    public int @Nullable [] membersOf(long context) {
        return ids.membersOf(context);
    }

    @Override
    public BlockedWait describe(int peer, WaitTarget awaited) {
        String communicator = ids.nameOf(awaited.context());
        if (!Context.isForUser(awaited.context())) {
            return new BlockedWait(peer, "", "", communicator, List.of());
        }
        int tag = awaited.tag();
        String tagText = tag == Ranks.ANY ? "any tag" : "tag " + tag;
        if (awaited.isSend()) {
            return new BlockedWait(peer, "to", tagText, communicator, List.of());
        }
        List<String> nearMisses = receiver.unexpected.stream()
                .filter(message ->
                        Context.isForUser(message.context) && differences(message, peer, tag, awaited.context()) == 1)
                .map(message -> "from rank " + message.peer + " with tag " + message.tag() + " on "
                        + ids.nameOf(message.context))
                .distinct()
                .limit(MAX_NEAR_MISSES)
                .toList();
        return new BlockedWait(peer, "from", tagText, communicator, nearMisses);
    }

    private static int differences(UnexpectedMessage message, int peer, int tag, long context) {
        return (peer == Ranks.ANY || peer == message.peer ? 0 : 1)
                + (tag == Ranks.ANY || tag == message.tag() ? 0 : 1)
                + (context == message.context ? 0 : 1);
    }
}
