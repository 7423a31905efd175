package jmpi.internal.services.objects;

import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Java serialisation, with the check of {@link RootType}. A stream takes the JVM's filter by itself. */
public record JavaSerialization<T>(Class<T> type) implements ObjectCodec<T> {
    private static final class Writer extends ObjectOutputStream {
        /** Null once the first class has been written. */
        private @Nullable Object root;

        Writer(OutputStream out, @Nullable Object root) throws IOException {
            super(out);
            this.root = root;
        }

        @Override
        protected void annotateClass(Class<?> type) throws IOException {
            if (root != null) {
                RootType.write(root, this);
                root = null;
            }
        }

        @Override
        protected void annotateProxyClass(Class<?> type) throws IOException {
            annotateClass(type);
        }
    }

    private static final class Reader extends ObjectInputStream {
        private interface Lookup {
            Class<?> find() throws IOException, ClassNotFoundException;
        }

        private final Class<?> wanted;
        private boolean isChecked;

        Reader(InputStream in, Class<?> wanted) throws IOException {
            super(in);
            this.wanted = wanted;
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws IOException, ClassNotFoundException {
            return checked(() -> RootType.load(description.getName()));
        }

        @Override
        protected Class<?> resolveProxyClass(String[] interfaces) throws IOException, ClassNotFoundException {
            return checked(() -> super.resolveProxyClass(interfaces));
        }

        private Class<?> checked(Lookup lookup) throws IOException, ClassNotFoundException {
            if (isChecked) {
                return lookup.find();
            }
            isChecked = true;
            try {
                Class<?> first = lookup.find();
                RootType.check(wanted, first, this);
                return first;
            } catch (ClassNotFoundException e) {
                // Wrap the exception: after a ClassNotFoundException, the stream would go on to read the fields.
                throw new IOException(e);
            }
        }
    }

    /** A list travels as an array, so that each class is described once, and the items' type is checked first. */
    @Override
    @SuppressWarnings("unchecked")
    public ObjectCodec<List<T>> forLists() {
        JavaSerialization<T[]> arrays = new JavaSerialization<>((Class<T[]>) type.arrayType());
        return new ObjectCodec<>() {
            @Override
            public void encode(List<T> values, OutputStream out) throws IOException {
                arrays.encode(values.toArray((T[]) Array.newInstance(type, 0)), out);
            }

            @Override
            public List<T> decode(InputStream in) throws IOException {
                return Arrays.asList(arrays.decode(in));
            }
        };
    }

    @Override
    public void encode(T value, OutputStream out) throws IOException {
        try (ObjectOutputStream objects = new Writer(out, value)) {
            objects.writeObject(value);
        }
    }

    @Override
    public T decode(InputStream in) throws IOException {
        try (ObjectInputStream objects = new Reader(in, type)) {
            Object root = objects.readObject();
            if (root instanceof Object[] items && !type.isInstance(root) && Object[].class.isAssignableFrom(type)) {
                root = Arrays.copyOf(items, items.length, type.asSubclass(Object[].class));
            }
            return type.cast(root);
        } catch (ClassNotFoundException | ClassCastException | ArrayStoreException e) {
            throw new IOException(e);
        }
    }
}
