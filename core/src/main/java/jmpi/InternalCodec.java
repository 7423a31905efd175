package jmpi;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import jmpi.internal.services.objects.ObjectCodec;

/** Gives one of jmpi's own codecs the public type. */
record InternalCodec<T>(ObjectCodec<T> codec) implements Codec<T> {
    @Override
    public void encode(T value, OutputStream out) throws IOException {
        codec.encode(value, out);
    }

    @Override
    public T decode(InputStream in) throws IOException {
        return codec.decode(in);
    }
}
