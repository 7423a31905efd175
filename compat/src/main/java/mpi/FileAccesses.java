package mpi;

import java.nio.Buffer;
import java.util.function.Supplier;
import jmpi.MpiFile;
import org.jspecify.annotations.Nullable;

/** The reads and writes of a {@link File}. */
abstract class FileAccesses {
    /** As in MPI, a file's errors are thrown unless the program asks otherwise. */
    final Errors errors = new Errors(Errhandler.RETURN);

    @Nullable
    MpiFile file;

    final int amode;

    /** The split collective that has begun, and its name. */
    private jmpi.@Nullable Request split;

    private String splitName = "";

    FileAccesses(int amode) {
        this.amode = amode;
    }

    /** {@code MPI_File_read_at}. */
    public Status readAt(long offset, Object buf, int count, Datatype type) {
        return errors.call(() -> new Status(
                seekable().readAt(checked(offset), Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_read_at_all}. */
    public Status readAtAll(long offset, Object buf, int count, Datatype type) {
        return errors.call(() -> new Status(
                seekable().readAtAll(checked(offset), Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write_at}. */
    public Status writeAt(long offset, Object buf, int count, Datatype type) {
        return errors.call(() -> new Status(
                seekable().writeAt(checked(offset), Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write_at_all}. */
    public Status writeAtAll(long offset, Object buf, int count, Datatype type) {
        return errors.call(() -> new Status(
                seekable().writeAtAll(checked(offset), Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_iread_at}. */
    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .readAt(checked(offset), Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iread_at_all}. */
    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .readAtAll(checked(offset), Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iwrite_at}. */
    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .writeAt(checked(offset), Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iwrite_at_all}. */
    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .writeAtAll(checked(offset), Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_read}. */
    public Status read(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(seekable().read(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_read_all}. */
    public Status readAll(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(seekable().readAll(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write}. */
    public Status write(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(seekable().write(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write_all}. */
    public Status writeAll(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(seekable().writeAll(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_iread}. */
    public Request iRead(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(
                        seekable().nonblocking().read(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iread_all}. */
    public Request iReadAll(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .readAll(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iwrite}. */
    public Request iWrite(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(
                        seekable().nonblocking().write(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iwrite_all}. */
    public Request iWriteAll(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(seekable()
                        .nonblocking()
                        .writeAll(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_read_shared}. */
    public Status readShared(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(open().readShared(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write_shared}. */
    public Status writeShared(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(open().writeShared(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_iread_shared}. */
    public Request iReadShared(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(open().nonblocking()
                        .readShared(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_iwrite_shared}. */
    public Request iWriteShared(Buffer buf, int count, Datatype type) {
        return new Request(
                errors,
                errors.call(() -> Pending.of(open().nonblocking()
                        .writeShared(Span.of(buf, count, type).view()))));
    }

    /** {@code MPI_File_read_ordered}. */
    public Status readOrdered(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(open().readOrdered(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_write_ordered}. */
    public Status writeOrdered(Object buf, int count, Datatype type) {
        return errors.call(
                () -> new Status(open().writeOrdered(Span.of(buf, count, type).view())));
    }

    /** {@code MPI_File_read_at_all_begin}. */
    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) {
        begin(
                "readAtAll",
                () -> seekable()
                        .nonblocking()
                        .readAtAll(checked(offset), Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_read_at_all_end}. */
    public Status readAtAllEnd(Object buf) {
        return end("readAtAll");
    }

    /** {@code MPI_File_write_at_all_begin}. */
    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) {
        begin(
                "writeAtAll",
                () -> seekable()
                        .nonblocking()
                        .writeAtAll(checked(offset), Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_write_at_all_end}. */
    public Status writeAtAllEnd(Object buf) {
        return end("writeAtAll");
    }

    /** {@code MPI_File_read_all_begin}. */
    public void readAllBegin(Object buf, int count, Datatype type) {
        begin(
                "readAll",
                () -> seekable().nonblocking().readAll(Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_read_all_end}. */
    public Status readAllEnd(Object buf) {
        return end("readAll");
    }

    /** {@code MPI_File_write_all_begin}. */
    public void writeAllBegin(Object buf, int count, Datatype type) {
        begin(
                "writeAll",
                () -> seekable()
                        .nonblocking()
                        .writeAll(Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_write_all_end}. */
    public Status writeAllEnd(Object buf) {
        return end("writeAll");
    }

    /** {@code MPI_File_read_ordered_begin}. */
    public void readOrderedBegin(Object buf, int count, Datatype type) {
        begin(
                "readOrdered",
                () -> open().nonblocking().readOrdered(Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_read_ordered_end}. */
    public Status readOrderedEnd(Object buf) {
        return end("readOrdered");
    }

    /** {@code MPI_File_write_ordered_begin}. */
    public void writeOrderedBegin(Object buf, int count, Datatype type) {
        begin(
                "writeOrdered",
                () -> open().nonblocking()
                        .writeOrdered(Span.of(buf, count, type).view()));
    }

    /** {@code MPI_File_write_ordered_end}. */
    public Status writeOrderedEnd(Object buf) {
        return end("writeOrdered");
    }

    final MpiFile open() {
        if (file == null) {
            throw new MPIException(MPI.ERR_FILE, "the file was closed");
        }
        return file;
    }

    /** Returns the file for a call that does not use the shared pointer. */
    final MpiFile seekable() {
        if ((amode & MPI.MODE_SEQUENTIAL) != 0) {
            throw new MPIException(
                    MPI.ERR_UNSUPPORTED_OPERATION, "a file of MODE_SEQUENTIAL has only the shared pointer");
        }
        return open();
    }

    static long checked(long offsetOrSize) {
        if (offsetOrSize < 0) {
            throw new MPIException(MPI.ERR_ARG, "the offset or size is " + offsetOrSize + " but must not be negative");
        }
        return offsetOrSize;
    }

    private void begin(String name, Supplier<jmpi.Request> starter) {
        errors.run(() -> {
            if (split != null) {
                throw new MPIException(
                        MPI.ERR_REQUEST, "a file has one split collective at a time; call " + splitName + "End first");
            }
            split = starter.get();
            splitName = name;
        });
    }

    private Status end(String name) {
        return errors.call(() -> {
            if (!(split instanceof jmpi.Request begun && splitName.equals(name))) {
                throw new MPIException(MPI.ERR_REQUEST, name + "Begin was not called");
            }
            split = null;
            return new Status(begun.waitFor());
        });
    }
}
