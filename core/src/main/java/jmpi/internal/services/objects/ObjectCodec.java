package jmpi.internal.services.objects;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;

/** Turns objects into bytes and back. */
public interface ObjectCodec<T> {
    void encode(T value, OutputStream out) throws IOException;

    T decode(InputStream in) throws IOException;

    /** Returns the codec for many objects in one message. */
    default ObjectCodec<List<T>> forLists() {
        return new ListCodec<>(this);
    }
}
