package jmpi.ffi.ucx;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Optional;
import jmpi.ffi.RawMemory;
import jmpi.ffi.ThisProcess;

/** The loaded library. It stays for the life of the process. */
public final class Ucx {
    /** The oldest minor version that takes a registration with a request. */
    static final int OLDEST_MINOR = 13;

    private static final String LIBRARY = "libucp.so.0";

    private final SymbolLookup library;
    private final String version;

    private Ucx(SymbolLookup library) {
        this.library = library;
        this.version =
                RawMemory.ALL.getString(function("ucp_get_version_string").call(0));
    }

    /** Loads the UCX under a prefix, or else the system's. */
    public static Ucx load(Optional<Path> home) throws IOException {
        // UCX reads these as it loads. It would take the JVM's SIGSEGV and SIGHUP, patch mmap under running threads,
        // and write its errors into the program's output.
        ThisProcess.setDefault("UCX_HANDLE_ERRORS", "none");
        ThisProcess.setDefault("UCX_DEBUG_SIGNO", "0");
        ThisProcess.setDefault("UCX_MEM_EVENTS", "no");
        ThisProcess.setDefault("UCX_LOG_FILE", "stderr");
        String name = home.isPresent() ? libraryUnder(home.get()) : LIBRARY;
        Ucx ucx;
        try {
            ucx = new Ucx(SymbolLookup.libraryLookup(name, Arena.global()));
        } catch (IllegalArgumentException e) {
            throw new IOException(
                    "UCX cannot be loaded (" + name
                            + "). Install it, as the package libucx0 on Debian and Ubuntu or ucx on Red Hat and conda-forge, or set JMPI_UCX_HOME to the folder that holds its lib folder",
                    e);
        }
        if (ucx.minorVersion() < OLDEST_MINOR) {
            throw new IOException("UCX is version " + ucx.version + ", but jmpi needs 1." + OLDEST_MINOR
                    + " or newer; install one and set JMPI_UCX_HOME to it");
        }
        return ucx;
    }

    public String version() {
        return version;
    }

    public int minorVersion() {
        return Integer.parseInt(version.split("\\.", -1)[1]);
    }

    /** Returns the text for a {@code ucs_status_t}. */
    public String describe(long status) {
        return RawMemory.ALL.getString(function("ucs_status_string").call((byte) status));
    }

    Function function(String name) {
        return new Function(library, name);
    }

    /** Calls a function that returns a status, and throws unless that is success. */
    void check(String name, long... arguments) throws IOException {
        long[] a = Arrays.copyOf(arguments, 7);
        byte status = (byte) function(name).call(a[0], a[1], a[2], a[3], a[4], a[5], a[6]);
        if (status != Constants.UCS_OK) {
            throw new IOException(name + ": " + describe(status));
        }
    }

    private static String libraryUnder(Path home) {
        Path lib64 = home.resolve("lib64").resolve(LIBRARY);
        return (Files.exists(lib64) ? lib64 : home.resolve("lib").resolve(LIBRARY))
                .toAbsolutePath()
                .toString();
    }
}
