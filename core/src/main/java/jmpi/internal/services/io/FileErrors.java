package jmpi.internal.services.io;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import jmpi.MpiException;
import jmpi.internal.base.datatype.BufferDescriptor;
import jmpi.internal.comm.CommImpl;
import org.jspecify.annotations.Nullable;

/** Turns a failure on one rank into the same exception on all. */
public final class FileErrors {
    /** A failure travels in this many bytes. */
    static final int TEXT_BYTES = 8192;

    /** A char takes up to 3 bytes in UTF-8. */
    private static final int MAX_TEXT_CHARS = TEXT_BYTES / 3;

    /** Something that a rank does to a file. */
    public interface Step {
        void run() throws IOException;
    }

    private FileErrors() {}

    /** The action completes "cannot ...". */
    static MpiException of(String action, Path path, IOException cause) {
        String why = switch (cause) {
            case NoSuchFileException _ -> "no such file or folder";
            case AccessDeniedException _ -> "permission denied";
            case FileAlreadyExistsException _ -> "it already exists";
            case FileSystemException known when known.getReason() != null -> known.getReason();
            default -> Objects.requireNonNullElse(cause.getMessage(), cause.toString());
        };
        return new MpiException(MpiException.Reason.IO, "cannot " + action + " " + path + ": " + why, cause);
    }

    static @Nullable MpiException attempt(String action, Path path, Step step) {
        try {
            step.run();
            return null;
        } catch (IOException e) {
            return of(action, path, e);
        } catch (RuntimeException refusedByTheJdk) {
            return of(action, path, new IOException(refusedByTheJdk));
        }
    }

    static void run(String action, Path path, Step step) {
        if (attempt(action, path, step) instanceof MpiException failure) {
            throw failure;
        }
    }

    /** Collectively takes a step, and throws on all ranks if it failed on any. */
    static void runOnAll(CommImpl comm, String action, Path path, Step step) {
        throwOnAll(comm, path, attempt(action, path, step));
    }

    /** As {@link #runOnAll}, for a step of rank 0 alone. */
    static void runOnFirst(CommImpl comm, String action, Path path, Step step) {
        runOnAll(comm, action, path, comm.rank() == 0 ? step : () -> {});
    }

    static void throwOnAll(CommImpl comm, Path path, @Nullable MpiException own) {
        int failed = -comm.collectives.allReduceMax(own == null ? -comm.size() : -comm.rank());
        if (failed < comm.size()) {
            byte[] text = encode(own);
            comm.collectives.bcast(BufferDescriptor.of(text), failed);
            throw own != null ? own : decode(comm, failed, path, text);
        }
    }

    static byte[] encode(@Nullable MpiException failure) {
        return Arrays.copyOf(failure == null ? new byte[0] : textOf(failure), TEXT_BYTES);
    }

    /** Returns the failure as UTF-8. A text that is too long is cut in the middle, since the cause is at its end. */
    static byte[] textOf(MpiException failure) {
        String text = (failure.getCause() instanceof Throwable cause
                        ? cause.getClass().getSimpleName()
                        : "") + " " + failure.getMessage();
        if (text.length() > MAX_TEXT_CHARS) {
            text = text.substring(0, MAX_TEXT_CHARS / 2) + "..."
                    + text.substring(text.length() - MAX_TEXT_CHARS / 2 + 1);
        }
        return text.getBytes(UTF_8);
    }

    static MpiException decode(CommImpl comm, int rank, Path path, byte[] text) {
        String[] parts = new String(text, UTF_8).replace("\0", "").split(" ", 2);
        MpiException failure = new MpiException(
                MpiException.Reason.IO,
                comm.runtime.transports.processes().worldRanksOf(comm.context.peer(rank)),
                parts[1] + " (on rank " + rank + ")");
        failure.initCause(
                switch (parts[0]) {
                    case "NoSuchFileException" -> new NoSuchFileException(String.valueOf(path));
                    case "AccessDeniedException" -> new AccessDeniedException(String.valueOf(path));
                    case "FileAlreadyExistsException" -> new FileAlreadyExistsException(String.valueOf(path));
                    default -> new IOException(parts[1]);
                });
        return failure;
    }
}
