package jmpi.nativempi.job;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.transport.spi.RemoteWrites;
import org.jspecify.annotations.Nullable;

/**
 * Moves a long message as one message of the C MPI, from the sender's own memory to the receiver's. A grant is a posted
 * receive, and its key is that receive's tag.
 *
 * <p>The send is synchronous. So when the receiver hears that the send is done, the receive has been matched, and
 * cancelling the receive does nothing. The receiver can thus end every grant in the same way, used or not.
 */
final class MessageWrites implements RemoteWrites {
    /** MPI's counts are {@code int}s. */
    private static final long MAX_BYTES = 1 << 30;

    /** Each grant has a tag of its own, and every MPI allows tags up to this number. */
    private static final int MAX_GRANTS = 32_767;

    /** A request, and what it is for. */
    private static final class Operation {
        final long request;
        final int tag;
        long bytes;

        /** Keeps the buffer from being collected. */
        @Nullable
        Memory memory;

        @Nullable
        Completion completion;

        Operation(long request, int tag) {
            this.request = request;
            this.tag = tag;
        }
    }

    private final Requests requests;
    private final Arena arena;
    private final List<Operation> receives = new ArrayList<>();
    private final ArrayDeque<Operation> spareReceives = new ArrayDeque<>();
    private final ArrayDeque<Operation> sends = new ArrayDeque<>();
    private final ArrayDeque<Operation> spareSends = new ArrayDeque<>();

    MessageWrites(Requests requests, Arena arena) {
        this.requests = requests;
        this.arena = arena;
    }

    @Override
    public boolean needsPins(int peer) {
        return true;
    }

    /**
     * Refuses memory that has gaps, or that the user could free while the C MPI uses it. Such data travels in packets.
     */
    @Override
    public boolean canWriteFrom(int peer, Memory source) {
        return source.nativeAddress(0) != Memory.NO_ADDRESS
                && (source.closableSegment() == null || (source.lifetime() != null && source.isOpen()));
    }

    @Override
    public boolean open(int peer, Memory target, long offset, long bytes, long keyAddress, Grant grant) {
        if (!canWriteFrom(peer, target) || (spareReceives.isEmpty() && receives.size() == MAX_GRANTS)) {
            return false;
        }
        if (spareReceives.isEmpty()) {
            receives.add(new Operation(arena.allocate(JAVA_LONG).address(), Frame.TAG + 1 + receives.size()));
            spareReceives.addLast(receives.getLast());
        }
        Operation receive = spareReceives.removeLast();
        receive.memory = target;
        grant.bytes = Math.min(bytes, MAX_BYTES);
        grant.keyBytes = Long.BYTES;
        grant.holding = receive;
        RawMemory.putLong(keyAddress, receive.tag);
        requests.receive(target.nativeAddress(offset), grant.bytes, peer, receive.tag, receive.request);
        return true;
    }

    @Override
    public void close(int peer, Grant grant) {
        end((Operation) requireNonNull(grant.holding));
        grant.holding = null;
    }

    @Override
    public boolean write(int peer, long keyAddress, Memory source, long offset, long bytes, Completion completion) {
        if (!canWriteFrom(peer, source)) {
            return false;
        }
        Operation send =
                spareSends.isEmpty() ? new Operation(arena.allocate(JAVA_LONG).address(), 0) : spareSends.removeLast();
        send.bytes = bytes;
        send.memory = source;
        send.completion = completion;
        requests.sendSynchronously(
                source.nativeAddress(offset), bytes, peer, (int) RawMemory.getLong(keyAddress), send.request);
        sends.addLast(send);
        return true;
    }

    boolean isSending() {
        return !sends.isEmpty();
    }

    boolean isIdle() {
        return sends.isEmpty() && spareReceives.size() == receives.size();
    }

    /** Tests one send, and tells whether it was complete. Its completion runs only if the rank is still open. */
    boolean poll(boolean isOpen) {
        if (!(sends.pollFirst() instanceof Operation send)) {
            return false;
        }
        if (!requests.isDone(send.request)) {
            sends.addLast(send);
            return false;
        }
        Completion completion = requireNonNull(send.completion);
        send.completion = null;
        send.memory = null;
        spareSends.addLast(send);
        if (isOpen) {
            completion.onPutDone(send.bytes);
        }
        return true;
    }

    /** Ends the grants of receives that the program never waited for. No peer may still be sending. */
    void closeAll() {
        receives.stream().filter(receive -> receive.memory != null).forEach(this::end);
    }

    private void end(Operation receive) {
        requests.finishOrCancel(receive.request);
        receive.memory = null;
        spareReceives.addLast(receive);
    }
}
