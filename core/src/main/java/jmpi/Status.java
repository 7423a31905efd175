package jmpi;

import java.util.Objects;
import jmpi.internal.engine.p2p.Transfer;
import jmpi.internal.engine.p2p.UnexpectedMessage;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. Immutable. */
public final class Status {
    /** The status of a send. */
    static final Status EMPTY = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, Type.BYTE, 0, false);

    static final Status CANCELLED = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, Type.BYTE, 0, true);
    static final Status FROM_NULL_RANK = new Status(Comm.NULL_RANK, Comm.ANY_TAG, Type.BYTE, 0, false);

    private static final int RECENT_BITS = 8;
    /** Most receives repeat an earlier one, so that they need no new object. Races are harmless: fields are final. */
    private static final @Nullable Status[] RECENT = new Status[1 << RECENT_BITS];

    private final int source;
    private final int tag;
    private final Type type;
    private final long bytes;
    private final long count;
    private final boolean cancelled;

    private Status(int source, int tag, Type type, long bytes, boolean cancelled) {
        this.source = source;
        this.tag = tag;
        this.type = type;
        this.bytes = bytes;
        this.count = type.byteSize() == 0 ? 0 : bytes / type.byteSize();
        this.cancelled = cancelled;
    }

    @SuppressWarnings("ReferenceEquality")
    static Status of(int source, int tag, Type type, long bytes) {
        int index = (int) ((((bytes << 20) + ((long) tag << 10) + source) * 0x9E37_79B9_7F4A_7C15L)
                >>> (Long.SIZE - RECENT_BITS));
        Status status = RECENT[index];
        if (status == null
                || status.source != source
                || status.tag != tag
                || status.type != type
                || status.bytes != bytes) {
            status = new Status(source, tag, type, bytes, false);
            RECENT[index] = status;
        }
        return status;
    }

    /** Describes a transfer that has succeeded. A loop passes its last status, which is often the same. */
    @SuppressWarnings("ReferenceEquality")
    static Status of(Transfer done, Type type, @Nullable Status last) {
        int source = (int) (done.envelope >> Integer.SIZE);
        if (done.isSend || done.cancelled || source < 0) {
            return done.cancelled ? CANCELLED : done.isSend ? EMPTY : FROM_NULL_RANK;
        }
        int tag = (int) done.envelope;
        return last != null
                        && last.source == source
                        && last.tag == tag
                        && last.bytes == done.messageBytes
                        && last.type == type
                ? last
                : of(source, tag, type, done.messageBytes);
    }

    /** Describes a probed message, or with null that of the null rank. */
    static Status of(@Nullable UnexpectedMessage message) {
        return message == null
                ? FROM_NULL_RANK
                : of(message.source(), message.tag(), Type.of(message.element()), message.bytes());
    }

    /** {@code MPI_SOURCE}: returns the sender's rank in the communicator. */
    public int source() {
        return source;
    }

    /** {@code MPI_TAG}: returns the message's tag. */
    public int tag() {
        return tag;
    }

    /** Returns the type that {@link #count} counts: the receive buffer's, or for a probe the type that was sent. */
    public Type type() {
        return type;
    }

    /** {@code MPI_Get_count}: returns the number of whole items in the message. */
    public long count() {
        return count;
    }

    /** Returns the message's length in bytes. */
    public long byteSize() {
        return bytes;
    }

    /**
     * {@code MPI_Get_count}: returns the message's length in items of any type, or {@link Comm#UNDEFINED} if it ends
     * inside one.
     */
    public long count(Type other) {
        if (other.byteSize() == 0) {
            return bytes == 0 ? 0 : Comm.UNDEFINED;
        }
        return bytes % other.byteSize() == 0 ? bytes / other.byteSize() : Comm.UNDEFINED;
    }

    /**
     * {@code MPI_Get_elements}: as {@link #count(Type)}, but counts the predefined elements that the type's items are
     * made of.
     */
    public long elementCount(Type other) {
        long elements = other.datatype.map.elementsIn(bytes);
        return elements < 0 ? Comm.UNDEFINED : elements;
    }

    /** {@code MPI_Test_cancelled}: tells whether the receive was cancelled, and so got no message. */
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Status that
                && source == that.source
                && tag == that.tag
                && type.equals(that.type)
                && bytes == that.bytes
                && cancelled == that.cancelled;
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, tag, type, bytes, cancelled);
    }

    @Override
    public String toString() {
        return cancelled ? "cancelled" : type + "[" + count() + "] from rank " + source + " with tag " + tag;
    }
}
