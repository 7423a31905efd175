package mpi;

import java.util.Arrays;
import java.util.function.IntFunction;
import jmpi.Buf;

/** Packs and unpacks. Objects are packed as their length in bytes, and then those bytes. */
final class Packing {
    private Packing() {}

    /** For objects, it is only what they need beside their own bytes. */
    static int size(int count, Datatype type) {
        Layout layout = Datatype.layoutOf(type);
        return layout.base() == Base.OBJECT
                ? Integer.BYTES
                : Counts.narrow(
                        Counts.times(Counts.checkCount(count), layout.type().byteSize()));
    }

    /** @param target gives the array, once it is known how long that must be */
    static int pack(Span data, IntFunction<byte[]> target, int position) {
        if (data.hasObjects()) {
            byte[] bytes = ObjectFormat.encode(ObjectSlots.read(data));
            return pack(Buf.of(bytes), target, pack(Buf.of(new int[] {bytes.length}), target, position));
        }
        return pack(data.view(), target, position);
    }

    static int unpack(byte[] source, int position, Span room) {
        Buf packed = Buf.of(source);
        if (!room.hasObjects()) {
            return (int) room.view().unpack(packed, position);
        }
        int[] length = new int[1];
        int start = (int) Buf.of(length).unpack(packed, position);
        if (length[0] < 0 || length[0] > source.length - start) {
            throw new MPIException(
                    MPI.ERR_CONVERSION,
                    "the objects at position " + position
                            + " are missing or cut short; send as many bytes as Pack returned, since Pack_size cannot count objects");
        }
        ObjectSlots.write(
                room,
                ObjectFormat.decode(Arrays.copyOfRange(source, start, start + length[0]), ObjectFormat.codecFor(room)));
        return start + length[0];
    }

    private static int pack(Buf data, IntFunction<byte[]> target, int position) {
        return (int) data.pack(Buf.of(target.apply(Counts.narrow(position + data.byteSize()))), position);
    }
}
