package jmpi;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.invoke.MethodType;
import jmpi.internal.services.objects.JavaSerialization;
import jmpi.internal.services.records.RecordCodec;

/**
 * Turns objects into bytes and back.
 *
 * @param <T> the type of the objects
 */
public interface Codec<T> {
    /**
     * Returns the codec of Java serialisation. It honours the JVM's serial filter, as set by {@code jdk.serialFilter},
     * and finds classes by the calling thread's context class loader.
     *
     * <p>Decoding refuses an object of another type before it runs any of its code. An {@code Object[]} whose items all
     * fit an array type is decoded as that.
     */
    @SuppressWarnings("unchecked")
    static <T> Codec<T> serialization(Class<T> type) {
        // The class of a primitive stands for that of its box, as Kotlin's Int::class.java does.
        return new InternalCodec<>(new JavaSerialization<>((Class<T>)
                MethodType.methodType(requireNonNull(type, "type")).wrap().returnType()));
    }

    /**
     * Returns a compact and fast codec for a record, or a data class of Kotlin's. Its components may be primitives,
     * their boxes, strings, enums, the values of {@code java.time}, UUIDs, big numbers, arrays, lists, sets, maps and
     * their entries, optionals, other records, and sealed interfaces of those. Decoding makes only the types that these
     * declare. A set or map arrives with its items in the sender's order, but encoding refuses one that has a
     * comparator, since that cannot travel.
     *
     * @throws MpiException if the type holds anything else, with the path to that
     */
    static <T> Codec<T> of(Class<T> type) {
        return new InternalCodec<>(RecordCodec.of(type));
    }

    /** As {@link #of(Class)}, for a generic type such as {@code List<Point>}. */
    static <T> Codec<T> of(GenericType<T> type) {
        return new InternalCodec<>(type.codec());
    }

    /** As {@link #of(Class)}, where some types inside it have codecs of their own. */
    static <T> Codec<T> of(Class<T> type, ForType<?>... codecs) {
        return InternalCodec.of(type, codecs);
    }

    /** As {@link #of(GenericType)}, where some types inside it have codecs of their own. */
    static <T> Codec<T> of(GenericType<T> type, ForType<?>... codecs) {
        return InternalCodec.of(type.type(), codecs);
    }

    /** Says that a codec is to be used wherever a component or an item is declared with exactly this type. */
    static <T> ForType<T> forType(Class<T> type, Codec<T> codec) {
        return new ForType<>(requireNonNull(type, "type"), requireNonNull(codec, "codec"));
    }

    /**
     * What {@link #forType} returns.
     *
     * @param <T> the type
     * @param type its class
     * @param codec it is never given null
     */
    record ForType<T>(Class<T> type, Codec<T> codec) {}

    /** Writes one object. */
    void encode(T value, OutputStream out) throws IOException;

    /** Reads one object from a stream that ends after it. */
    T decode(InputStream in) throws IOException;
}
