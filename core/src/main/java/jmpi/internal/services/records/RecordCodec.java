package jmpi.internal.services.records;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.lang.reflect.Type;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import jmpi.internal.services.objects.ObjectCodec;

/**
 * Encodes a value by its declared type, so that no class's name travels, and none can be named by a peer. Four bytes
 * come first, a hash of the type's structure. For null they are inverted, and nothing follows.
 */
public final class RecordCodec<T> implements ObjectCodec<T> {
    private static final ClassValue<RecordCodec<?>> BY_CLASS = new ClassValue<>() {
        @Override
        protected RecordCodec<?> computeValue(Class<?> type) {
            return new RecordCodec<>(type);
        }
    };

    private final Type type;
    private final Format format;
    private final int hash;

    public RecordCodec(Type type) {
        this(type, Map.of());
    }

    /** @param codecs for the types inside it that have their own */
    public RecordCodec(Type type, Map<Class<?>, ObjectCodec<?>> codecs) {
        Formats formats = new Formats(codecs);
        this.type = type;
        this.format = formats.of(type);
        this.hash = formats.structure.toString().hashCode();
    }

    private RecordCodec(RecordCodec<?> item) {
        this.type = item.type;
        this.format = new ContainerFormats.OfCollection(ArrayList::new, item.format);
        this.hash = item.hash + 1;
    }

    @SuppressWarnings("unchecked")
    public static <T> RecordCodec<T> of(Class<T> type) {
        return (RecordCodec<T>) BY_CLASS.get(type);
    }

    /** Tells whether a type is made of records that Java serialisation would refuse. */
    public static boolean isOnlyWayFor(Class<?> type) {
        if (type.isArray()) {
            return isOnlyWayFor(type.componentType());
        }
        return !Serializable.class.isAssignableFrom(type)
                && (RecordShape.of(type) != null
                        || (type.isSealed()
                                && type.isInterface()
                                && Stream.of(type.getPermittedSubclasses()).allMatch(RecordCodec::isOnlyWayFor)));
    }

    @Override
    public ObjectCodec<List<T>> forLists() {
        return new RecordCodec<>(this);
    }

    @Override
    public void encode(T value, OutputStream stream) throws IOException {
        Output out = new Output(stream);
        out.room(Integer.BYTES).putInt(value == null ? ~hash : hash);
        try {
            if (value != null) {
                format.write(value, out);
            }
        } catch (ClassCastException e) {
            throw new IOException("the object is no " + type.getTypeName(), e);
        }
        out.flush();
    }

    @Override
    @SuppressWarnings({"unchecked", "NullAway"})
    public T decode(InputStream stream) throws IOException {
        Input in = new Input(stream);
        int found = in.atLeast(Integer.BYTES).getInt();
        if (found == ~hash) {
            return null;
        }
        if (found != hash) {
            throw new IOException("the message holds no " + type.getTypeName()
                    + ", or another version of it, or came from another codec");
        }
        try {
            return (T) format.read(in);
        } catch (IllegalArgumentException | DateTimeException | ArithmeticException | ClassCastException e) {
            throw new IOException("the message is no valid " + type.getTypeName(), e);
        }
    }
}
