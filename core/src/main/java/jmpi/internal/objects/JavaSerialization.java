package jmpi.internal.objects;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;

/** Java serialisation. A stream takes the JVM's filter by itself. */
public record JavaSerialization<T>(Class<T> type) implements ObjectCodec<T> {
    /** The default would look for classes where jmpi was loaded, which need not see the program's. */
    private static final class ContextLoaderStream extends ObjectInputStream {
        ContextLoaderStream(InputStream in) throws IOException {
            super(in);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws ClassNotFoundException {
            Class<?> primitive = Class.forPrimitiveName(description.getName());
            return primitive != null
                    ? primitive
                    : Class.forName(
                            description.getName(), false, Thread.currentThread().getContextClassLoader());
        }
    }

    @Override
    public void encode(T value, OutputStream out) throws IOException {
        try (ObjectOutputStream objects = new ObjectOutputStream(out)) {
            objects.writeObject(value);
        }
    }

    @Override
    public T decode(InputStream in) throws IOException {
        try (ObjectInputStream objects = new ContextLoaderStream(in)) {
            return type.cast(objects.readObject());
        } catch (ClassNotFoundException | ClassCastException e) {
            throw new IOException(e);
        }
    }
}
