package jmpi.internal.services.executor;

import static java.util.Objects.requireNonNull;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.ObjectStreamException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import jmpi.internal.services.objects.RootType;
import jmpi.internal.services.records.RecordShape;
import org.jspecify.annotations.Nullable;

/** Turns tasks and their outcomes into bytes, by Java serialisation, which it extends to records and optionals. */
final class TaskCodec {
    /** A task's exception. Any other outcome is the task's result itself, which is shorter. */
    record Failure(Throwable thrown) implements Serializable {}

    /** Stands in for what a Kotlin lambda without a result returns, which is not serialisable. */
    private record KotlinUnit(Class<?> type) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                return type.getField("INSTANCE").get(null);
            } catch (ReflectiveOperationException e) {
                throw new InvalidObjectException("cannot find Kotlin's Unit", e);
            }
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record RecordStandIn(Class<?> type, @Nullable Object[] components) implements Serializable {
        private Object readResolve() throws ObjectStreamException {
            try {
                return requireNonNull(RecordShape.of(type)).constructor().newInstance(components);
            } catch (ReflectiveOperationException e) {
                throw new InvalidObjectException("cannot make a " + type.getName(), e);
            }
        }
    }

    private record OptionalStandIn(@Nullable Object value) implements Serializable {
        private Object readResolve() {
            return Optional.ofNullable(value);
        }
    }

    private static final class Writer extends ObjectOutputStream {
        final Set<SharedValue> shared = new LinkedHashSet<>(0);

        Writer(OutputStream out) throws IOException {
            super(out);
            enableReplaceObject(true);
        }

        @Override
        protected Object replaceObject(Object object) throws IOException {
            if (object instanceof SharedHandle<?> handle && handle.onManager != null) {
                shared.add(handle.onManager);
            }
            try {
                return switch (object) {
                    case Serializable _ -> BulkArray.suits(object) ? new BulkArray(object) : object;
                    case Optional<?> optional -> new OptionalStandIn(optional.orElse(null));
                    case Object _
                    when RecordShape.of(object.getClass()) instanceof RecordShape shape ->
                        new RecordStandIn(shape.type(), shape.componentsOf(object));
                    default ->
                        object.getClass().getName().equals("kotlin.Unit") ? new KotlinUnit(object.getClass()) : object;
                };
            } catch (ReflectiveOperationException e) {
                throw new IOException(
                        "cannot read the components of a " + object.getClass().getName(), e);
            }
        }
    }

    private static final class Reader extends ObjectInputStream {
        private final @Nullable SharedValues copies;

        Reader(InputStream in, @Nullable SharedValues copies) throws IOException {
            super(in);
            this.copies = copies;
            enableResolveObject(copies != null);
        }

        @Override
        protected Class<?> resolveClass(ObjectStreamClass description) throws ClassNotFoundException {
            return RootType.load(description.getName());
        }

        @Override
        protected Object resolveObject(Object object) {
            if (object instanceof SharedHandle<?> handle) {
                handle.onWorker = requireNonNull(copies).get(handle.id);
            }
            return object;
        }
    }

    private TaskCodec() {}

    /** Returns the shared values that the object holds, of which only the ids are written. */
    static Set<SharedValue> encode(@Nullable Object object, OutputStream out) throws IOException {
        Writer objects = new Writer(out);
        objects.writeObject(object);
        objects.flush();
        return objects.shared;
    }

    /** @param copies null on the manager */
    static Object decode(InputStream in, @Nullable SharedValues copies) throws IOException {
        try {
            return new Reader(in, copies).readObject();
        } catch (ClassNotFoundException e) {
            throw new IOException(e);
        }
    }

    /** Returns the encoded outcome of an encoded task, whatever that throws. */
    static byte[] run(byte[] task, SharedValues copies) {
        try {
            copies.checkInitialized();
            return bytesOf(((Callable<?>) decode(new ByteArrayInputStream(task), copies)).call());
        } catch (Throwable e) {
            return encodeFailure(e);
        }
    }

    static byte[] encodeFailure(Throwable failure) {
        try {
            return bytesOf(new Failure(failure));
        } catch (Throwable notSerializable) {
            RuntimeException substitute = new RuntimeException(failure.toString());
            substitute.setStackTrace(failure.getStackTrace());
            return encodeFailure(substitute);
        }
    }

    static Throwable decodeFailure(byte[] encoded) {
        try {
            return ((Failure) decode(new ByteArrayInputStream(encoded), null)).thrown;
        } catch (IOException e) {
            return e;
        }
    }

    private static byte[] bytesOf(@Nullable Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        var _ = encode(value, bytes);
        return bytes.toByteArray();
    }
}
