package jmpi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import jmpi.internal.objects.JavaSerialization;

/**
 * Turns objects into bytes and back.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
    /**
     * Returns the codec of Java serialisation. It honours the JVM's serial filter, as set by {@code jdk.serialFilter},
     * and finds classes by the calling thread's context class loader.
     */
    @SuppressWarnings("unchecked")
    static <T> Codec<T> serialization(Class<T> type) {
        // The class of a primitive stands for that of its box, as Kotlin's Int::class.java does.
        JavaSerialization<T> codec = new JavaSerialization<>((Class<T>)
                MethodType.methodType(requireNonNull(type, "type")).wrap().returnType());
        return new Codec<>() {
            @Override
            public void encode(T value, OutputStream out) throws IOException {
                codec.encode(value, out);
            }

            @Override
            public T decode(InputStream in) throws IOException {
                return codec.decode(in);
            }
        };
    }

    /** Writes one object. */
    void encode(T value, OutputStream out) throws IOException;

    /** Reads one object from a stream that ends after it. */
    T decode(InputStream in) throws IOException;
}
