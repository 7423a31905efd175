package jmpi;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import jmpi.internal.engine.profile.CallProfiler;
import jmpi.internal.services.io.FileImpl;
import jmpi.internal.services.io.FileImpl.Direction;
import jmpi.internal.services.io.FileImpl.Pointer;
import jmpi.internal.services.io.FileImpl.Scope;
import jmpi.internal.services.io.FileView;
import jmpi.internal.services.io.Replacement;
import jmpi.internal.startup.runtime.CallGuard;

/**
 * A file that a communicator's ranks have {@linkplain Comm#open opened} together.
 *
 * <pre>{@code
 * try (MpiFile file = world.open(path, CREATE, WRITE)) {
 *     file.setView(0, Type.DOUBLE, Type.DOUBLE.subarray(sizes, ownSizes, ownStarts).commit());
 *     file.writeAll(Buf.of(ownCells));
 * }
 * }</pre>
 *
 * <p>Each rank sees the file through a <em>view</em>, and offsets count that view's items. At first those are the
 * file's bytes. If the disk fails in a collective call, all ranks throw, with the reason {@code IO}.
 */
public final class MpiFile implements AutoCloseable {
    /** How a file holds its numbers. */
    public enum Representation {
        /** As they are in memory. */
        NATIVE,
        /** Big-endian, as MPI's {@code external32}. */
        EXTERNAL32
    }

    /**
     * What a rank sees of a file.
     *
     * @param displacement where the view starts, in bytes
     * @param itemType MPI's "etype", whose items offsets count
     * @param fileType made of those items, and repeated through the file; its gaps are not seen
     * @param representation how numbers are stored
     */
    public record View(long displacement, Type itemType, Type fileType, Representation representation) {}

    /**
     * What each rank does in {@link Comm#replaceFile}.
     *
     * @param <X> what it throws
     */
    @FunctionalInterface
    public interface Writer<X extends Exception> {
        /**
         * Writes this rank's part of the new file, and leaves that open. If it throws, the other ranks' calls on that
         * file fail.
         */
        void write(MpiFile file) throws X;
    }

    private static final CallProfiler.RestOf REST_OF_REPLACE = new CallProfiler.RestOf("replaceFile");

    private final Mpi mpi;
    private final FileImpl impl;
    private final CallGuard guard;
    private View view = new View(0, Type.BYTE, Type.BYTE, Representation.NATIVE);

    MpiFile(Mpi mpi, FileImpl impl) {
        this.mpi = mpi;
        this.impl = impl;
        this.guard = impl.comm.guard;
    }

    /**
     * {@code MPI_File_set_view}: collectively sets each rank's view, and moves all file pointers to its start. The file
     * type's blocks must lie in rising order.
     */
    public void setView(long displacement, Type itemType, Type fileType) {
        setView(displacement, itemType, fileType, Representation.NATIVE);
    }

    /** {@code MPI_File_set_view}: as {@link #setView(long, Type, Type)}, in the given representation. */
    public void setView(long displacement, Type itemType, Type fileType, Representation representation) {
        guard.run(() -> {
            impl.setView(new FileView(
                    displacement,
                    itemType.datatype,
                    fileType.datatype,
                    requireNonNull(representation, "representation") == Representation.EXTERNAL32));
            view = new View(displacement, itemType, fileType, representation);
        });
    }

    /** {@code MPI_File_get_view}. */
    public View view() {
        return guard.call(() -> view);
    }

    /**
     * {@code MPI_File_read}: reads from this rank's own file pointer, which moves by the buffer's length. The status
     * counts what came before the end of the file.
     */
    public Status read(Buf buffer) {
        return access("MpiFile.read", Direction.READ, Scope.INDEPENDENT, Pointer.OWN, 0, buffer);
    }

    /** {@code MPI_File_write}: writes at this rank's own file pointer, which moves past the data. */
    public Status write(Buf buffer) {
        return access("MpiFile.write", Direction.WRITE, Scope.INDEPENDENT, Pointer.OWN, 0, buffer);
    }

    /** {@code MPI_File_read_at}: as {@link #read}, at an offset in the view. */
    public Status readAt(long offset, Buf buffer) {
        return access("MpiFile.readAt", Direction.READ, Scope.INDEPENDENT, Pointer.EXPLICIT, offset, buffer);
    }

    /** {@code MPI_File_write_at}: as {@link #write}, at an offset in the view. */
    public Status writeAt(long offset, Buf buffer) {
        return access("MpiFile.writeAt", Direction.WRITE, Scope.INDEPENDENT, Pointer.EXPLICIT, offset, buffer);
    }

    /** {@code MPI_File_read_all}: the collective {@link #read}, which combines the ranks' pieces into long reads. */
    public Status readAll(Buf buffer) {
        return access("MpiFile.readAll", Direction.READ, Scope.COLLECTIVE, Pointer.OWN, 0, buffer);
    }

    /** {@code MPI_File_write_all}: the collective {@link #write}, which combines the ranks' pieces into long writes. */
    public Status writeAll(Buf buffer) {
        return access("MpiFile.writeAll", Direction.WRITE, Scope.COLLECTIVE, Pointer.OWN, 0, buffer);
    }

    /** {@code MPI_File_read_at_all}: the collective {@link #readAt}. */
    public Status readAtAll(long offset, Buf buffer) {
        return access("MpiFile.readAtAll", Direction.READ, Scope.COLLECTIVE, Pointer.EXPLICIT, offset, buffer);
    }

    /** {@code MPI_File_write_at_all}: the collective {@link #writeAt}. */
    public Status writeAtAll(long offset, Buf buffer) {
        return access("MpiFile.writeAtAll", Direction.WRITE, Scope.COLLECTIVE, Pointer.EXPLICIT, offset, buffer);
    }

    /**
     * {@code MPI_File_read_shared}: as {@link #read}, from the pointer that all ranks share. They must have the same
     * view.
     */
    public Status readShared(Buf buffer) {
        return access("MpiFile.readShared", Direction.READ, Scope.INDEPENDENT, Pointer.SHARED, 0, buffer);
    }

    /** {@code MPI_File_write_shared}: as {@link #write}, at the shared pointer. */
    public Status writeShared(Buf buffer) {
        return access("MpiFile.writeShared", Direction.WRITE, Scope.INDEPENDENT, Pointer.SHARED, 0, buffer);
    }

    /** {@code MPI_File_read_ordered}: the collective {@link #readShared}, in rank order. */
    public Status readOrdered(Buf buffer) {
        return access("MpiFile.readOrdered", Direction.READ, Scope.COLLECTIVE, Pointer.SHARED, 0, buffer);
    }

    /** {@code MPI_File_write_ordered}: the collective {@link #writeShared}, in rank order. */
    public Status writeOrdered(Buf buffer) {
        return access("MpiFile.writeOrdered", Direction.WRITE, Scope.COLLECTIVE, Pointer.SHARED, 0, buffer);
    }

    /** Returns the forms of the accesses that start and return. */
    public FileCalls nonblocking() {
        return new FileCalls(this);
    }

    /** {@code MPI_File_get_position}: returns this rank's own file pointer. */
    public long position() {
        return guard.call(() -> impl.position);
    }

    /** {@code MPI_File_seek}: moves this rank's own file pointer. */
    public void seek(long offset) {
        guard.run(() -> impl.seek(offset));
    }

    /** {@code MPI_File_get_position_shared}. */
    public long sharedPosition() {
        return guard.call(impl::sharedPosition);
    }

    /** {@code MPI_File_seek_shared}: collectively moves the shared file pointer. All ranks pass the same offset. */
    public void seekShared(long offset) {
        guard.run(() -> impl.seekShared(offset));
    }

    /** Returns the offset in the view at which the file ends, from which {@code MPI_SEEK_END} counts. */
    public long endPosition() {
        return guard.call(impl::endPosition);
    }

    /** {@code MPI_File_get_byte_offset}: returns where an item of the view lies in the file. */
    public long byteOffset(long offset) {
        return guard.call(() -> impl.byteOffset(offset));
    }

    /** {@code MPI_File_get_size}: returns the file's length in bytes. */
    public long size() {
        return guard.call(impl::size);
    }

    /** {@code MPI_File_set_size}: collectively cuts the file, or extends it with zeros. */
    public void setSize(long bytes) {
        guard.run(() -> impl.resize(bytes, false));
    }

    /**
     * {@code MPI_File_preallocate}: collectively makes sure that the disk has room for the file's first bytes, which
     * takes as long as writing them.
     */
    public void preallocate(long bytes) {
        guard.run(() -> impl.resize(bytes, true));
    }

    /**
     * {@code MPI_File_sync}: collectively waits until all ranks' writes are on the disk. If a write has failed and no
     * call has said so yet, all ranks throw.
     */
    public void sync() {
        guard.run(impl::sync);
    }

    /**
     * {@code MPI_File_set_atomicity}: collectively makes each access, as a whole, exclude the other ranks' writes. They
     * then run one at a time.
     */
    public void setAtomic(boolean isAtomic) {
        guard.run(() -> impl.setAtomic(isAtomic));
    }

    /** {@code MPI_File_get_atomicity}. */
    public boolean isAtomic() {
        return guard.call(() -> impl.isAtomic);
    }

    /**
     * {@code MPI_File_set_info}, for the hint {@code cb_buffer_size}: collectively sets the length and alignment of the
     * combined accesses. The default is the stripe size on Lustre, and otherwise 1 MiB.
     */
    public void setStripeBytes(int bytes) {
        guard.run(() -> impl.setStripeBytes(bytes));
    }

    /**
     * {@code MPI_File_set_info}, for the hint {@code striping_factor}: collectively says how many servers take the
     * file's stripes in turn, so that each hears from one rank. On Lustre the default is the file's stripe count.
     */
    public void setStripeCount(int count) {
        guard.run(() -> impl.setStripeCount(count));
    }

    /** {@code MPI_File_get_group}. */
    public Group group() {
        return new Group(impl.comm.group());
    }

    /** {@code MPI_File_get_errhandler}: returns the error handler, which at first is the communicator's. */
    public ErrorHandler errorHandler() {
        return ErrorHandlerBinding.get(guard);
    }

    /** {@code MPI_File_set_errhandler}. */
    public void setErrorHandler(ErrorHandler handler) {
        ErrorHandlerBinding.set(guard, mpi, handler);
    }

    /**
     * {@code MPI_File_close}: as {@link #close}, but it returns only once all ranks have closed, and so have finished
     * their writes. What would make one rank's {@code close} throw makes all throw.
     */
    public void closeAll() {
        guard.run(impl::closeAll);
    }

    /**
     * {@code MPI_File_close}: finishes this rank's accesses and closes the file. It throws if a write has failed and no
     * call has said so yet. Every rank must call it, but it does not wait for the others, so that an exception can end
     * the job. Closing again does nothing.
     */
    @Override
    public void close() {
        guard.gate.ifOpen(impl::close);
    }

    @Override
    public String toString() {
        return "MpiFile[" + impl.path + "]";
    }

    /**
     * {@code MPI_File_delete}: deletes a file, once the other ranks have closed it if this one has. One rank calls it.
     */
    public static void delete(Mpi mpi, Path path) {
        Comm self = mpi.self();
        self.guard.run(() -> mpi.files().delete(self.impl, path));
    }

    static <X extends Exception> void replace(Comm comm, Path path, Writer<X> writer) throws X {
        requireNonNull(writer, "writer");
        Replacement replacement =
                comm.guard.call("replaceFile", () -> new Replacement(comm.mpi.files(), comm.impl, path));
        try {
            writer.write(new MpiFile(comm.mpi, replacement.file));
        } catch (Throwable e) {
            comm.guard.gate.ifOpen(() -> replacement.abandon(e));
            throw e;
        }
        replacement.comm.guard.run(REST_OF_REPLACE, replacement::commit);
    }

    private Status access(String name, Direction direction, Scope scope, Pointer pointer, long offset, Buf buffer) {
        return guard.asOneCall(
                name,
                () -> start(name, direction, scope, pointer, offset, buffer, true)
                        .waitFor());
    }

    Request start(
            String name,
            Direction direction,
            Scope scope,
            Pointer pointer,
            long offset,
            Buf buffer,
            boolean isBlocking) {
        return guard.call(
                name,
                () -> new Request(
                        guard,
                        impl.start(direction, scope, pointer, offset, buffer.descriptor(), isBlocking),
                        buffer.type()));
    }
}
