package mpi;

import java.nio.channels.NonReadableChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import jmpi.MpiException;
import mpjdev.MPJDevException;
import org.jspecify.annotations.Nullable;

/** A failed call. It is unchecked, as in MPJ Express, so that sources of both dialects compile. */
public class MPIException extends MPJDevException {
    private static final long serialVersionUID = 1;

    /** ROMIO's classes for the values of {@code errno} that the JDK tells apart only by their texts. */
    private static final Map<String, Integer> CLASSES_BY_TEXT = Map.of(
            "No space left", MPI.ERR_NO_SPACE,
            "Disk quota exceeded", MPI.ERR_QUOTA,
            "Read-only file system", MPI.ERR_READ_ONLY,
            "File name too long", MPI.ERR_BAD_FILE,
            "Is a directory", MPI.ERR_BAD_FILE,
            "Not a directory", MPI.ERR_BAD_FILE,
            "Too many levels of symbolic links", MPI.ERR_BAD_FILE);

    /** One of the {@code ERR_} constants. */
    private final int errorClass;

    public MPIException() {
        this(MPI.ERR_OTHER, null, null);
    }

    public MPIException(String message) {
        this(MPI.ERR_OTHER, message, null);
    }

    public MPIException(Throwable cause) {
        this(MPI.ERR_OTHER, cause.toString(), cause);
    }

    MPIException(int errorClass, String message) {
        this(errorClass, message, null);
    }

    MPIException(int errorClass, @Nullable String message, @Nullable Throwable cause) {
        super(message, cause);
        this.errorClass = errorClass;
    }

    static MPIException of(MpiException failure) {
        int errorClass = switch (failure.reason()) {
            case RANK -> MPI.ERR_RANK;
            case TAG -> MPI.ERR_TAG;
            case COUNT -> MPI.ERR_COUNT;
            case TYPE -> MPI.ERR_TYPE;
            case OPERATION -> MPI.ERR_OP;
            case BUFFER -> MPI.ERR_BUFFER;
            case TRUNCATED -> MPI.ERR_TRUNCATE;
            case STATE ->
                switch (failure.getCause()) {
                    case NonWritableChannelException _ -> MPI.ERR_READ_ONLY;
                    case NonReadableChannelException _ -> MPI.ERR_ACCESS;
                    case null, default -> MPI.ERR_OTHER;
                };
            case UNREACHABLE, SYSTEM, ABORTED -> MPI.ERR_OTHER;
            case PROCESS_FAILED -> MPI.ERR_PROC_FAILED;
            case REVOKED -> MPI.ERR_REVOKED;
            case SPAWN -> MPI.ERR_SPAWN;
            case PORT -> MPI.ERR_PORT;
            case NAME -> MPI.ERR_SERVICE;
            case IO -> classOfFileError(failure.getCause());
            case NO_MEMORY -> MPI.ERR_NO_MEM;
            case SETTING -> MPI.ERR_ARG;
            case TOPOLOGY -> MPI.ERR_TOPOLOGY;
            case EPOCH -> MPI.ERR_RMA_SYNC;
            case RANGE -> MPI.ERR_DISP;
            case CODEC -> MPI.ERR_CONVERSION;
        };
        return new MPIException(errorClass, Job.withAdviceOnThreads(String.valueOf(failure.getMessage())), failure);
    }

    private static int classOfFileError(@Nullable Throwable cause) {
        return switch (cause) {
            case null -> MPI.ERR_IO;
            case NoSuchFileException _ -> MPI.ERR_NO_SUCH_FILE;
            case AccessDeniedException _ -> MPI.ERR_ACCESS;
            case FileAlreadyExistsException _ -> MPI.ERR_FILE_EXISTS;
            default -> {
                String message = String.valueOf(cause.getMessage());
                String afterPath = message.substring(message.lastIndexOf(':') + 1);
                yield CLASSES_BY_TEXT.entrySet().stream()
                        .filter(known -> afterPath.contains(known.getKey()))
                        .map(Map.Entry::getValue)
                        .findFirst()
                        .orElse(MPI.ERR_IO);
            }
        };
    }

    /** Returns the same as {@link #getErrorClass}. */
    public int getErrorCode() {
        return errorClass;
    }

    /** {@code MPI_Error_class}: returns one of the {@code ERR_} constants of {@link MPI}. */
    public int getErrorClass() {
        return errorClass;
    }
}
