package jmpi.internal.engine.p2p;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.memory.Memory;
import jmpi.internal.engine.operation.CompletionQueue;
import org.jspecify.annotations.Nullable;

/** Makes and ends transfers, reuses them, and finds them by the ids that packets carry. */
public final class TransferPool {
    private static final int MAX_SPARES = 1024;

    final CompletionQueue completions;

    private @Nullable Transfer spare;

    private int spares;

    /** Transfers by id. This reference also keeps a send buffer from being collected while a peer reads it. */
    private @Nullable Transfer[] byId = new Transfer[0];

    private int[] freeIds = new int[0];

    private int freeIdCount;

    TransferPool(CompletionQueue completions) {
        this.completions = completions;
    }

    /** Takes back a transfer that is done, has no partner, and has neither failed nor been cancelled. */
    public void recycle(Transfer transfer) {
        if (spares < MAX_SPARES) {
            transfer.newer = spare;
            spare = transfer;
            spares++;
        }
    }

    Transfer start(
            boolean isSend,
            int peer,
            long context,
            long envelope,
            Element element,
            Memory memory,
            long offset,
            long bytes) {
        Transfer transfer = spare;
        if (transfer == null) {
            transfer = new Transfer();
        } else {
            spare = transfer.newer;
            transfer.newer = null;
            spares--;
        }
        transfer.isSend = isSend;
        transfer.peer = peer;
        transfer.context = context;
        transfer.envelope = envelope;
        transfer.element = element;
        transfer.memory = memory;
        transfer.offset = offset;
        transfer.bytes = bytes;
        transfer.done = false;
        if (memory.heap != null) {
            memory.retain();
        }
        return transfer;
    }

    /** Returns the transfer's id, giving it one if it has none. */
    int identify(Transfer transfer) {
        RendezvousState state = transfer.rendezvous();
        if (state.id == RendezvousState.NO_ID) {
            if (freeIdCount == 0) {
                grow();
            }
            state.id = freeIds[--freeIdCount];
            byId[state.id] = transfer;
        }
        return state.id;
    }

    Transfer withId(long id) {
        return requireNonNull(byId[(int) id]);
    }

    /** Returns the transfers that have an id. */
    List<Transfer> identified() {
        return Stream.of(byId).filter(Objects::nonNull).toList();
    }

    void complete(Transfer transfer) {
        if (transfer.rendezvous != null) {
            endRendezvous(transfer.rendezvous);
        }
        if (transfer.memory.heap != null) {
            transfer.memory.release();
        }
        transfer.memory = ContiguousMemory.ADDRESSES;
        transfer.done = true;
        if (transfer.onComplete != null || transfer.sleepers != null) {
            completions.complete(transfer);
        }
    }

    private void endRendezvous(RendezvousState state) {
        if (state.id != RendezvousState.NO_ID) {
            byId[state.id] = null;
            freeIds[freeIdCount++] = state.id;
            state.id = RendezvousState.NO_ID;
        }
        if (state.lease != null) {
            state.lease.release();
            state.lease = null;
        }
        state.isSending = false;
        state.keepsEarlyData = false;
    }

    private void grow() {
        int old = byId.length;
        byId = Arrays.copyOf(byId, Math.max(16, 2 * old));
        freeIds = new int[byId.length];
        for (int id = byId.length - 1; id >= old; id--) {
            freeIds[freeIdCount++] = id;
        }
    }
}
