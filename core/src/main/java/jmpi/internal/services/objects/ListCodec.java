package jmpi.internal.services.objects;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;

/** Objects one after another, each behind its length, since a codec reads a stream that ends after its object. */
record ListCodec<T>(ObjectCodec<T> item) implements ObjectCodec<List<T>> {
    @Override
    public void encode(List<T> values, OutputStream stream) throws IOException {
        DataOutputStream out = new DataOutputStream(stream);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        out.writeInt(values.size());
        for (T value : values) {
            bytes.reset();
            item.encode(value, bytes);
            out.writeInt(bytes.size());
            bytes.writeTo(out);
        }
    }

    @Override
    public List<T> decode(InputStream stream) throws IOException {
        DataInputStream in = new DataInputStream(stream);
        List<T> values = new ArrayList<>();
        for (int left = in.readInt(); left > 0; left--) {
            values.add(item.decode(new ByteArrayInputStream(in.readNBytes(Math.max(0, in.readInt())))));
        }
        return values;
    }
}
