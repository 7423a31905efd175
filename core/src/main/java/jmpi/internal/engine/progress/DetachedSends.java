package jmpi.internal.engine.progress;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import java.util.function.BooleanSupplier;
import jmpi.MpiException;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Lifetime;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.base.memory.SharedHeap;
import jmpi.internal.base.process.ProcessTable;
import jmpi.internal.engine.context.Context;
import jmpi.internal.engine.fault.CommunicatorFaults;
import jmpi.internal.engine.operation.PendingOperation;
import jmpi.internal.engine.p2p.MessageEngine;
import jmpi.internal.engine.p2p.SendMode;
import jmpi.internal.engine.p2p.Transfer;
import org.jspecify.annotations.Nullable;

/** Sends that the program does not wait for: buffered ones, and those whose request it has released. */
public final class DetachedSends {
    /** About what an unmatched RTS takes of its receiver's Java heap, which no credit bounds. */
    private static final int RTS_BYTES = 400;

    private static final int SHARE_OF_HEAP = 4;
    private static final int MIN_COPIES_PER_PEER = 4096;

    private final MessageEngine engine;
    private final ProgressEngine progress;
    private final SharedHeap heap;
    private final ProcessTable processes;
    private final SequencedSet<PendingOperation> running = new LinkedHashSet<>();

    private final Map<Integer, Integer> copiesByPeer = new HashMap<>();
    private final long maxCopiesPerPeer;

    /** The first send that its receiver refused, or did not live to take. */
    private @Nullable PendingOperation refused;

    private final @Nullable EngineLock progressLock;
    private final BooleanSupplier untilEmpty = running::isEmpty;

    /** @param progressLock whose progress thread moves the sends between calls; null to leave that to the calls */
    public DetachedSends(
            ProgressEngine progress, SharedHeap heap, ProcessTable processes, @Nullable EngineLock progressLock) {
        this.progressLock = progressLock;
        this.maxCopiesPerPeer = Math.max(
                MIN_COPIES_PER_PEER,
                processes.smallestHeapBytes() / SHARE_OF_HEAP / RTS_BYTES / Math.max(1, processes.size() - 1));
        this.progress = progress;
        this.engine = progress.engine;
        this.heap = heap;
        this.processes = processes;
    }

    /** Sends a message at once if it can, and otherwise a copy, which lies in the shared heap until it has left. */
    @SuppressWarnings("ReferenceEquality")
    public void sendCopy(Context context, int dest, int tag, Element element, Memory memory, long offset, long bytes) {
        Transfer immediate = engine.send(context, 0, dest, tag, element, memory, offset, bytes, SendMode.IMMEDIATE);
        if (immediate != engine.notSent) {
            if (immediate != engine.alreadySent) {
                adopt(immediate, () -> {});
            }
            return;
        }
        int peer = context.peer(dest);
        checkRoomAt(peer);
        engine.effects++;
        long address = allocate(bytes);
        Lifetime lifetime = new Lifetime();
        // A short copy hides its address, or the engine would find it in the shared heap and choose a rendezvous.
        Memory copy = engine.fitsOnePacket(peer, bytes)
                ? ContiguousMemory.checked(address, bytes)
                : ContiguousMemory.at(address, bytes, lifetime);
        copiesByPeer.merge(peer, 1, Integer::sum);
        Runnable free = () -> {
            copiesByPeer.merge(peer, -1, Integer::sum);
            lifetime.end();
            heap.free(address, bytes);
        };
        try {
            Memory.copy(memory, offset, copy, 0, bytes);
        } catch (IllegalStateException closedByAnotherThread) {
            free.run();
            throw new MpiException(MpiException.Reason.BUFFER, "buffer is closed", closedByAnotherThread);
        }
        Transfer send = engine.send(context, 0, dest, tag, element, copy, 0, bytes, SendMode.NONBLOCKING);
        adopt(send, free);
        if (send.isDone()) {
            send.throwIfFailed();
        }
    }

    public void adopt(PendingOperation send, Runnable afterwards) {
        if (send.isDone()) {
            afterwards.run();
            return;
        }
        running.add(send);
        if (progressLock != null) {
            progressLock.progressUntil(untilEmpty);
        }
        progress.whenDone(send, () -> {
            running.remove(send);
            noteIfRefused(send);
            afterwards.run();
        });
    }

    public boolean isEmpty() {
        return running.isEmpty() && refused == null;
    }

    /** Waits for the sends that have started so far. */
    public void flush() {
        await(List.copyOf(running));
        if (refused instanceof PendingOperation send) {
            refused = null;
            send.throwIfFailed();
        }
    }

    /** Waits for the sends whose buffers may be confined to this thread, which no other thread could finish. */
    public void flushConfined() {
        if (!running.isEmpty()) {
            await(running.stream().filter(PendingOperation::isConfined).toList());
        }
    }

    private void await(List<PendingOperation> sends) {
        for (PendingOperation send : sends) {
            try {
                progress.await(send);
                noteIfRefused(send);
            } catch (MpiException e) {
                throw send instanceof Transfer transfer
                        ? new MpiException(
                                e.reason(),
                                e.worldRanks(),
                                "the message with tag " + transfer.tag() + " cannot be delivered: " + e.getMessage())
                        : e;
            } finally {
                running.remove(send);
            }
        }
    }

    private void noteIfRefused(PendingOperation send) {
        if (refused == null
                && send.failure() instanceof MpiException failure
                && (failure.reason() == MpiException.Reason.UNREACHABLE || CommunicatorFaults.isFault(failure))) {
            refused = send;
        }
    }

    private void checkRoomAt(int peer) {
        if (copiesByPeer.getOrDefault(peer, 0) >= maxCopiesPerPeer) {
            progress.progressOnce();
        }
        if (copiesByPeer.getOrDefault(peer, 0) >= maxCopiesPerPeer) {
            throw new MpiException(
                    MpiException.Reason.NO_MEMORY,
                    "cannot buffer another message: %s has not received the last %d, and more might fill its Java heap; call flushBuffered, or raise -Xmx"
                            .formatted(processes.nameOf(peer), maxCopiesPerPeer));
        }
    }

    private long allocate(long bytes) {
        long address = heap.allocate(bytes);
        if (address == SharedHeap.FULL) {
            progress.progressOnce();
            address = heap.allocate(bytes);
        }
        if (address == SharedHeap.FULL) {
            throw new MpiException(
                    MpiException.Reason.NO_MEMORY,
                    "cannot buffer %d bytes: this rank uses %d of its %d bytes of shared heap, with %d sends waiting; call flushBuffered, or raise JMPI_MAX_SHARED"
                            .formatted(bytes, heap.usedBytes(), heap.limitBytes(), running.size()));
        }
        return address;
    }
}
