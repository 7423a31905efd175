package jmpi.internal.services.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BlockLayout;
import jmpi.internal.comm.CommImpl;
import org.jspecify.annotations.Nullable;

/** The lines of a UTF-8 file that begin in one rank's equal part of its bytes. */
public final class TextShare extends InputStream {
    private static final byte[] BYTE_ORDER_MARK = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final int SCAN_BYTES = 8192;

    /** On NFS each read is a round trip. */
    private static final int READ_BYTES = 256 << 10;

    /** The end of a file whose size says nothing, such as one in {@code /proc}. Rank 0 gets all of it. */
    private static final long UNKNOWN = Long.MAX_VALUE;

    private final LocalFile file;
    private long position;
    private long end;

    private TextShare(LocalFile file) {
        this.file = file;
    }

    /** Collective. The caller has entered the guard. */
    public static Stream<String> lines(OpenFiles files, CommImpl comm, Path path) {
        files.awaitClosed(comm, path, false);
        List<TextShare> opened = new ArrayList<>();
        Runnable close = () -> opened.forEach(share -> FileErrors.attempt("close", path, share.file::close));
        try {
            FileErrors.runOnAll(comm, "open", path, () -> {
                FileLookup.refresh(path);
                if (Files.exists(path) && !Files.isRegularFile(path)) {
                    throw new FileSystemException(path.toString(), null, "it is not a regular file");
                }
                opened.add(new TextShare(LocalFile.open(path, Set.of(StandardOpenOption.READ))));
                opened.getFirst().findEnd();
            });
            TextShare share = opened.getFirst();
            long size = comm.collectives.bcast(share.end, 0);
            FileErrors.runOnAll(comm, "read", path, () -> share.limitTo(size, comm.rank(), comm.size()));
            BufferedReader reader = new BufferedReader(
                    new InputStreamReader(new BufferedInputStream(share, READ_BYTES), UTF_8.newDecoder()));
            Spliterator<String> lines =
                    new Spliterators.AbstractSpliterator<>(Long.MAX_VALUE, Spliterator.ORDERED | Spliterator.NONNULL) {
                        @Override
                        public boolean tryAdvance(Consumer<? super String> action) {
                            String line = nextLine(reader, path);
                            if (line != null) {
                                action.accept(line);
                            }
                            return line != null;
                        }
                    };
            return StreamSupport.stream(lines, false).onClose(close);
        } catch (MpiException e) {
            close.run();
            throw e;
        }
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        ByteBuffer room = ByteBuffer.wrap(into, offset, (int) Math.min(length, end - position));
        file.read(room, position);
        int count = room.position() - offset;
        position += count;
        if (room.hasRemaining() && end != UNKNOWN) {
            throw new EOFException("it became shorter during the read");
        }
        return count == 0 && length > 0 ? -1 : count;
    }

    private static @Nullable String nextLine(BufferedReader reader, Path path) {
        try {
            return reader.readLine();
        } catch (CharacterCodingException e) {
            throw FileErrors.of("read", path, new IOException("it is not UTF-8 text", e));
        } catch (IOException e) {
            throw FileErrors.of("read", path, e);
        }
    }

    private void findEnd() throws IOException {
        long size = file.size();
        end = file.endsAt(size) ? size : UNKNOWN;
    }

    private void limitTo(long size, int rank, int ranks) throws IOException {
        ByteBuffer head = ByteBuffer.allocate(BYTE_ORDER_MARK.length);
        file.read(head, 0);
        if (head.getShort(0) == (short) 0xFFFE || head.getShort(0) == (short) 0xFEFF) {
            throw new IOException("it is UTF-16 text; save it as UTF-8");
        }
        long first = Arrays.equals(head.array(), BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length : 0;
        if (size == UNKNOWN) {
            position = first;
            end = rank == 0 ? UNKNOWN : first;
            return;
        }
        BlockLayout parts = BlockLayout.even(size - first, ranks);
        position = lineStart(first + parts.offset(rank), first, size);
        end = lineStart(first + parts.offset(rank) + parts.count(rank), first, size);
    }

    /** Returns the offset of the first line that starts at or after {@code from}. A line ends with LF, CR LF or CR. */
    private long lineStart(long from, long first, long size) throws IOException {
        ByteBuffer block = ByteBuffer.allocate(SCAN_BYTES + 1);
        for (long at = from - 1; from > first && at < size - 1; at += SCAN_BYTES) {
            file.read(block.clear(), at);
            for (int i = 0; i < block.position() - 1; i++) {
                if (block.get(i) == '\n' || (block.get(i) == '\r' && block.get(i + 1) != '\n')) {
                    return Math.min(size, at + i + 1);
                }
            }
        }
        return from > first ? size : first;
    }
}
