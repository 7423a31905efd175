package jmpi.grid;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import jmpi.Buf;
import jmpi.Comm;
import jmpi.MpiException;
import jmpi.MpiFile;
import jmpi.Type;
import jmpi.grid.format.CombinedCrc;
import jmpi.grid.format.FileBytes;
import jmpi.grid.format.NpyHeader;
import jmpi.grid.format.ZipLayout;
import jmpi.grid.layout.Box;
import jmpi.grid.layout.Tile;

/**
 * Moves a field's cells to and from a file, through file views. Each method that takes a file is collective, and leaves
 * the file with the plain view of bytes that it was opened with.
 */
record FieldIo(Field<?> field) {
    private static final int CRC_CHUNK_BYTES = 64 << 10;

    /** Returns numpy's letter for the type, and its size. */
    String kind() {
        String letter = field instanceof ComplexField ? "c" : field instanceof RealField ? "f" : "i";
        return letter + field.type.byteSize();
    }

    long dataBytes() {
        return LongStream.of(field.shape()).reduce(field.type.byteSize(), Math::multiplyExact);
    }

    void writeNpy(MpiFile file, long start) {
        byte[] header = NpyHeader.encode(kind(), field.shape());
        writeOnce(field.grid.comm(), file, start, header);
        write(file, start + header.length, field.tile.ownOrder());
    }

    /** Has rank 0 write bytes that all ranks have. */
    static void writeOnce(Comm comm, MpiFile file, long position, byte[] bytes) {
        file.writeAtAll(position, Buf.of(bytes).slice(0, comm.rank() == 0 ? bytes.length : 0));
    }

    /** Writes the field's cells from byte {@code start} on, with the axes in an order as for {@link Tile#view}. */
    void write(MpiFile file, long start, int[] order) {
        file.writeAll(view(file, start, order, MpiFile.Representation.NATIVE));
        file.setView(0, Type.BYTE, Type.BYTE);
    }

    /** Reads the header of an array that lies between two places, and throws unless the array fits the field. */
    NpyHeader checkedHeader(FileBytes file, long start, long end) {
        NpyHeader header = NpyHeader.read(file, start);
        boolean isSameType = header.kind().equals(kind());
        if (!isSameType || !Arrays.equals(header.shape(), field.shape())) {
            throw new MpiException(
                    isSameType ? MpiException.Reason.COUNT : MpiException.Reason.TYPE,
                    file.name() + " holds " + NpyHeader.nameOf(header.kind()) + " of shape "
                            + NpyHeader.describe(header.shape()) + ", but the field is " + NpyHeader.nameOf(kind())
                            + " of shape " + NpyHeader.describe(field.shape()));
        }
        if (header.dataStart() + dataBytes() > end) {
            throw file.cut(header.dataStart() + dataBytes() - start, end - start);
        }
        return header;
    }

    void read(MpiFile file, NpyHeader header) {
        int axes = field.grid.dimensions();
        int[] order = IntStream.rangeClosed(0, axes)
                .map(axis -> header.isFortranOrder() ? axes - axis : axis)
                .toArray();
        file.readAll(view(
                file,
                header.dataStart(),
                order,
                header.isBigEndian() ? MpiFile.Representation.EXTERNAL32 : MpiFile.Representation.NATIVE));
        file.setView(0, Type.BYTE, Type.BYTE);
    }

    /** Describes what {@link #writeNpy} writes, with its checksum. */
    ZipLayout.Entry asEntry(String name, long start) {
        byte[] header = NpyHeader.encode(kind(), field.shape());
        Comm comm = field.grid.comm();
        CombinedCrc crc = new CombinedCrc();
        crc.add(0, header, comm.rank() == 0 ? header.length : 0);
        MemorySegment cells = field.storage.segmentOf(field.cells);
        byte[] chunk = new byte[CRC_CHUNK_BYTES];
        long elementBytes = field.storage.type.byteSize();
        long cellBytes = field.tile.cellLength * elementBytes;
        long[] shape = field.grid.shape();
        long rowBytes = field.tile.owned.count(shape.length - 1) * cellBytes;
        field.forEachLine(shape.length - 1, (index, position) -> {
            long cell = 0;
            for (int axis = 0; axis < shape.length; axis++) {
                cell = cell * shape[axis] + index[axis];
            }
            for (long done = 0; done < rowBytes; done += chunk.length) {
                int length = (int) Math.min(chunk.length, rowBytes - done);
                MemorySegment.copy(cells, JAVA_BYTE, position * elementBytes + done, chunk, 0, length);
                crc.add(header.length + cell * cellBytes + done, chunk, length);
            }
        });
        long bytes = header.length + dataBytes();
        return new ZipLayout.Entry(name, start, bytes, crc.total(comm, bytes));
    }

    /** Sets the file's view to this rank's cells, and returns a buffer of the same cells in the field's array. */
    private Buf view(MpiFile file, long start, int[] order, MpiFile.Representation representation) {
        Box owned = field.tile.owned;
        Type share = owned.isEmpty()
                ? field.type
                : field.type
                        .subarray(
                                inOrder(order, field.grid::length, field.components),
                                inOrder(order, owned::count, field.components),
                                inOrder(order, field.grid::start, 0))
                        .commit();
        file.setView(start, field.type, share, representation);
        return field.tile.view(field.buffer, owned, field.type, order);
    }

    private long[] inOrder(int[] order, IntToLongFunction ofAxis, long ofComponents) {
        return IntStream.of(order)
                .mapToLong(axis -> axis < field.grid.dimensions() ? ofAxis.applyAsLong(axis) : ofComponents)
                .toArray();
    }
}
