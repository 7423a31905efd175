package jmpi.internal.engine.fault;

import java.nio.ByteBuffer;
import java.util.BitSet;

/**
 * One packet of an {@link Agreement}.
 *
 * @param sequence counts a communicator's agreements
 * @param sender a rank of the communicator
 */
record AgreementMessage(Kind kind, int sequence, int sender, Decision value) {
    enum Kind {
        CONTRIBUTE,
        PREPARE,
        PREPARED,
        COMMIT
    }

    private static final int HEADER_BYTES = 1 + 5 * Integer.BYTES + Long.BYTES;

    static AgreementMessage decode(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        Kind kind = Kind.values()[in.get()];
        int sequence = in.getInt();
        int sender = in.getInt();
        int flags = in.getInt();
        int acknowledged = in.getInt();
        long id = in.getLong();
        byte[] dead = new byte[in.getInt()];
        in.get(dead);
        return new AgreementMessage(
                kind,
                sequence,
                sender,
                new Decision(flags, acknowledged, id, BitSet.valueOf(dead), BitSet.valueOf(in)));
    }

    @SuppressWarnings("EnumOrdinal")
    byte[] encode() {
        byte[] dead = value.dead().toByteArray();
        byte[] exited = value.exited().toByteArray();
        return ByteBuffer.allocate(HEADER_BYTES + dead.length + exited.length)
                .put((byte) kind.ordinal())
                .putInt(sequence)
                .putInt(sender)
                .putInt(value.flags())
                .putInt(value.acknowledged())
                .putLong(value.id())
                .putInt(dead.length)
                .put(dead)
                .put(exited)
                .array();
    }
}
