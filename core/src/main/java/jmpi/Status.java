package jmpi;

import java.util.Objects;
import jmpi.internal.memory.Element;
import jmpi.internal.p2p.Arrival;
import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. Immutable. */
public final class Status {
    /** The status of a send. */
    static final Status EMPTY = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, Element.BYTE, 0, false);

    static final Status CANCELLED = new Status(Comm.ANY_SOURCE, Comm.ANY_TAG, Element.BYTE, 0, true);
    static final Status FROM_NULL_RANK = new Status(Comm.NULL_RANK, Comm.ANY_TAG, Element.BYTE, 0, false);

    private static final int RECENT_BITS = 8;
    /** Most receives repeat an earlier one, so that they need no new object. Races are harmless: fields are final. */
    private static final @Nullable Status[] RECENT = new Status[1 << RECENT_BITS];

    private final int source;
    private final int tag;
    private final Element element;
    final long bytes;
    private final boolean cancelled;

    private Status(int source, int tag, Element element, long bytes, boolean cancelled) {
        this.source = source;
        this.tag = tag;
        this.element = element;
        this.bytes = bytes;
        this.cancelled = cancelled;
    }

    static Status of(int source, int tag, Element element, long bytes) {
        int index = (int) ((((bytes << 20) + ((long) tag << 10) + source) * 0x9E37_79B9_7F4A_7C15L)
                >>> (Long.SIZE - RECENT_BITS));
        Status status = RECENT[index];
        if (status == null
                || status.source != source
                || status.tag != tag
                || status.element != element
                || status.bytes != bytes) {
            status = new Status(source, tag, element, bytes, false);
            RECENT[index] = status;
        }
        return status;
    }

    static Status of(Arrival message) {
        return of(message.source(), message.tag(), message.element(), message.bytes());
    }

    /** Returns the sender's rank in the communicator. */
    public int source() {
        return source;
    }

    /** Returns the message's tag. */
    public int tag() {
        return tag;
    }

    /** Returns the type that {@link #count} counts: the receive buffer's, or for a probe the type that was sent. */
    public Type type() {
        return Type.of(element);
    }

    /** Returns the number of elements in the message. */
    public long count() {
        return element.countIn(bytes);
    }

    /** Tells whether the receive was cancelled, and so got no message. */
    public boolean isCancelled() {
        return cancelled;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Status that
                && source == that.source
                && tag == that.tag
                && element == that.element
                && bytes == that.bytes
                && cancelled == that.cancelled;
    }

    @Override
    public int hashCode() {
        return Objects.hash(source, tag, element, bytes, cancelled);
    }

    @Override
    public String toString() {
        return cancelled ? "cancelled" : element + "[" + count() + "] from rank " + source + " with tag " + tag;
    }
}
