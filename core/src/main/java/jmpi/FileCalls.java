package jmpi;

import jmpi.internal.services.io.FileImpl.Direction;
import jmpi.internal.services.io.FileImpl.Pointer;
import jmpi.internal.services.io.FileImpl.Scope;

/**
 * The nonblocking forms of a file's accesses. They serve as MPI's split collectives too: the call is the "begin", and
 * the wait the "end". Only the ordered ones wait for other ranks before they return.
 */
public final class FileCalls {
    private final MpiFile file;

    FileCalls(MpiFile file) {
        this.file = file;
    }

    /** {@code MPI_File_iread}: starts a {@link MpiFile#read}. */
    public Request read(Buf buffer) {
        return file.start("MpiFile.iread", Direction.READ, Scope.INDEPENDENT, Pointer.OWN, 0, buffer, false);
    }

    /** {@code MPI_File_iwrite}: starts a {@link MpiFile#write}. */
    public Request write(Buf buffer) {
        return file.start("MpiFile.iwrite", Direction.WRITE, Scope.INDEPENDENT, Pointer.OWN, 0, buffer, false);
    }

    /** {@code MPI_File_iread_at}: starts a {@link MpiFile#readAt}. */
    public Request readAt(long offset, Buf buffer) {
        return file.start(
                "MpiFile.ireadAt", Direction.READ, Scope.INDEPENDENT, Pointer.EXPLICIT, offset, buffer, false);
    }

    /** {@code MPI_File_iwrite_at}: starts a {@link MpiFile#writeAt}. */
    public Request writeAt(long offset, Buf buffer) {
        return file.start(
                "MpiFile.iwriteAt", Direction.WRITE, Scope.INDEPENDENT, Pointer.EXPLICIT, offset, buffer, false);
    }

    /** {@code MPI_File_iread_all}: starts a {@link MpiFile#readAll}. */
    public Request readAll(Buf buffer) {
        return file.start("MpiFile.ireadAll", Direction.READ, Scope.COLLECTIVE, Pointer.OWN, 0, buffer, false);
    }

    /** {@code MPI_File_iwrite_all}: starts a {@link MpiFile#writeAll}. */
    public Request writeAll(Buf buffer) {
        return file.start("MpiFile.iwriteAll", Direction.WRITE, Scope.COLLECTIVE, Pointer.OWN, 0, buffer, false);
    }

    /** {@code MPI_File_iread_at_all}: starts a {@link MpiFile#readAtAll}. */
    public Request readAtAll(long offset, Buf buffer) {
        return file.start(
                "MpiFile.ireadAtAll", Direction.READ, Scope.COLLECTIVE, Pointer.EXPLICIT, offset, buffer, false);
    }

    /** {@code MPI_File_iwrite_at_all}: starts a {@link MpiFile#writeAtAll}. */
    public Request writeAtAll(long offset, Buf buffer) {
        return file.start(
                "MpiFile.iwriteAtAll", Direction.WRITE, Scope.COLLECTIVE, Pointer.EXPLICIT, offset, buffer, false);
    }

    /** {@code MPI_File_iread_shared}: starts a {@link MpiFile#readShared}. */
    public Request readShared(Buf buffer) {
        return file.start("MpiFile.ireadShared", Direction.READ, Scope.INDEPENDENT, Pointer.SHARED, 0, buffer, false);
    }

    /** {@code MPI_File_iwrite_shared}: starts a {@link MpiFile#writeShared}. */
    public Request writeShared(Buf buffer) {
        return file.start("MpiFile.iwriteShared", Direction.WRITE, Scope.INDEPENDENT, Pointer.SHARED, 0, buffer, false);
    }

    /** {@code MPI_File_read_ordered_begin}: starts a {@link MpiFile#readOrdered}. */
    public Request readOrdered(Buf buffer) {
        return file.start("MpiFile.ireadOrdered", Direction.READ, Scope.COLLECTIVE, Pointer.SHARED, 0, buffer, false);
    }

    /** {@code MPI_File_write_ordered_begin}: starts a {@link MpiFile#writeOrdered}. */
    public Request writeOrdered(Buf buffer) {
        return file.start("MpiFile.iwriteOrdered", Direction.WRITE, Scope.COLLECTIVE, Pointer.SHARED, 0, buffer, false);
    }
}
