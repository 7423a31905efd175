package jmpi.internal.services.rma;

import jmpi.ffi.RawMemory;
import jmpi.internal.base.memory.Element;
import jmpi.internal.base.reduce.Predefined;
import jmpi.internal.transport.spi.Transport;
import org.jspecify.annotations.Nullable;

/**
 * A message to a target's server, as words: kind, operation, element and run count; the tag of the reply; each run's
 * displacement and length; then data. A reply of another length than expected is a refusal, so a bare acknowledgement
 * is one byte.
 */
final class RmaRequest {
    enum Kind {
        /** Carries its data. Like {@link #UPDATE} it has no reply; the next {@link #FLUSH} reports a refusal. */
        PUT,
        /** One run, whose data follows as a message of its own, with the reply's tag plus one. */
        LONG_PUT,
        GET,
        UPDATE,
        FETCH_AND_UPDATE,
        FLUSH,
        /** Requests about locks carry one word of data, and so do their replies. */
        LOCK_SHARED,
        LOCK_EXCLUSIVE,
        UNLOCK_SHARED,
        UNLOCK_EXCLUSIVE,
        /** Carries for how long the origin has been refused. The reply is as {@link RemoteLocks#lockGlobal} says. */
        LOCK_GLOBAL_SHARED,
        LOCK_GLOBAL_EXCLUSIVE,
        /** Carries the generation. */
        UNLOCK_GLOBAL,
        /** Says that a rank of the target's host has released a lock. */
        RETRY_LOCK
    }

    static final int TAG = 0;
    static final int MAX_BYTES = Transport.SAFE_PAYLOAD_BYTES;
    static final int HEADER_BYTES = 2 * Long.BYTES;
    static final int RUN_BYTES = 2 * Long.BYTES;
    static final int ACK_BYTES = 1;

    private static final Kind[] KINDS = Kind.values();
    private static final int SWAP = 0xFF;
    private static final int FIELD_MASK = 0xFF;

    private final long address;

    /** Reads requests at an address. */
    RmaRequest(long address) {
        this.address = address;
    }

    /** Returns a request's words, with room for its data after them. */
    static long[] write(
            Kind kind, @Nullable AtomicUpdate update, int replyTag, long[] runs, int runCount, long dataBytes) {
        long[] words = new long[(int) Math.ceilDiv(dataStart(runCount) + dataBytes, Long.BYTES)];
        words[0] = kind.ordinal() | (long) runCount << Integer.SIZE;
        if (update != null) {
            words[0] |= (update.operation() == null ? SWAP : update.operation().ordinal()) << Byte.SIZE
                    | update.element().ordinal() << Short.SIZE;
        }
        words[1] = replyTag;
        System.arraycopy(runs, 0, words, 2, 2 * runCount);
        return words;
    }

    static int dataStart(int runCount) {
        return HEADER_BYTES + RUN_BYTES * runCount;
    }

    Kind kind() {
        return KINDS[field(0)];
    }

    AtomicUpdate update() {
        int operation = field(Byte.SIZE);
        return new AtomicUpdate(
                operation == SWAP ? null : Predefined.ofOrdinal(operation), Element.ofOrdinal(field(Short.SIZE)));
    }

    int replyTag() {
        return (int) RawMemory.getLong(address + Long.BYTES);
    }

    int runCount() {
        return (int) (RawMemory.getLong(address) >>> Integer.SIZE);
    }

    long runStart(int run) {
        return RawMemory.getLong(address + dataStart(run));
    }

    long runBytes(int run) {
        return RawMemory.getLong(address + dataStart(run) + Long.BYTES);
    }

    long data() {
        return address + dataStart(runCount());
    }

    long dataWord() {
        return RawMemory.getLong(data());
    }

    private int field(int shift) {
        return (int) (RawMemory.getLong(address) >>> shift) & FIELD_MASK;
    }
}
