package jmpi.internal.p2p;

import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.links.Links;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.Transport;
import jmpi.internal.stats.Counters;
import org.jspecify.annotations.Nullable;

/**
 * Starts sends and receives, and drives them. Arguments have been checked, and the caller is the only thread, or holds
 * the lock of {@link Threads}.
 */
public final class Engine {
    /** The wildcard source, tag or peer. */
    public static final int ANY = -1;

    /** Above this, a peer copying from the sender's heap once beats copying into and out of a packet. */
    private static final int MAX_EAGER_SHARED_BYTES = Transport.SAFE_PAYLOAD_BYTES;
    /** A look that must not block takes at most this many packets, or a flood would hold it for ever. */
    private static final int GLANCE_PACKETS = 1024;

    private final Transport transport;
    private final Counters counters;
    private final boolean hasOwnCore;
    private final Transfers transfers = new Transfers();
    private final Credits credits;
    private final Outbox outbox;
    private final Rendezvous rendezvous;
    private final Receiver receiver;
    private final Waiter waiter;
    private final Followups followups = transfers.followups;
    private final Liveness liveness;
    private final ContextIds ids;

    /** Null if there is only one thread, which then pays nothing for the others. */
    private final @Nullable Threads threads;
    /** Stands for every send that was complete at once. */
    private final Transfer alreadySent = new Transfer();

    @SuppressWarnings("ArrayRecordComponent")
    private record Probe(long context, long envelope, int[] candidates) implements Awaited {}

    public Engine(Links links, Patience patience, Onlooker onlooker, Threading threading) {
        int peers = links.placement().size();
        if (peers > Packets.MAX_RANKS) {
            throw new MpiException(MpiException.Reason.RANK, "a job has at most " + Packets.MAX_RANKS + " ranks");
        }
        transport = links.transport();
        counters = links.counters();
        hasOwnCore = patience.hasOwnCore();
        credits = new Credits(peers, Transport.MAX_PAYLOAD_BYTES);
        ReadSender reads = links.cache() instanceof RegistrationCache cache && cache.offloadsReads()
                ? new ReadSender(cache, counters)
                : null;
        outbox = new Outbox(links, transfers, reads);
        rendezvous = new Rendezvous(links, transfers, outbox, reads, hasOwnCore);
        receiver = new Receiver(transfers, credits, outbox, rendezvous, Transport.MAX_PAYLOAD_BYTES);
        ids = new ContextIds(links.placement().self(), peers);
        liveness = new Liveness(transport, links.placement(), threading.concurrentCallers());
        Lookout lookout = new Lookout(onlooker, receiver.unexpected, ids);
        waiter = new Waiter(liveness, patience, lookout);
        threads = threading.needsLock() ? new Threads(this, links, liveness, patience, lookout) : null;
        alreadySent.isSend = true;
        alreadySent.done = true;
    }

    public @Nullable Threads threads() {
        return threads;
    }

    public ContextIds ids() {
        return ids;
    }

    public Transfer alreadySent() {
        return alreadySent;
    }

    public Transfer send(
            Context context,
            int dest,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes,
            boolean synchronous) {
        int peer = context.peer(dest);
        long envelope = Envelopes.of(context.rank(), tag);
        boolean eager = !synchronous && suitsEager(peer, memory, offset, bytes) && spendCredit(peer, (int) bytes);
        boolean accepted = false;
        if (eager) {
            counters.add(Counter.EAGER_MESSAGES, 1);
            counters.add(Counter.EAGER_BYTES, bytes);
            long control = Packets.control(Packets.EAGER, element, envelope);
            accepted = trySendNow(peer, control, context.id, memory, offset, (int) bytes);
            if (accepted && transport.haveLeft(peer)) {
                return alreadySent;
            }
        }
        Transfer send = transfers.start(true, peer, context.id, envelope, element, memory, offset, bytes);
        if (accepted) {
            outbox.completeOnceLeft(send);
        } else if (eager) {
            outbox.send(send, Packets.EAGER);
        } else {
            rendezvous.offer(send);
        }
        return send;
    }

    public Transfer receive(
            Context context, int source, int tag, Element element, Memory memory, long offset, long bytes) {
        long pattern = Envelopes.of(source, tag);
        Transfer receive = transfers.start(
                false, awaitedPeer(context, source), context.id, pattern, element, memory, offset, bytes);
        Arrival message = receiver.unexpected.find(context.id, pattern);
        if (message == null) {
            if (source == ANY) {
                receive.candidates = context.peers();
            }
            receiver.posted.add(receive);
        } else {
            receiver.match(receive, reserve(message));
        }
        return receive;
    }

    /** Receives a message that was {@linkplain #reserve reserved}. */
    public Transfer receive(Arrival message, Element element, Memory memory, long offset, long bytes) {
        Transfer receive =
                transfers.start(false, message.peer, message.context, message.envelope, element, memory, offset, bytes);
        receiver.match(receive, message);
        return receive;
    }

    /** Makes {@code receive} stand for both transfers, and returns it. */
    public Transfer join(Transfer receive, Transfer send) {
        receive.partner = send;
        return receive;
    }

    /** Returns the message that a receive would match now. */
    public @Nullable Arrival findMessage(Context context, int source, int tag) {
        glance();
        return receiver.unexpected.find(context.id, Envelopes.of(source, tag));
    }

    public Arrival awaitMessage(Context context, int source, int tag) {
        long pattern = Envelopes.of(source, tag);
        Probe probe = null;
        for (int idle = 0; ; ) {
            Arrival message = receiver.unexpected.find(context.id, pattern);
            if (message != null) {
                return message;
            }
            probe = probe == null ? new Probe(context.id, pattern, context.peers()) : probe;
            idle = progressOrPause(idle, awaitedPeer(context, source), probe);
        }
    }

    /** Takes a message that was found out of matching. */
    public Arrival reserve(Arrival message) {
        receiver.unexpected.remove(message);
        return message;
    }

    /** Withdraws a receive that stands alone and has no message yet, and tells whether it did. */
    public boolean cancel(Transfer transfer) {
        return transfer.partner == null && withdraw(transfer);
    }

    /** As {@link #cancel}, also for the receiving half of a pair. */
    public boolean withdraw(Transfer transfer) {
        if (!transfer.posted) {
            return false;
        }
        receiver.posted.remove(transfer);
        transfer.cancelled = true;
        transfers.complete(transfer);
        noteMove();
        return true;
    }

    @SuppressWarnings("ReferenceEquality")
    public void recycle(Transfer transfer) {
        if (transfer != alreadySent) {
            if (transfer.partner != null && transfer.partner != alreadySent) {
                transfers.recycle(transfer.partner);
            }
            transfers.recycle(transfer);
        }
    }

    /**
     * Runs an action in a later turn of progress, once the activity is done. There can be one, and it must not wait.
     */
    public void whenDone(Activity activity, Runnable action) {
        Activity pending = activity.pending();
        if (activity.isDone()) {
            followups.add(action);
        } else if (activity instanceof Transfer pair && pair.partner != null && !pair.done) {
            pair.watcher = () -> whenDone(pair, action);
        } else {
            pending.watcher = action;
        }
    }

    public void finish(Task task) {
        followups.complete(task);
    }

    /** Throws if a peer will never answer again. */
    public void checkAlive(int peer) {
        liveness.check(peer, null);
    }

    public void await(Activity activity) {
        for (int idle = 0; !activity.isDone(); ) {
            idle = progress() ? afterMove() : pause(idle, activity, Long.MAX_VALUE);
        }
    }

    public void await(Activity activity, long timeoutNs) {
        long startNs = System.nanoTime();
        glance();
        for (int idle = 0; !activity.isDone(); ) {
            long leftNs = timeoutNs - (System.nanoTime() - startNs);
            if (leftNs <= 0) {
                return;
            }
            idle = progress() ? afterMove() : pause(idle, activity, leftNs);
        }
    }

    /**
     * One turn of a wait for {@code peer}. The caller starts {@code idle} at 0, and looks at its condition between
     * turns.
     */
    public int progressOrPause(int idle, int peer, Awaited awaited) {
        if (progress()) {
            return afterMove();
        }
        return threads == null
                ? waiter.pause(idle, peer, awaited, outbox.hasBacklog(), Long.MAX_VALUE)
                : threads.pause(idle, peer, awaited, null, Long.MAX_VALUE);
    }

    /** Does what can be done without waiting. A program that polls in vain gives way to whoever needs its core. */
    public void glance() {
        int packets = 0;
        while (packets < GLANCE_PACKETS && progress()) {
            packets++;
        }
        if (packets == 0 && threads != null) {
            threads.afterVainLook();
        } else if (packets == 0 && !hasOwnCore) {
            Thread.yield();
        }
    }

    boolean progress() {
        boolean moved = poll();
        if (followups.areDue()) {
            followups.run();
            noteMove();
            return true;
        }
        return moved;
    }

    /** Tells whether there is something to do that no packet will announce. */
    boolean hasWork() {
        return outbox.hasBacklog() || followups.areDue();
    }

    private boolean poll() {
        boolean moved = transport.poll(receiver);
        moved |= outbox.hasBacklog() && outbox.flush();
        if (moved) {
            noteMove();
        }
        return moved;
    }

    private void noteMove() {
        if (threads != null) {
            threads.onMove();
        }
    }

    private int afterMove() {
        return threads == null ? 0 : threads.afterMove();
    }

    private int pause(int idle, Activity activity, long maxSleepNs) {
        Activity pending = activity.pending();

        return threads == null
                ? waiter.pause(idle, pending.peer(), pending, outbox.hasBacklog(), maxSleepNs)
                : threads.pause(idle, pending.peer(), pending, pending, maxSleepNs);
    }

    private int awaitedPeer(Context context, int source) {
        if (source != ANY) {
            return context.peer(source);
        }
        return liveness.hasOtherCallers()
                ? ANY
                : context.onlyPeer(liveness.placement().self());
    }

    private boolean suitsEager(int peer, Memory memory, long offset, long bytes) {
        return bytes <= MAX_EAGER_SHARED_BYTES
                || (bytes <= transport.maxPayloadBytes(peer) && !rendezvous.isReadableBy(peer, memory, offset));
    }

    private boolean spendCredit(int peer, int bytes) {
        if (credits.trySpend(peer, bytes)) {
            return true;
        }
        // A rank that only sends has not yet seen the credit that came back.
        int packets = 0;
        while (packets < GLANCE_PACKETS && poll()) {
            packets++;
        }
        if (packets == 0 && !hasOwnCore) {
            Thread.yield();
        }
        return credits.trySpend(peer, bytes);
    }

    private boolean trySendNow(int peer, long control, long context, Memory memory, long offset, int bytes) {
        try {
            return outbox.trySend(peer, control, context, memory, offset, bytes);
        } catch (IllegalStateException closedByAnotherThread) {
            // The queued path meets the same exception, and turns it into the transfer's failure.
            return false;
        }
    }
}
