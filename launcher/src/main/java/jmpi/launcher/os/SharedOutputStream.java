package jmpi.launcher.os;

import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** An output stream that many writers share without ever sharing a line. */
public final class SharedOutputStream {
    private final String name;
    private final OutputStream stream;
    private final boolean isTty;
    private @Nullable Object ownerOfOpenLine;
    private boolean hasFailed;

    SharedOutputStream(String name, FileDescriptor descriptor, boolean isTty) {
        this.name = name;
        this.stream = new BufferedOutputStream(new FileOutputStream(descriptor), 1 << 16);
        this.isTty = isTty;
    }

    public boolean isTty() {
        return isTty;
    }

    /**
     * Writes {@code text}, with {@code tag} before each line. If it ends inside a line, the same writer may continue
     * it; another writer starts a new one.
     */
    public synchronized void write(Object writer, byte[] tag, byte[] text) throws IOException {
        int length = text.length;
        if (length == 0 || hasFailed) {
            return;
        }
        try {
            if (!writer.equals(ownerOfOpenLine)) {
                if (ownerOfOpenLine != null) {
                    stream.write('\n');
                }
                stream.write(tag);
            }
            int start = 0;
            for (int end = 1; tag.length > 0 && end < length; end++) {
                if (text[end - 1] == '\n') {
                    stream.write(text, start, end - start);
                    stream.write(tag);
                    start = end;
                }
            }
            stream.write(text, start, length - start);
            stream.flush();
            ownerOfOpenLine = text[length - 1] == '\n' ? null : writer;
        } catch (IOException e) {
            hasFailed = true;
            throw new IOException("cannot write to " + name + ": " + e.getMessage(), e);
        }
    }
}
