package jmpi.internal.services.objects;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;

/** Turns objects into bytes and back. */
public interface ObjectCodec<T> {
    void encode(T value, OutputStream out) throws IOException;

    T decode(InputStream in) throws IOException;
}
