package jmpi.ffi.pmix;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;

/** The client side of PMIx, through {@code libpmix}. A test checks the constants against its header. */
public final class Pmix {
    static final int PMIX_SUCCESS = 0;
    static final int PMIX_GLOBAL = 3;
    static final int PMIX_BOOL = 1;
    static final int PMIX_STRING = 3;
    static final int PMIX_UINT32 = 14;
    static final int PMIX_RANK_WILDCARD = 0xFFFF_FFFE;

    static final int PROCESS_RANK = 256;
    static final int PROCESS_BYTES = 260;
    static final int VALUE_DATA = 8;
    static final int VALUE_BYTES = 32;
    static final int INFO_VALUE = 520;
    static final int INFO_BYTES = INFO_VALUE + VALUE_BYTES;

    private static final String LIBRARY = "libpmix.so.2";

    private final SymbolLookup library;
    private final MemorySegment self = Arena.global().allocate(PROCESS_BYTES, Integer.BYTES);
    private final int size;
    private final int appNum;
    private final int universeSize;

    private Pmix(SymbolLookup library) throws IOException {
        this.library = library;
        check("PMIx_Init", self.address(), 0, 0);
        size = getNumber(PMIX_RANK_WILDCARD, "pmix.job.size");
        appNum = getNumberOr(0, self.get(JAVA_INT, PROCESS_RANK), "pmix.appnum");
        universeSize = getNumberOr(size, PMIX_RANK_WILDCARD, "pmix.univ.size");
    }

    /** Loads the library, and connects to the server that the environment names. */
    public static Pmix connect() throws IOException {
        String name = launchersLibrary().orElse(LIBRARY);
        try {
            return new Pmix(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "the launcher serves PMIx, but " + name
                            + " cannot be loaded; install it (libpmix2 on Debian and Ubuntu, pmix on Red Hat), add its folder to LD_LIBRARY_PATH, or use jmpirun",
                    e);
        }
    }

    public int rank() {
        return self.get(JAVA_INT, PROCESS_RANK);
    }

    public int size() {
        return size;
    }

    public int appNum() {
        return appNum;
    }

    public int universeSize() {
        return universeSize;
    }

    /** The text must hold no NUL. */
    public void put(String key, String text) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            long value = arena.allocate(VALUE_BYTES, Long.BYTES).address();
            RawMemory.putShort(value, (short) PMIX_STRING);
            RawMemory.putLong(value + VALUE_DATA, arena.allocateFrom(text).address());
            check("PMIx_Put", PMIX_GLOBAL, arena.allocateFrom(key).address(), value);
        }
    }

    /** Waits for all ranks, and brings this host what they have put, so that no later get depends on its owner. */
    public void commitAndFence() throws IOException {
        check("PMIx_Commit");
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment info = arena.allocate(INFO_BYTES, Long.BYTES);
            info.setString(0, "pmix.collect");
            RawMemory.putShort(info.address() + INFO_VALUE, (short) PMIX_BOOL);
            RawMemory.putByte(info.address() + INFO_VALUE + VALUE_DATA, (byte) 1);
            check("PMIx_Fence", 0, 0, info.address(), 1);
        }
    }

    public String get(int rank, String key) throws IOException {
        long value = getValue(rank, key, PMIX_STRING);
        long characters = RawMemory.getLong(value + VALUE_DATA);
        // The library gives an empty string back as a null pointer.
        String text = characters == 0 ? "" : RawMemory.ALL.getString(characters);
        call("free", characters);
        call("free", value);
        return text;
    }

    /** Asks the launcher to end all ranks. */
    public void abort(int status) {
        try (Arena arena = Arena.ofConfined()) {
            call(
                    "PMIx_Abort",
                    status,
                    arena.allocateFrom("jmpi aborted the job").address(),
                    0,
                    0);
        }
    }

    public void close() throws IOException {
        check("PMIx_Finalize", 0, 0);
    }

    /** The launcher's own library is sure to suit its server, and is often not where the loader looks. */
    private static Optional<String> launchersLibrary() {
        for (ProcessHandle process = ProcessHandle.current();
                process.parent().orElse(null) instanceof ProcessHandle parent;
                process = parent) {
            try (Stream<String> mappings = Files.lines(Path.of("/proc/" + parent.pid() + "/maps"), ISO_8859_1)) {
                Optional<String> found = mappings.filter(line -> line.matches(".*/libpmix\\.so\\.2[.\\d]*"))
                        .map(line -> line.substring(line.indexOf('/')))
                        .filter(path -> Files.exists(Path.of(path)))
                        .findFirst();
                if (found.isPresent()) {
                    return found;
                }
            } catch (IOException | UncheckedIOException anotherUsers) {
                return Optional.empty();
            }
        }
        return Optional.empty();
    }

    private int getNumber(int rank, String key) throws IOException {
        long value = getValue(rank, key, PMIX_UINT32);
        int number = RawMemory.getInt(value + VALUE_DATA);
        call("free", value);
        return number;
    }

    private int getNumberOr(int fallback, int rank, String key) {
        try {
            return getNumber(rank, key);
        } catch (IOException notGiven) {
            return fallback;
        }
    }

    /** The caller frees the value. */
    private long getValue(int rank, String key, int type) throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment process = arena.allocate(PROCESS_BYTES, Integer.BYTES).copyFrom(self);
            process.set(JAVA_INT, PROCESS_RANK, rank);
            long result = arena.allocate(Long.BYTES, Long.BYTES).address();
            check("PMIx_Get", process.address(), arena.allocateFrom(key).address(), 0, 0, result);
            long value = RawMemory.getLong(result);
            if (RawMemory.getShort(value) != type) {
                throw new IOException("PMIx gave " + key + " as type " + RawMemory.getShort(value) + ", not " + type);
            }
            return value;
        }
    }

    private void check(String function, long... arguments) throws IOException {
        int status = (int) call(function, arguments);
        if (status != PMIX_SUCCESS) {
            throw new IOException(function + ": " + RawMemory.ALL.getString(call("PMIx_Error_string", status)));
        }
    }

    private long call(String function, long... arguments) {
        return new NativeFunction(library, function).callWith(arguments);
    }
}
