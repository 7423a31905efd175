package jmpi.internal.p2p;

import jmpi.Counter;
import jmpi.MpiException;
import jmpi.internal.links.Links;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.pinning.RegistrationCache;
import jmpi.internal.spi.FatalErrors;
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

    /** How long a failed call waits for a peer to let go of its buffer. */
    private static final long MAX_DRAIN_NS = 10_000_000_000L;

    /**
     * Counts what calls have done that cannot be taken back, so that one which throws is known to have done nothing, or
     * something. A turn of progress counts only while it runs. It is a field because a full stack allows no call.
     */
    public long effects;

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
    private final CollectiveWatch watch;
    private long judgedNs = System.nanoTime();

    /** Null if there is only one thread, which then pays nothing for the others. */
    private final @Nullable Threads threads;
    /** Stands for every send that was complete at once. */
    private final Transfer alreadySent = new Transfer();

    @SuppressWarnings("ArrayRecordComponent")
    private record Probe(long context, long envelope, int[] candidates) implements Awaited {}

    public Engine(Links links, Patience patience, Onlooker onlooker, Threading threading, FatalErrors fatal) {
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
        watch = new CollectiveWatch(outbox);
        receiver = new Receiver(transfers, credits, outbox, rendezvous, watch, Transport.MAX_PAYLOAD_BYTES);
        ids = new ContextIds(links.placement().self(), peers);
        liveness = new Liveness(transport, links.placement(), watch, threading.concurrentCallers());
        Lookout lookout = new Lookout(onlooker, receiver.unexpected, ids);
        waiter = new Waiter(liveness, patience, lookout);
        threads = threading.needsLock() ? new Threads(this, links, liveness, patience, lookout, fatal) : null;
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
        return send(context, 0, dest, tag, element, memory, offset, bytes, synchronous);
    }

    /** As the other, with the signature of the collective that it is part of. */
    public Transfer send(
            Context context,
            int signature,
            int dest,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes,
            boolean synchronous) {
        effects++;
        int peer = context.peer(dest);
        long envelope = Envelopes.of(context.rank(), tag);
        boolean eager = !synchronous && suitsEager(peer, memory, offset, bytes) && spendCredit(peer, (int) bytes);
        boolean accepted = false;
        if (eager) {
            counters.add(Counter.EAGER_MESSAGES, 1);
            counters.add(Counter.EAGER_BYTES, bytes);
            long control = Packets.control(Packets.EAGER, element, envelope);
            accepted = trySendNow(peer, control, Packets.subject(context.id, signature), memory, offset, (int) bytes);
            if (accepted && transport.haveLeft(peer)) {
                return alreadySent;
            }
        }
        Transfer send = transfers.start(true, peer, context.id, envelope, element, memory, offset, bytes);
        send.signature = signature;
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
        return receive(context, 0, source, tag, element, memory, offset, bytes);
    }

    /** As the other, with the signature of the collective that it is part of. */
    public Transfer receive(
            Context context,
            int signature,
            int source,
            int tag,
            Element element,
            Memory memory,
            long offset,
            long bytes) {
        effects++;
        long pattern = Envelopes.of(source, tag);
        Transfer receive = transfers.start(
                false, awaitedPeer(context, source), context.id, pattern, element, memory, offset, bytes);
        receive.signature = signature;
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
        return find(context, Envelopes.of(source, tag));
    }

    public Arrival awaitMessage(Context context, int source, int tag) {
        long pattern = Envelopes.of(source, tag);
        Probe probe = null;
        for (int idle = 0; ; ) {
            Arrival message = find(context, pattern);
            if (message != null) {
                return message;
            }
            probe = probe == null ? new Probe(context.id, pattern, context.peers()) : probe;
            idle = progressOrPause(idle, awaitedPeer(context, source), probe);
        }
    }

    /** Takes a message that was found out of matching. */
    public Arrival reserve(Arrival message) {
        effects++;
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
        effects++;
        receiver.posted.remove(transfer);
        transfer.cancelled = true;
        transfers.complete(transfer);
        noteMove();
        return true;
    }

    /** Starts to end a transfer whose call has failed. Unless a peer has already matched it, it moves nothing. */
    public void retract(Transfer transfer) {
        if (!transfer.done && !withdraw(transfer) && transfer.isOffered && !isClosed()) {
            effects++;
            outbox.sendNotice(transfer.peer, Packets.RETRACT, transfers.identify(transfer), 0);
        }
    }

    /**
     * Waits until no peer can touch a retracted transfer's buffer, which the program is about to get back.
     *
     * @throws StuckTransferException if the peer makes no jmpi call for long
     */
    public void drain(Transfer transfer, Throwable cause) {
        long startNs = System.nanoTime();
        while (!transfer.done
                && !isClosed()
                && (transfer.peer == liveness.placement().self() || transport.whyGone(transfer.peer) == null)) {
            if (System.nanoTime() - startNs > MAX_DRAIN_NS) {
                throw new StuckTransferException(transfer.peer, cause);
            }
            long movedBefore = transfer.movedBytes;
            awaitAtMost(transfer, Liveness.CHECK_PERIOD_NS);
            startNs = transfer.movedBytes == movedBefore ? startNs : System.nanoTime();
        }
    }

    /** Retracts and drains a blocking call's transfer, or pair of them. */
    public void abandon(Transfer transfer, Throwable cause) {
        Transfer partner = transfer.partner;
        transfer.partner = null;
        retract(transfer);
        if (partner != null) {
            abandon(partner, cause);
        }
        drain(transfer, cause);
    }

    /** Makes the ranks that wait for this one in a communicator's collectives throw. */
    public void failCollectives(long context) {
        effects++;
        if (!isClosed()) {
            watch.fail(context);
        }
    }

    /** Forgets a communicator, and gives back what its unreceived messages hold. */
    public void free(long context) {
        effects++;
        ids.forget(context);
        watch.onFreed(context);
        receiver.onFreed(context);
    }

    /** Fails the sends that wait for a receive of this rank's, which has closed. */
    public void refuseOffers() {
        effects++;
        receiver.refuseOffers();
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
        if (peer != liveness.placement().self() && transport.whyGone(peer) instanceof String why) {
            throw Liveness.unreachable(peer, why);
        }
    }

    public void await(Activity activity) {
        for (int idle = 0; !activity.isDone(); ) {
            idle = progress() ? afterMove() : pause(idle, activity, Long.MAX_VALUE);
        }
    }

    /** Throws as {@link #checkNowAndThen} does. */
    public void await(Activity activity, long timeoutNs) {
        long startNs = System.nanoTime();
        long leftNs = timeoutNs;
        do {
            awaitAtMost(activity, Math.min(leftNs, Liveness.CHECK_PERIOD_NS));
            if (activity.isDone()) {
                return;
            }
            checkNowAndThen(activity);
            leftNs = timeoutNs == 0 ? 0 : timeoutNs - (System.nanoTime() - startNs);
        } while (leftNs > 0);
    }

    /**
     * Throws if an activity names a rank that will never complete it. A wildcard is spared, since this rank may yet
     * send to itself. Asking is slow, so most calls do nothing.
     */
    public void checkNowAndThen(Activity activity) {
        Activity pending = activity.pending();
        long now = System.nanoTime();
        pending.judgedNs = pending.judgedNs == 0 ? now : pending.judgedNs;
        if (now - pending.judgedNs < Liveness.CHECK_PERIOD_NS && now - judgedNs < Liveness.CHECK_PERIOD_NS) {
            return;
        }
        pending.judgedNs = now;
        judgedNs = now;
        int peer = pending.peer();
        if (peer == ANY || peer == liveness.placement().self() || pending.candidates() != null) {
            return;
        }
        if (liveness.judge(peer, pending) instanceof MpiException hopeless) {
            // What the peer sent last may have come meanwhile.
            glance();
            if (!pending.isDone() && pending.peer() == peer) {
                throw giveUp(pending, hopeless);
            }
        }
    }

    private void awaitAtMost(Activity activity, long timeoutNs) {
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
        return pause(idle, peer, awaited, null, Long.MAX_VALUE);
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
        long effectsBefore = effects++;
        boolean moved = poll();
        if (followups.areDue()) {
            followups.run();
            noteMove();
            moved = true;
        }
        effects = effectsBefore;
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

    /** Another thread can close the runtime under a call that waits, which must then leave the transport alone. */
    private boolean isClosed() {
        return threads != null && threads.isStopped();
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

        return pause(idle, pending.peer(), pending, pending, maxSleepNs);
    }

    private int pause(int idle, int peer, Awaited awaited, @Nullable Activity only, long maxSleepNs) {
        try {
            return threads == null
                    ? waiter.pause(idle, peer, awaited, outbox.hasBacklog(), maxSleepNs)
                    : threads.pause(idle, peer, awaited, only, maxSleepNs);
        } catch (MpiException hopeless) {
            throw giveUp(awaited, hopeless);
        } catch (Throwable e) {
            effects++;
            throw e;
        }
    }

    private MpiException giveUp(Awaited awaited, MpiException hopeless) {
        if (awaited instanceof Task task && !task.isDone() && !isClosed()) {
            task.onHopeless(hopeless);
        }
        return hopeless;
    }

    /** The first look with a new kind of wildcard indexes the waiting messages. */
    private @Nullable Arrival find(Context context, long pattern) {
        effects++;
        Arrival message = receiver.unexpected.find(context.id, pattern);
        effects--;
        return message;
    }

    private int awaitedPeer(Context context, int source) {
        if (source != ANY) {
            return context.peer(source);
        }
        return liveness.hasOtherCallers()
                ? ANY
                : context.onlyPeer(liveness.placement().self());
    }

    /** Tells whether a message of this length can go without waiting for its receive, from memory of the right kind. */
    public boolean fitsOnePacket(int peer, long bytes) {
        return outbox.fitsOnePacket(peer, bytes);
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
