package mpi;

import java.nio.file.InvalidPathException;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.LongSupplier;
import jmpi.MpiFile;
import org.jspecify.annotations.Nullable;

/**
 * A file that a communicator's ranks have opened together. Of the hints, only {@code cb_buffer_size},
 * {@code striping_unit} and {@code striping_factor} have an effect.
 */
public final class File extends FileAccesses {
    private static final Map<Integer, OpenOption> OPTIONS = Map.of(
            MPI.MODE_CREATE,
            StandardOpenOption.CREATE,
            MPI.MODE_EXCL,
            StandardOpenOption.CREATE_NEW,
            MPI.MODE_APPEND,
            StandardOpenOption.APPEND,
            MPI.MODE_DELETE_ON_CLOSE,
            StandardOpenOption.DELETE_ON_CLOSE,
            MPI.MODE_RDONLY | MPI.MODE_RDWR,
            StandardOpenOption.READ,
            MPI.MODE_WRONLY | MPI.MODE_RDWR,
            StandardOpenOption.WRITE);

    private final Map<String, String> hints = new LinkedHashMap<>();
    private FileView view = new FileView(0, MPI.BYTE, MPI.BYTE, "native");

    /** {@code MPI_File_open}. */
    public File(Comm comm, String filename, int amode) {
        this(comm, filename, amode, MPI.INFO_NULL);
    }

    /** {@code MPI_File_open}. */
    public File(Comm comm, String filename, int amode, Info info) {
        super(amode);
        errors.run(() -> {
            if (!(comm.core() instanceof jmpi.Comm ranks)) {
                throw new MPIException(MPI.ERR_COMM, "comm is an Intercomm");
            }
            file = ranks.open(pathOf(filename), optionsOf(amode));
            takeHints(info);
        });
    }

    /** {@code MPI_File_close}. */
    public void close() {
        errors.run(() -> {
            MpiFile closing = open();
            file = null;
            closing.closeAll();
        });
    }

    /** {@code MPI_File_delete}. */
    public static void delete(String filename) {
        new Errors(Errhandler.RETURN).run(() -> MpiFile.delete(Job.current(), pathOf(filename)));
    }

    /** {@code MPI_File_delete}. */
    public static void delete(String filename, Info info) {
        delete(filename);
    }

    /** {@code MPI_File_set_size}. */
    public void setSize(long size) {
        errors.run(() -> open().setSize(checked(size)));
    }

    /** {@code MPI_File_preallocate}. */
    public void preallocate(long size) {
        errors.run(() -> open().preallocate(checked(size)));
    }

    /** {@code MPI_File_get_size}. */
    public long getSize() {
        return errors.call(() -> open().size());
    }

    /** {@code MPI_File_get_group}. */
    public Group getGroup() {
        return new Group(errors.call(() -> open().group()));
    }

    /** {@code MPI_File_get_amode}. */
    public int getAMode() {
        return amode;
    }

    /** {@code MPI_File_set_info}. */
    public void setInfo(Info info) {
        errors.run(() -> takeHints(info));
    }

    /** {@code MPI_File_get_info}. */
    public Info getInfo() {
        return new Info(hints);
    }

    /** {@code MPI_File_set_view}. */
    public void setView(long offset, Datatype etype, Datatype filetype, String datarep) {
        setView(offset, etype, filetype, datarep, MPI.INFO_NULL);
    }

    /** {@code MPI_File_set_view}: the representation {@code internal} is {@code native}. */
    public void setView(long offset, Datatype etype, Datatype filetype, String datarep, Info info) {
        errors.run(() -> {
            MpiFile.Representation representation = switch (datarep.toLowerCase(Locale.ROOT)) {
                case "native", "internal" -> MpiFile.Representation.NATIVE;
                case "external32" -> MpiFile.Representation.EXTERNAL32;
                default ->
                    throw new MPIException(
                            MPI.ERR_UNSUPPORTED_DATAREP,
                            "datarep is '" + datarep + "' but must be native, internal or external32");
            };
            long displacement =
                    offset == MPI.DISPLACEMENT_CURRENT ? open().byteOffset(open().sharedPosition()) : checked(offset);
            Layout items = Datatype.committedLayoutOf(etype);
            Layout pattern = Datatype.committedLayoutOf(filetype);
            long itemBytes = items.type().byteSize();
            if (itemBytes > 0 && pattern.type().byteSize() % itemBytes != 0) {
                throw new MPIException(MPI.ERR_ARG, "filetype must consist of items of etype");
            }
            open().setView(displacement, items.type(), pattern.type(), representation);
            view = new FileView(displacement, kept(etype), kept(filetype), datarep);
            takeHints(info);
        });
    }

    /** {@code MPI_File_get_view}. */
    public FileView getView() {
        return new FileView(view.getDisp(), kept(view.getEType()), kept(view.getFileType()), view.getDataRep());
    }

    /** {@code MPI_File_seek}. */
    public void seek(long offset, int whence) {
        errors.run(() -> seekable().seek(checked(offset + originOf(whence, open()::position))));
    }

    /** {@code MPI_File_get_position}. */
    public long getPosition() {
        return errors.call(() -> open().position());
    }

    /** {@code MPI_File_get_byte_offset}. */
    public long getByteOffset(long offset) {
        return errors.call(() -> open().byteOffset(checked(offset)));
    }

    /** {@code MPI_File_seek_shared}. */
    public void seekShared(long offset, int whence) {
        errors.run(() -> {
            // All ranks' earlier accesses must be over before any rank looks where they have led.
            open().setAtomic(open().isAtomic());
            open().seekShared(checked(offset + originOf(whence, open()::sharedPosition)));
        });
    }

    /** {@code MPI_File_get_position_shared}. */
    public long getPositionShared() {
        return errors.call(() -> open().sharedPosition());
    }

    /** {@code MPI_File_get_type_extent}: as {@link Datatype#getExtent}, since a type has the same extent in a file. */
    public int getTypeExtent(Datatype type) {
        return type.getExtent();
    }

    /** {@code MPI_File_set_atomicity}. */
    public void setAtomicity(boolean atomicity) {
        errors.run(() -> open().setAtomic(atomicity));
    }

    /** {@code MPI_File_get_atomicity}. */
    public boolean getAtomicity() {
        return errors.call(() -> open().isAtomic());
    }

    /** {@code MPI_File_sync}. */
    public void sync() {
        errors.run(() -> open().sync());
    }

    /** {@code MPI_File_set_errhandler}. */
    public void setErrhandler(Errhandler errhandler) {
        errors.set(errhandler);
    }

    /** {@code MPI_File_get_errhandler}. */
    public Errhandler getErrhandler() {
        return errors.handler;
    }

    /** {@code MPI_File_call_errhandler}. */
    public void callErrhandler(int errorCode) {
        errors.raise(errorCode);
    }

    /** ROMIO's prefix for the kind of file system is no part of the path. */
    private static Path pathOf(String filename) {
        if (filename.isEmpty()) {
            throw new MPIException(MPI.ERR_NO_SUCH_FILE, "filename is empty");
        }
        try {
            return Path.of(filename.replaceFirst("^(ufs|nfs|lustre|gpfs):", ""));
        } catch (InvalidPathException e) {
            throw new MPIException(MPI.ERR_BAD_FILE, e.getMessage(), e);
        }
    }

    private static OpenOption[] optionsOf(int amode) {
        boolean isReadOnly = (amode & MPI.MODE_RDONLY) != 0;
        if (Integer.bitCount(amode & (MPI.MODE_RDONLY | MPI.MODE_WRONLY | MPI.MODE_RDWR)) != 1
                || (isReadOnly && (amode & (MPI.MODE_CREATE | MPI.MODE_EXCL)) != 0)) {
            throw new MPIException(
                    MPI.ERR_AMODE,
                    "amode must have one of MODE_RDONLY, MODE_WRONLY and MODE_RDWR, and cannot create a read-only file");
        }
        if ((amode & MPI.MODE_SEQUENTIAL) != 0 && (amode & MPI.MODE_RDWR) != 0) {
            throw new MPIException(MPI.ERR_AMODE, "amode cannot have both MODE_SEQUENTIAL and MODE_RDWR");
        }
        int effective = (amode & MPI.MODE_CREATE) == 0 ? amode & ~MPI.MODE_EXCL : amode;
        return OPTIONS.entrySet().stream()
                .filter(option -> (effective & option.getKey()) != 0)
                .map(Map.Entry::getValue)
                .toArray(OpenOption[]::new);
    }

    /** The program may free a derived type, both the one that it gave and the one that it gets. */
    private static Datatype kept(Datatype type) {
        return type.isPredefined ? type : type.dup();
    }

    private long originOf(int whence, LongSupplier current) {
        return switch (whence) {
            case MPI.SEEK_SET -> 0;
            case MPI.SEEK_CUR -> current.getAsLong();
            case MPI.SEEK_END -> open().endPosition();
            default ->
                throw new MPIException(
                        MPI.ERR_ARG, "whence is " + whence + " but must be one of the MPI.SEEK_ constants");
        };
    }

    private void takeHints(@Nullable Info info) {
        Map<String, String> given = Info.hintsOf(info);
        hints.putAll(given);
        if (given.getOrDefault("striping_unit", given.get("cb_buffer_size")) instanceof String bytes
                && bytes.matches("[1-9]\\d{3,7}")) {
            open().setStripeBytes(Integer.parseInt(bytes) & -64);
        }
        if (given.get("striping_factor") instanceof String count && count.matches("[1-9]\\d{0,3}")) {
            open().setStripeCount(Integer.parseInt(count));
        }
    }
}
