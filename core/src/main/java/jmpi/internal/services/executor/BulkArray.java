package jmpi.internal.services.executor;

import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.reflect.Array;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.base.datatype.BufferViews;
import jmpi.internal.base.memory.ContiguousMemory;
import jmpi.internal.base.memory.Memory;

/**
 * Stands in for a long array of numbers. Java serialisation would convert them one by one, in a loop that a cold JVM
 * interprets.
 */
final class BulkArray implements Serializable {
    private static final long serialVersionUID = 1;
    private static final int MIN_LENGTH = 1 << 14;

    private transient Object array;

    BulkArray(Object array) {
        this.array = array;
    }

    static boolean suits(Object object) {
        return (object instanceof double[]
                        || object instanceof float[]
                        || object instanceof long[]
                        || object instanceof int[])
                && Array.getLength(object) >= MIN_LENGTH;
    }

    private void writeObject(ObjectOutputStream out) throws IOException {
        out.writeObject(array.getClass());
        out.writeInt(Array.getLength(array));
        BufferDescriptor all = BufferViews.ofRow(array, "array", 0);
        byte[] chunk = new byte[MIN_LENGTH];
        Memory staged = ContiguousMemory.ofArray(chunk, chunk.length);
        for (long done = 0; done < all.bytes; done += chunk.length) {
            int bytes = (int) Math.min(chunk.length, all.bytes - done);
            Memory.copy(all.memory, done, staged, 0, bytes);
            out.write(chunk, 0, bytes);
        }
    }

    private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
        array = Array.newInstance(((Class<?>) in.readObject()).componentType(), in.readInt());
        BufferDescriptor all = BufferViews.ofRow(array, "array", 0);
        byte[] chunk = new byte[MIN_LENGTH];
        Memory staged = ContiguousMemory.ofArray(chunk, chunk.length);
        for (long done = 0; done < all.bytes; done += chunk.length) {
            int bytes = (int) Math.min(chunk.length, all.bytes - done);
            in.readFully(chunk, 0, bytes);
            Memory.copy(staged, 0, all.memory, done, bytes);
        }
    }

    private Object readResolve() {
        return array;
    }
}
