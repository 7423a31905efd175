package jmpi.internal.services.executor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InvalidObjectException;
import java.io.ObjectStreamException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import jmpi.internal.services.objects.JavaSerialization;
import org.jspecify.annotations.Nullable;

/** Turns tasks and their outcomes into bytes, by Java serialisation. */
final class TaskCodec {
    record Outcome(@Nullable Object value, @Nullable Throwable failure) implements Serializable {}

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

    private TaskCodec() {}

    static byte[] encodeTask(Callable<?> task) throws IOException {
        return encode(task);
    }

    static Outcome decodeOutcome(byte[] bytes) throws IOException {
        return decode(Outcome.class, bytes);
    }

    /** Returns the encoded {@link Outcome} of an encoded task, whatever that throws. */
    static byte[] run(byte[] task) {
        try {
            Object value = decode(Callable.class, task).call();
            if (value != null && value.getClass().getName().equals("kotlin.Unit")) {
                value = new KotlinUnit(value.getClass());
            }
            return encode(new Outcome(value, null));
        } catch (Throwable e) {
            return encodeFailure(e);
        }
    }

    private static byte[] encode(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        new JavaSerialization<>(Object.class).encode(value, bytes);
        return bytes.toByteArray();
    }

    private static <T> T decode(Class<T> type, byte[] bytes) throws IOException {
        return new JavaSerialization<>(type).decode(new ByteArrayInputStream(bytes));
    }

    private static byte[] encodeFailure(Throwable failure) {
        try {
            return encode(new Outcome(null, failure));
        } catch (Throwable notSerializable) {
            RuntimeException substitute = new RuntimeException(failure.toString());
            substitute.setStackTrace(failure.getStackTrace());
            return encodeFailure(substitute);
        }
    }
}
