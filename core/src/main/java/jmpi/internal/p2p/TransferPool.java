package jmpi.internal.p2p;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jmpi.internal.memory.ContiguousMemory;
import jmpi.internal.memory.Element;
import jmpi.internal.memory.Memory;
import jmpi.internal.operation.CompletionQueue;
import org.jspecify.annotations.Nullable;

/** Makes and ends transfers, reuses them, and finds them by the ids that packets carry. */
final class TransferPool {
    private static final int MAX_SPARES = 1024;

    final CompletionQueue completions;

    private @Nullable Transfer spare;
    private int spares;
    /** Also what keeps an send buffer from being collected. */
    private @Nullable Transfer[] byId = new Transfer[0];

    private int[] freeIds = new int[0];
    private int freeIdCount;

    TransferPool(CompletionQueue completions) {
        this.completions = completions;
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
        transfer.candidates = null;
        transfer.signature = 0;
        transfer.isRendezvous = false;
        transfer.lastCheckedNs = 0;
        transfer.context = context;
        transfer.envelope = envelope;
        transfer.element = element;
        transfer.memory = memory;
        transfer.offset = offset;
        transfer.bytes = bytes;
        transfer.movedBytes = 0;
        transfer.done = false;
        transfer.cancelled = false;
        if (memory.heap != null) {
            memory.retain();
        }
        return transfer;
    }

    /** Returns the transfer's id, giving it one if it has none. */
    int identify(Transfer transfer) {
        if (transfer.id == Transfer.NO_ID) {
            if (freeIdCount == 0) {
                grow();
            }
            transfer.id = freeIds[--freeIdCount];
            byId[transfer.id] = transfer;
        }
        return transfer.id;
    }

    Transfer withId(long id) {
        return requireNonNull(byId[(int) id]);
    }

    /** Returns those that have an id. */
    List<Transfer> identified() {
        return Stream.of(byId).filter(Objects::nonNull).toList();
    }

    void complete(Transfer transfer) {
        if (transfer.id != Transfer.NO_ID) {
            byId[transfer.id] = null;
            freeIds[freeIdCount++] = transfer.id;
            transfer.id = Transfer.NO_ID;
        }
        transfer.keepsEarlyData = false;
        transfer.pipelineStartNs = 0;
        if (transfer.memory.heap != null) {
            transfer.memory.release();
        }
        transfer.memory = ContiguousMemory.ADDRESSES;
        transfer.done = true;
        if (transfer.onComplete != null || transfer.sleepers != null) {
            completions.complete(transfer);
        }
    }

    void recycle(Transfer transfer) {
        transfer.failure = null;

        if (spares < MAX_SPARES) {
            transfer.newer = spare;
            spare = transfer;
            spares++;
        }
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
