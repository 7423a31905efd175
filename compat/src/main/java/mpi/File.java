package mpi;

import java.nio.Buffer;

/** Unsupported: jmpi has no file I/O, and everything here throws. The class exists so that sources compile. */
@SuppressWarnings("DoNotCallSuggester")
public final class File {
    /** {@code MPI_File_open}. */
    public File(Comm comm, String filename, int amode) {
        throw unsupported();
    }

    /** {@code MPI_File_open}. */
    public File(Comm comm, String filename, int amode, Info info) {
        throw unsupported();
    }

    /** {@code MPI_File_close}. */
    public void close() {
        throw unsupported();
    }

    /** {@code MPI_File_delete}. */
    public static void delete(String filename) {
        throw unsupported();
    }

    /** {@code MPI_File_delete}. */
    public static void delete(String filename, Info info) {
        throw unsupported();
    }

    /** {@code MPI_File_set_size}. */
    public void setSize(long size) {
        throw unsupported();
    }

    /** {@code MPI_File_preallocate}. */
    public void preallocate(long size) {
        throw unsupported();
    }

    /** {@code MPI_File_get_size}. */
    public long getSize() {
        throw unsupported();
    }

    /** {@code MPI_File_get_group}. */
    public Group getGroup() {
        throw unsupported();
    }

    /** {@code MPI_File_get_amode}. */
    public int getAMode() {
        throw unsupported();
    }

    /** {@code MPI_File_set_info}. */
    public void setInfo(Info info) {
        throw unsupported();
    }

    /** {@code MPI_File_get_info}. */
    public Info getInfo() {
        throw unsupported();
    }

    /** {@code MPI_File_set_view}. */
    public void setView(long offset, Datatype etype, Datatype filetype, String datarep) {
        throw unsupported();
    }

    /** {@code MPI_File_set_view}. */
    public void setView(long offset, Datatype etype, Datatype filetype, String datarep, Info info) {
        throw unsupported();
    }

    /** {@code MPI_File_get_view}. */
    public FileView getView() {
        throw unsupported();
    }

    /** {@code MPI_File_read_at}. */
    public Status readAt(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_at_all}. */
    public Status readAtAll(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_at}. */
    public Status writeAt(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_at_all}. */
    public Status writeAtAll(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iread_at}. */
    public Request iReadAt(long offset, Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iread_at_all}. */
    public Request iReadAtAll(long offset, Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iwrite_at}. */
    public Request iWriteAt(long offset, Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iwrite_at_all}. */
    public Request iWriteAtAll(long offset, Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read}. */
    public Status read(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_all}. */
    public Status readAll(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write}. */
    public Status write(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_all}. */
    public Status writeAll(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iread}. */
    public Request iRead(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iread_all}. */
    public Request iReadAll(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iwrite}. */
    public Request iWrite(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iwrite_all}. */
    public Request iWriteAll(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_seek}. */
    public void seek(long offset, int whence) {
        throw unsupported();
    }

    /** {@code MPI_File_get_position}. */
    public long getPosition() {
        throw unsupported();
    }

    /** {@code MPI_File_get_byte_offset}. */
    public long getByteOffset(long offset) {
        throw unsupported();
    }

    /** {@code MPI_File_read_shared}. */
    public Status readShared(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_shared}. */
    public Status writeShared(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iread_shared}. */
    public Request iReadShared(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_iwrite_shared}. */
    public Request iWriteShared(Buffer buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_ordered}. */
    public Status readOrdered(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_ordered}. */
    public Status writeOrdered(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_seek_shared}. */
    public void seekShared(long offset, int whence) {
        throw unsupported();
    }

    /** {@code MPI_File_get_position_shared}. */
    public long getPositionShared() {
        throw unsupported();
    }

    /** {@code MPI_File_read_at_all_begin}. */
    public void readAtAllBegin(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_at_all_end}. */
    public Status readAtAllEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_write_at_all_begin}. */
    public void writeAtAllBegin(long offset, Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_at_all_end}. */
    public Status writeAtAllEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_read_all_begin}. */
    public void readAllBegin(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_all_end}. */
    public Status readAllEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_write_all_begin}. */
    public void writeAllBegin(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_all_end}. */
    public Status writeAllEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_read_ordered_begin}. */
    public void readOrderedBegin(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_read_ordered_end}. */
    public Status readOrderedEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_write_ordered_begin}. */
    public void writeOrderedBegin(Object buf, int count, Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_write_ordered_end}. */
    public Status writeOrderedEnd(Object buf) {
        throw unsupported();
    }

    /** {@code MPI_File_get_type_extent}. */
    public int getTypeExtent(Datatype type) {
        throw unsupported();
    }

    /** {@code MPI_File_set_atomicity}. */
    public void setAtomicity(boolean atomicity) {
        throw unsupported();
    }

    /** {@code MPI_File_get_atomicity}. */
    public boolean getAtomicity() {
        throw unsupported();
    }

    /** {@code MPI_File_sync}. */
    public void sync() {
        throw unsupported();
    }

    /** {@code MPI_File_set_errhandler}. */
    public void setErrhandler(Errhandler errhandler) {
        throw unsupported();
    }

    /** {@code MPI_File_get_errhandler}. */
    public Errhandler getErrhandler() {
        throw unsupported();
    }

    /** {@code MPI_File_call_errhandler}. */
    public void callErrhandler(int errorCode) {
        throw unsupported();
    }

    private static MPIException unsupported() {
        return MPIException.unsupported("mpi.File", "file I/O; use java.nio.channels.FileChannel");
    }
}
