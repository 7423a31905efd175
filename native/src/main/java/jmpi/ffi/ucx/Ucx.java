package jmpi.ffi.ucx;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongConsumer;
import java.util.regex.Pattern;
import jmpi.ffi.Descriptor;
import jmpi.ffi.NativeFunction;
import jmpi.ffi.RawMemory;
import jmpi.ffi.SharedFiles;
import jmpi.ffi.ThisProcess;

/** The loaded library. It stays for the life of the process. */
public final class Ucx {
    /** The oldest minor version that takes a registration with a request. */
    static final int OLDEST_MINOR = 13;

    /** With any value but {@code none}, UCX would end the JVM at the SIGSEGV of an ordinary null check. */
    public static final String HANDLE_ERRORS = "UCX_HANDLE_ERRORS";

    private static final String PREFIX = "UCX_";
    private static final Pattern SETTING = Pattern.compile("^" + PREFIX + "(\\w+)=(.*)$", Pattern.MULTILINE);
    private static final String LIBRARY = "libucp.so.0";

    private static final AtomicBoolean IS_LOG_REDIRECTED = new AtomicBoolean();

    private final SymbolLookup library;
    private final String version;

    private Ucx(SymbolLookup library) {
        this.library = library;
        this.version =
                RawMemory.ALL.getString(function("ucp_get_version_string").call(0));
    }

    /** Loads the UCX under a prefix, or else the system's. */
    public static Ucx load(Optional<Path> home) throws IOException {
        // UCX reads these as it loads. It would take the JVM's SIGSEGV and SIGHUP, and patch mmap under running
        // threads.
        ThisProcess.setVariable(HANDLE_ERRORS, "none");
        ThisProcess.setVariable("UCX_DEBUG_SIGNO", System.getenv().getOrDefault("UCX_DEBUG_SIGNO", "0"));
        ThisProcess.setVariable("UCX_MEM_EVENTS", System.getenv().getOrDefault("UCX_MEM_EVENTS", "no"));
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

    /**
     * Gives settings, without their prefix, values that both the environment and any {@code ucx.conf} override. UCX
     * reads them as one more such file, and then its own files again.
     */
    public void setDefaults(Map<String, String> settings) throws IOException {
        StringBuilder text = new StringBuilder();
        settings.forEach((name, value) -> text.append(PREFIX + name + "=" + value + "\n"));
        try (Descriptor file = SharedFiles.create("ucx.conf", 0);
                Arena arena = Arena.ofConfined()) {
            file.write(text.toString().getBytes(UTF_8));
            function("ucs_config_parse_config_file")
                    .call(
                            arena.allocateFrom("/proc/self/fd").address(),
                            arena.allocateFrom(Integer.toString(file.number())).address(),
                            1);
        }
        function("ucs_config_parse_config_files").call(0);
    }

    /** Returns the values in force, as {@code ucx_info -c} lists them, without their prefix. */
    public Map<String, String> settings() {
        Map<String, String> settings = new HashMap<>();
        try (Arena arena = Arena.ofConfined()) {
            long prefix = arena.allocateFrom(PREFIX).address();
            long tables = library.findOrThrow("ucs_config_global_list").address();
            String text = printed(stream -> function("ucs_config_parser_print_all_opts")
                    .call(stream, prefix, Constants.UCS_CONFIG_PRINT_CONFIG, tables, 0, 0, 0));
            SETTING.matcher(text).results().forEach(line -> settings.put(line.group(1), line.group(2)));
        }
        return settings;
    }

    /** UCX would write its errors into the program's output. Only the first call acts, before any thread can log. */
    public void logToStandardError() throws IOException {
        if (IS_LOG_REDIRECTED.getAndSet(true)) {
            return;
        }
        try (Arena arena = Arena.ofConfined()) {
            check(
                    "ucs_global_opts_set_value",
                    arena.allocateFrom("LOG_FILE").address(),
                    arena.allocateFrom("stderr").address());
        }
        function("ucs_log_cleanup").call(0);
        function("ucs_log_init").call(0);
    }

    /** Returns the text for a {@code ucs_status_t}. */
    public String describe(long status) {
        return RawMemory.ALL.getString(function("ucs_status_string").call((byte) status));
    }

    NativeFunction function(String name) {
        return new NativeFunction(library, name);
    }

    /** Calls a function that returns a status, and throws unless that is success. */
    void check(String name, long... arguments) throws IOException {
        byte status = (byte) function(name).callWith(arguments);
        if (status != Constants.UCS_OK) {
            throw new IOException(name + ": " + describe(status));
        }
    }

    /** Returns what a function prints to the C stream that it is given. */
    String printed(LongConsumer printer) {
        try (Arena arena = Arena.ofConfined()) {
            long results = arena.allocate(2 * Long.BYTES, Long.BYTES).address();
            long stream = function("open_memstream").call(results, results + Long.BYTES);
            printer.accept(stream);
            function("fclose").call(stream);
            String text = RawMemory.ALL.getString(RawMemory.getLong(results));
            function("free").call(RawMemory.getLong(results));
            return text;
        }
    }

    private static String libraryUnder(Path home) {
        Path lib64 = home.resolve("lib64").resolve(LIBRARY);
        return (Files.exists(lib64) ? lib64 : home.resolve("lib").resolve(LIBRARY))
                .toAbsolutePath()
                .toString();
    }
}
