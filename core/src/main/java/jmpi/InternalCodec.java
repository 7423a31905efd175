package jmpi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.Map;
import jmpi.internal.services.objects.ObjectCodec;
import jmpi.internal.services.records.RecordCodec;

/** Gives one of jmpi's own codecs the public type. */
record InternalCodec<T>(ObjectCodec<T> codec) implements Codec<T> {
    private record UsersCodec<T>(Codec<T> codec) implements ObjectCodec<T> {
        @Override
        public void encode(T value, OutputStream out) throws IOException {
            codec.encode(value, out);
        }

        @Override
        public T decode(InputStream in) throws IOException {
            return codec.decode(in);
        }
    }

    static <T> Codec<T> of(java.lang.reflect.Type type, Codec.ForType<?>... codecs) {
        Map<Class<?>, ObjectCodec<?>> byType = new HashMap<>();
        for (Codec.ForType<?> each : codecs) {
            if (each.type().isPrimitive() || byType.put(each.type(), implOf(each.codec())) != null) {
                throw new MpiException(
                        MpiException.Reason.CODEC, each.type().getName() + " is primitive, or is given two codecs");
            }
        }
        return new InternalCodec<>(new RecordCodec<>(type, byType));
    }

    static <T> ObjectCodec<T> implOf(Codec<T> codec) {
        return codec instanceof InternalCodec<T> own ? own.codec : new UsersCodec<>(codec);
    }

    @Override
    public void encode(T value, OutputStream out) throws IOException {
        codec.encode(value, out);
    }

    @Override
    public T decode(InputStream in) throws IOException {
        return codec.decode(in);
    }
}
