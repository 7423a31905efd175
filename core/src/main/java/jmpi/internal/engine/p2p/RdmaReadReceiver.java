package jmpi.internal.engine.p2p;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import jmpi.ffi.RawMemory;
import jmpi.internal.transport.registration.Fragment;
import jmpi.internal.transport.registration.FragmentPinner;
import jmpi.internal.transport.registration.RegistrationCache;
import jmpi.internal.transport.spi.RdmaDevice;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * The receiver's half of a rendezvous by RDMA reads. It reads the sender's fragments, several at a time, into the
 * user's buffer or through bounce buffers.
 *
 * <p>A receive that can pin nothing waits for other reads to end, which needs no peer. If none is running, it asks for
 * packets.
 */
final class RdmaReadReceiver {
    private static final int MAX_READS_PER_RECEIVE = 8;

    /** One receive's announced fragments and running reads. */
    static final class Incoming {
        private final ArrayDeque<RemoteFragment> unread = new ArrayDeque<>();
        private final ArrayDeque<Read> running = new ArrayDeque<>();
        private long announcedEnd;
        private boolean isWaiting;
        private boolean hasStopped;
        private boolean isAborted;

        /** Accepts fragments again. A DATA packet arrives after all the stale ones announced before GET_FAILED. */
        void onData() {
            hasStopped = false;
        }
    }

    /** The part of a sender's fragment that no read has been started for. */
    private static final class RemoteFragment {
        final byte[] key = new byte[RemoteWrites.MAX_KEY_BYTES];
        int keyBytes;
        long start;
        long end;
        long address;
    }

    private final class Read implements RdmaDevice.Completion {
        @Nullable
        Transfer receive;

        @Nullable
        Fragment target;

        boolean endsRemoteFragment;
        boolean isDone;
        boolean hasLanded;

        @Override
        public void onDone(boolean landed) {
            isDone = true;
            hasLanded = landed;
            afterRead(requireNonNull(receive));
        }
    }

    private final FragmentPinner pinner;
    private final PacketSender sender;
    private final TransferPool transfers;
    private final long key;
    private final ArrayDeque<Transfer> waiting = new ArrayDeque<>();
    private final ArrayDeque<RemoteFragment> spareFragments = new ArrayDeque<>();
    private final ArrayDeque<Read> spareReads = new ArrayDeque<>();
    private int readsRunning;

    RdmaReadReceiver(RegistrationCache cache, PacketSender sender, TransferPool transfers, Arena arena) {
        this.transfers = transfers;
        this.key = RawMemory.allocate(arena, RemoteWrites.MAX_KEY_BYTES);
        this.pinner = new FragmentPinner(cache, arena);
        this.sender = sender;
    }

    /** Takes the descriptors that came with a matched RTS. */
    void onMatch(Transfer receive, long descriptors, int bytes) {
        Incoming incoming = incomingOf(receive);
        // Give the receive an id, because FaultHandler finds a dead peer's matched transfers by their ids.
        transfers.identify(receive);
        incoming.announcedEnd = 0;
        incoming.hasStopped = false;
        onFragments(receive, descriptors, bytes);
        askForMore(receive);
    }

    void onFragments(Transfer receive, long descriptors, int bytes) {
        Incoming incoming = incomingOf(receive);
        if (incoming.hasStopped) {
            return;
        }
        for (long at = descriptors;
                at < descriptors + bytes;
                at += FragmentDescriptor.KEY + FragmentDescriptor.keyBytes(at)) {
            RemoteFragment fragment = spareFragments.isEmpty() ? new RemoteFragment() : spareFragments.removeLast();
            fragment.start = FragmentDescriptor.start(at);
            fragment.end = fragment.start + FragmentDescriptor.bytes(at);
            fragment.address = FragmentDescriptor.address(at);
            fragment.keyBytes = FragmentDescriptor.keyBytes(at);
            MemorySegment.copy(
                    RawMemory.ALL, JAVA_BYTE, at + FragmentDescriptor.KEY, fragment.key, 0, fragment.keyBytes);
            incoming.unread.addLast(fragment);
            incoming.announcedEnd = fragment.end;
        }
        advance(receive);
    }

    /** Starts no more reads, and tells whether none is running. Otherwise the last one completes the receive. */
    boolean abort(Transfer receive) {
        Incoming incoming = incomingOf(receive);
        stop(incoming);
        waiting.remove(receive);
        incoming.isWaiting = false;
        incoming.isAborted = !incoming.running.isEmpty();
        return !incoming.isAborted;
    }

    private void advance(Transfer receive) {
        Incoming incoming = incomingOf(receive);
        if (incoming.isWaiting || startReads(receive)) {
            return;
        }
        if (readsRunning > 0) {
            incoming.isWaiting = true;
            waiting.addLast(receive);
        } else {
            stop(incoming);
            sender.send(receive, Packets.GET_FAILED);
        }
    }

    /** Starts reads. Returns false if the receive can pin nothing, and has no running read whose end would retry. */
    private boolean startReads(Transfer receive) {
        Incoming incoming = incomingOf(receive);
        while (incoming.running.size() < MAX_READS_PER_RECEIVE
                && incoming.unread.peekFirst() instanceof RemoteFragment source) {
            long offset = receive.offset + source.start;
            long restBytes = receive.messageBytes - source.start;
            if (incoming.running.peekLast() instanceof Read last
                    && !pinner.mayPinAfter(requireNonNull(last.target), receive.memory, offset, restBytes)) {
                return true;
            }
            Fragment target = pinner.pin(receive.memory, offset, restBytes, source.end - source.start, false);
            if (target == null) {
                return !incoming.running.isEmpty();
            }
            Read read = spareReads.isEmpty() ? new Read() : spareReads.removeLast();
            read.receive = receive;
            read.target = target;
            read.isDone = false;
            incoming.running.addLast(read);
            readsRunning++;
            MemorySegment.copy(source.key, 0, RawMemory.ALL, JAVA_BYTE, key, source.keyBytes);
            pinner.read(receive.peer, key, source.keyBytes, source.address, target, read);
            source.start += target.bytes();
            source.address += target.bytes();
            read.endsRemoteFragment = source.start == source.end;
            if (read.endsRemoteFragment) {
                spareFragments.addLast(incoming.unread.removeFirst());
            }
        }
        return true;
    }

    /** Retires finished reads in message order, since reads over different devices can finish out of order. */
    private void afterRead(Transfer receive) {
        Incoming incoming = incomingOf(receive);
        boolean freesRemoteFragment = false;
        while (incoming.running.peekFirst() instanceof Read read && read.isDone) {
            freesRemoteFragment |= read.endsRemoteFragment;
            retire(receive, incoming.running.removeFirst());
        }
        // Receives that have been waiting to read go first.
        for (int left = waiting.size(); left > 0 && (startReads(waiting.getFirst()) || readsRunning == 0); left--) {
            Transfer next = waiting.removeFirst();
            incomingOf(next).isWaiting = false;
            advance(next);
        }
        if (incoming.isAborted) {
            if (abort(receive)) {
                transfers.complete(receive);
            }
            return;
        }
        if (receive.rendezvous().movedBytes == receive.messageBytes) {
            sender.send(receive, Packets.FIN);
            return;
        }
        advance(receive);
        if (freesRemoteFragment) {
            askForMore(receive);
        }
    }

    private void retire(Transfer receive, Read read) {
        Fragment target = requireNonNull(read.target);
        if (!read.hasLanded || incomingOf(receive).hasStopped) {
            // The receive stays unfinished until the peer is known to be lost.
            stop(incomingOf(receive));
        } else if (target.isBounced()) {
            receive.fillNext(target.address(), target.bytes());
        } else {
            receive.rendezvous().movedBytes += target.bytes();
        }
        pinner.unpin(target);
        readsRunning--;
        read.receive = null;
        spareReads.addLast(read);
    }

    private void askForMore(Transfer receive) {
        if (!incomingOf(receive).hasStopped && incomingOf(receive).announcedEnd < receive.messageBytes) {
            sender.send(receive, Packets.GET_DONE);
        }
    }

    private static Incoming incomingOf(Transfer receive) {
        RendezvousState state = receive.rendezvous();
        if (state.incoming == null) {
            state.incoming = new Incoming();
        }
        return state.incoming;
    }

    private static void stop(Incoming incoming) {
        incoming.hasStopped = true;
        incoming.unread.clear();
    }
}
