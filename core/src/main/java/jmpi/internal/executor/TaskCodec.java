package jmpi.internal.executor;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.Serializable;
import java.util.concurrent.Callable;
import jmpi.internal.objects.JavaSerialization;
import org.jspecify.annotations.Nullable;

/** Turns tasks and their outcomes into bytes, by Java serialisation. */
final class TaskCodec {
    private static final JavaSerialization<Object> CODEC = new JavaSerialization<>(Object.class);

    record Outcome(@Nullable Object value, @Nullable Throwable failure) implements Serializable {}

    private TaskCodec() {}

    static byte[] encode(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        CODEC.encode(value, bytes);
        return bytes.toByteArray();
    }

    static Object decode(byte[] bytes) throws IOException {
        return CODEC.decode(new ByteArrayInputStream(bytes));
    }

    /** Returns the encoded {@link Outcome} of an encoded task, whatever that throws. */
    static byte[] run(byte[] task) {
        try {
            return encode(new Outcome(((Callable<?>) decode(task)).call(), null));
        } catch (Throwable e) {
            return encodeFailure(e);
        }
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
