package jmpi.internal.services.rma;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.function.LongConsumer;
import jmpi.MpiException;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.process.Ranks;
import jmpi.internal.engine.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** Carries out, in the order of their coming, the accesses to this rank that their origins cannot make themselves. */
public final class TargetServer implements Runnable {
    private final WindowContext window;
    private final Regions regions;
    private final AtomicsLock lock;
    private final MemorySegment inbox = Arena.ofAuto().allocate(RmaRequest.MAX_BYTES, Long.BYTES);
    private final Memory inboxMemory = ContiguousMemory.at(inbox.address());
    private final RmaRequest request = new RmaRequest(inbox.address());
    private final RemoteLocks locks;

    /** The origins for which a PUT or an UPDATE has been refused since their last flush. */
    private final BitSet refused = new BitSet();

    private @Nullable Transfer listening;

    public TargetServer(WindowContext window, Regions regions, WindowLock lock) {
        this.window = window;
        this.regions = regions;
        this.lock = lock.atomicsLock(window);
        this.locks = new RemoteLocks(window, lock);
    }

    public void listen() {
        listening = window.receive(Ranks.ANY, RmaRequest.TAG, inboxMemory, 0, RmaRequest.MAX_BYTES);
        window.progress().whenDone(listening, this);
    }

    public void stop() {
        if (listening != null) {
            window.engine().withdraw(listening);
            listening = null;
        }
    }

    /** Takes a request that has come. */
    @Override
    public void run() {
        if (listening instanceof Transfer received) {
            int source = received.source();
            boolean hasCome = received.failure() == null;
            if (received.failedBy(MpiException.Reason.REVOKED)) {
                // No further request can come.
                listening = null;
                return;
            }
            window.engine().recycle(received);
            try {
                if (hasCome) {
                    serve(source);
                }
            } catch (IllegalStateException | MpiException memoryClosedOrLockHolderDead) {
                refuse(source);
            }
            listen();
        }
    }

    private void serve(int source) {
        Region[] runs = new Region[request.runCount()];
        for (int i = 0; i < runs.length; i++) {
            Region run = regions.find(request.runStart(i), request.runBytes(i));
            if (run == null) {
                refuse(source);
                return;
            }
            runs[i] = run;
        }
        RmaRequest.Kind kind = request.kind();
        switch (kind) {
            case PUT -> put(runs);
            case LONG_PUT -> receive(source, runs[0]);
            case GET -> get(source, runs);
            case UPDATE -> update(runs);
            case FETCH_AND_UPDATE -> replyWithResults(source, update(runs));
            case FLUSH -> {
                answer(source, request.replyTag(), !refused.get(source));
                refused.clear(source);
            }
            case LOCK_SHARED, LOCK_EXCLUSIVE -> locks.lock(kind == RmaRequest.Kind.LOCK_EXCLUSIVE, wordReply(source));
            case UNLOCK_SHARED, UNLOCK_EXCLUSIVE -> locks.unlock(kind == RmaRequest.Kind.UNLOCK_EXCLUSIVE);
            case LOCK_GLOBAL_SHARED, LOCK_GLOBAL_EXCLUSIVE ->
                locks.lockGlobal(kind == RmaRequest.Kind.LOCK_GLOBAL_EXCLUSIVE, request.dataWord(), wordReply(source));
            case UNLOCK_GLOBAL -> locks.unlockGlobal((int) request.dataWord());
            case RETRY_LOCK -> locks.grantWaiting();
        }
    }

    private void refuse(int source) {
        if (request.kind() == RmaRequest.Kind.PUT || request.kind() == RmaRequest.Kind.UPDATE) {
            refused.set(source);
        } else if (request.kind() == RmaRequest.Kind.LONG_PUT) {
            // Receive the data into an empty buffer. That consumes the message and fails, which sends the refusal.
            receive(source, new Region(ContiguousMemory.ADDRESSES, 0, 0, Element.BYTE));
        } else {
            answer(source, request.replyTag(), false);
        }
    }

    private void put(Region[] runs) {
        long data = request.data();
        for (Region run : runs) {
            Memory.copy(ContiguousMemory.ADDRESSES, data, run.memory(), run.offset(), run.bytes());
            data += run.bytes();
        }
    }

    private void receive(int source, Region run) {
        int replyTag = request.replyTag();
        Transfer data = window.receive(source, replyTag + 1, run.memory(), run.offset(), run.bytes());
        window.progress().whenDone(data, () -> answer(source, replyTag, data.failure() == null));
    }

    private void get(int source, Region[] runs) {
        if (runs.length == 1) {
            window.send(source, request.replyTag(), runs[0].memory(), runs[0].offset(), runs[0].bytes());
            return;
        }
        int bytes = 0;
        for (Region run : runs) {
            Memory.copy(
                    run.memory(),
                    run.offset(),
                    ContiguousMemory.ADDRESSES,
                    window.atomics().results + bytes,
                    run.bytes());
            bytes += (int) run.bytes();
        }
        replyWithResults(source, bytes);
    }

    private int update(Region[] runs) {
        AtomicUpdater atomics = window.atomics();
        AtomicUpdate update = request.update();
        int done = 0;
        for (Region run : runs) {
            atomics.update(
                    update, lock, run.memory(), run.offset(), request.data() + done, atomics.results + done, (int)
                            run.bytes());
            done += (int) run.bytes();
        }
        return done;
    }

    private void replyWithResults(int source, int bytes) {
        byte[] copy = RawMemory.ALL.asSlice(window.atomics().results, bytes).toArray(JAVA_BYTE);
        window.send(source, request.replyTag(), ContiguousMemory.of(copy), 0, bytes);
    }

    /** Returns a callback that sends a one-word reply to the current request, and may be called later. */
    private LongConsumer wordReply(int source) {
        int replyTag = request.replyTag();
        return word -> window.send(source, replyTag, WindowTarget.memoryOf(new long[] {word}), 0, Long.BYTES);
    }

    private void answer(int rank, int tag, boolean accepted) {
        window.send(
                rank, tag, ContiguousMemory.ADDRESSES, window.atomics().results, accepted ? RmaRequest.ACK_BYTES : 0);
    }
}
