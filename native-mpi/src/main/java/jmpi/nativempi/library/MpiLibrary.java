package jmpi.nativempi.library;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import jmpi.MpiException;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedLibrary;
import jmpi.ffi.SignalHandlers;
import jmpi.ffi.ThisProcess;

/** A loaded C MPI. Handles, numbers and pointers all pass as {@code long}s, of which C reads as much as it expects. */
public final class MpiLibrary {
    /** As long as any library's {@code MPI_MAX_LIBRARY_VERSION_STRING} and {@code MPI_MAX_ERROR_STRING}. */
    public static final int TEXT_BYTES = 8192;

    /**
     * Environment variables that are set unless the user has set them. They keep fabric libraries from taking the JVM's
     * signals while loading, before {@link SignalHandlers} can restore the handlers. They also keep UCX from patching
     * {@code mmap} while other threads run.
     */
    private static final Map<String, String> DEFAULT_VARIABLES = Map.of(
            "IPATH_NO_BACKTRACE", "1",
            "HFI_NO_BACKTRACE", "1",
            "OMPI_MCA_opal_signal", "",
            "UCX_DEBUG_SIGNO", "0",
            "UCX_MEM_EVENTS", "no");

    public final Abi abi;

    /** The first line of what the library says of itself. */
    public final String version;

    final SharedLibrary file;
    private final long[] constants;
    private final Map<String, NativeFunction> functions = new ConcurrentHashMap<>();

    private MpiLibrary(SharedLibrary file) throws IOException {
        if (file.addressOf("MPI_Get_library_version") == 0) {
            throw new IOException(file.name() + " is no MPI library of version 3 or later");
        }
        this.file = file;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            function("MPI_Get_library_version").call(text.address(), RawMemory.allocate(arena, Integer.BYTES));
            this.version = text.getString(0)
                    .split("[\n,]", 2)[0]
                    .replaceAll("\\s+", " ")
                    .strip();
            this.abi = identify(arena);
        }
        this.constants = Stream.of(Constant.values())
                .mapToLong(constant -> abi == Abi.OPEN_MPI && constant.openMpiSymbol != null
                        ? file.addressOf(constant.openMpiSymbol)
                        : constant.numberIn(abi))
                .toArray();
    }

    /** Loads the library that the user has named, or else finds one. */
    public static MpiLibrary load(Optional<String> named) throws IOException {
        ThisProcess.setVariable("UCX_HANDLE_ERRORS", "none");
        for (Map.Entry<String, String> variable : DEFAULT_VARIABLES.entrySet()) {
            ThisProcess.setVariable(
                    variable.getKey(), System.getenv().getOrDefault(variable.getKey(), variable.getValue()));
        }
        try (SignalHandlers _ = new SignalHandlers()) {
            return new MpiLibrary(LibrarySearch.open(named));
        }
    }

    public long valueOf(Constant constant) {
        return constants[constant.ordinal()];
    }

    public NativeFunction function(String name) {
        return functions.computeIfAbsent(name, file::function);
    }

    /** Calls a function, and throws unless it succeeds. */
    public void call(String name, long... arguments) {
        check(name, function(name).callWith(arguments));
    }

    /** Calls a function whose last argument is where it stores an {@code int} or a handle, and returns that. */
    public long get(String name, long... arguments) {
        try (Arena arena = Arena.ofConfined()) {
            long result = arena.allocate(JAVA_LONG).address();
            call(name, withLast(arguments, result));
            return RawMemory.getLong(result);
        }
    }

    /** Throws unless a function's result is {@code MPI_SUCCESS}. */
    public void check(String name, long result) {
        if ((int) result != 0) {
            throw failure(name, (int) result);
        }
    }

    /** Returns the {@code MPI_Fint} of a communicator. */
    public int fortranHandleOf(long comm) {
        return (int)
                switch (abi) {
                    case MPICH -> comm;
                    case OPEN_MPI -> function("MPI_Comm_c2f").call(comm);
                    case STANDARD -> function("MPI_Comm_toint").call(comm);
                };
    }

    /** Returns an attribute of {@code MPI_COMM_WORLD} that is a number. */
    public OptionalInt worldAttribute(Constant key) {
        try (Arena arena = Arena.ofConfined()) {
            long pointer = arena.allocate(JAVA_LONG).address();
            return get("MPI_Comm_get_attr", valueOf(Constant.COMM_WORLD), valueOf(key), pointer) == 0
                    ? OptionalInt.empty()
                    : OptionalInt.of(RawMemory.getInt(RawMemory.getLong(pointer)));
        }
    }

    /** Calls a function such as {@code MPI_Comm_free}, which takes the address of a handle. */
    public void free(String name, long handle) {
        try (Arena arena = Arena.ofConfined()) {
            call(name, arena.allocateFrom(JAVA_LONG, handle).address());
        }
    }

    @Override
    public String toString() {
        return version + " (" + file.name() + ")";
    }

    private Abi identify(Arena arena) throws IOException {
        long major = RawMemory.allocate(arena, 2 * Integer.BYTES);
        if (file.addressOf("MPI_Abi_get_version") != 0) {
            function("MPI_Abi_get_version").call(major, major + Integer.BYTES);
        }
        if (RawMemory.getInt(major) == 1) {
            // The drafts claim the same version, have other constants, and lack this function.
            if (file.addressOf("MPI_Abi_get_fortran_booleans") == 0) {
                throw new IOException(this + " has a draft of the standard binary interface; use its libmpi.so.12");
            }
            return Abi.STANDARD;
        }
        if (RawMemory.getInt(major) < 1 && file.addressOf("ompi_mpi_comm_world") != 0) {
            return Abi.OPEN_MPI;
        }
        if (RawMemory.getInt(major) < 1 && version.matches(".*(MPICH|MVAPICH|Intel\\(R\\) MPI).*")) {
            return Abi.MPICH;
        }
        throw new IOException(
                this
                        + " has none of the binary interfaces that jmpi knows: MPICH's, Open MPI's, and version 1 of the standard's");
    }

    private MpiException failure(String name, int code) {
        long errorClass = get("MPI_Error_class", code);
        MpiException.Reason reason = Map.of(
                        valueOf(Constant.ERR_COUNT), MpiException.Reason.COUNT,
                        valueOf(Constant.ERR_TAG), MpiException.Reason.TAG,
                        valueOf(Constant.ERR_RANK), MpiException.Reason.RANK,
                        valueOf(Constant.ERR_ROOT), MpiException.Reason.RANK,
                        valueOf(Constant.ERR_OP), MpiException.Reason.OPERATION,
                        valueOf(Constant.ERR_TRUNCATE), MpiException.Reason.TRUNCATED)
                .getOrDefault(errorClass, MpiException.Reason.SYSTEM);
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(TEXT_BYTES);
            var _ = get("MPI_Error_string", code, text.address());
            return new MpiException(reason, name + " failed: " + text.getString(0));
        }
    }

    private static long[] withLast(long[] arguments, long last) {
        long[] all = Arrays.copyOf(arguments, arguments.length + 1);
        all[arguments.length] = last;
        return all;
    }
}
