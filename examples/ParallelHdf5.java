import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Path;
import java.util.Collections;
import java.util.stream.LongStream;
import jmpi.Blocks;
import jmpi.Comm;
import jmpi.Mpi;
import jmpi.Op;
import jmpi.nativempi.NativeMpi;

/**
 * All ranks write one dataset of squares through parallel HDF5, which gets jmpi's world as an {@code MPI_Comm}. The
 * arguments are a {@code libhdf5.so} that was built with the launcher's MPI, and the file to write.
 */
public final class ParallelHdf5 {
    private static final long LENGTH = 1000;
    private static final long DEFAULT = 0;
    private static final long TRUNCATE = 2;
    private static final long SELECT_SET = 0;
    private static final long COLLECTIVE = 1;

    private final SymbolLookup hdf5;

    private ParallelHdf5(Path library) {
        hdf5 = SymbolLookup.libraryLookup(library, Arena.global());
    }

    public static void main(String[] args) throws Throwable {
        try (NativeMpi c = NativeMpi.init();
                Mpi mpi = Mpi.init()) {
            new ParallelHdf5(Path.of(args[0])).write(c, mpi.world(), args[1]);
        }
    }

    private void write(NativeMpi c, Comm world, String name) throws Throwable {
        Blocks parts = Blocks.even(LENGTH, world.size());
        long first = parts.offset(world.rank());
        long count = parts.count(world.rank());
        double[] squares = LongStream.range(first, first + count)
                .mapToDouble(i -> (double) (i * i))
                .toArray();
        try (Arena arena = Arena.ofConfined()) {
            run("H5open");
            long access = make("H5Pcreate", constant("H5P_CLS_FILE_ACCESS_ID_g"));
            run("H5Pset_fapl_mpio", access, c.handle(world), c.nullInfo());
            long file = make("H5Fcreate", arena.allocateFrom(name).address(), TRUNCATE, DEFAULT, access);

            long doubles = constant("H5T_NATIVE_DOUBLE_g");
            long whole = make(
                    "H5Screate_simple", 1, arena.allocateFrom(JAVA_LONG, LENGTH).address(), 0);
            long dataset = make(
                    "H5Dcreate2",
                    file,
                    arena.allocateFrom("squares").address(),
                    doubles,
                    whole,
                    DEFAULT,
                    DEFAULT,
                    DEFAULT);

            long counts = arena.allocateFrom(JAVA_LONG, count).address();
            long own = make("H5Screate_simple", 1, counts, 0);
            run(
                    "H5Sselect_hyperslab",
                    whole,
                    SELECT_SET,
                    arena.allocateFrom(JAVA_LONG, first).address(),
                    0,
                    counts,
                    0);
            long transfer = make("H5Pcreate", constant("H5P_CLS_DATASET_XFER_ID_g"));
            run("H5Pset_dxpl_mpio", transfer, COLLECTIVE);
            run(
                    "H5Dwrite",
                    dataset,
                    doubles,
                    own,
                    whole,
                    transfer,
                    arena.allocateFrom(JAVA_DOUBLE, squares).address());
            run("H5Dclose", dataset);
            run("H5Fclose", file);
            run("H5close");
        }
        long written = world.allReduce(count, Op.SUM);
        if (world.rank() == 0) {
            System.out.println("Wrote " + written + " squares from " + world.size() + " ranks");
        }
    }

    /** Calls a function that returns an identifier. */
    private long make(String function, long... arguments) throws Throwable {
        return check(function, call(function, arguments));
    }

    /** Calls a function that returns a status. */
    private void run(String function, long... arguments) throws Throwable {
        int status = (int) call(function, arguments);
        check(function, status);
    }

    /** On 64-bit Linux, an {@code int}, a handle and a pointer can each be passed as a {@code long}. */
    private long call(String function, long... arguments) throws Throwable {
        MemoryLayout[] longs = Collections.nCopies(arguments.length, JAVA_LONG).toArray(MemoryLayout[]::new);
        return (long) Linker.nativeLinker()
                .downcallHandle(hdf5.findOrThrow(function), FunctionDescriptor.of(JAVA_LONG, longs))
                .invokeWithArguments(LongStream.of(arguments).boxed().toList());
    }

    private long constant(String name) {
        MemorySegment variable = hdf5.findOrThrow(name).reinterpret(Long.BYTES);
        return variable.get(JAVA_LONG, 0);
    }

    private static long check(String function, long result) {
        if (result < 0) {
            throw new IllegalStateException(function + " failed");
        }
        return result;
    }
}
