package jmpi.grid.format;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import jmpi.Buf;
import jmpi.MpiException;
import jmpi.MpiFile;

/**
 * Reads the small parts of a file that all ranks need. Each read is collective, so that all ranks find the same fault.
 *
 * @param name what errors call the file
 */
public record FileBytes(MpiFile file, String name) {
    /** Returns little-endian bytes. The file must still have the view that it was opened with. */
    public ByteBuffer read(long position, int length) {
        byte[] bytes = new byte[length];
        if (file.readAtAll(position, Buf.of(bytes)).count() < length) {
            throw cut(position + length, file.size());
        }
        return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    public MpiException cut(long neededBytes, long presentBytes) {
        return bad("is cut short: it has " + presentBytes + " bytes, but needs " + neededBytes);
    }

    /** Returns an exception whose message is the file's name followed by {@code what}. */
    public MpiException bad(String what) {
        return new MpiException(MpiException.Reason.IO, name + " " + what);
    }
}
