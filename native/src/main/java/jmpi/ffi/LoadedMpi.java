package jmpi.ffi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Finds a C MPI in a process, whoever has loaded it. */
public final class LoadedMpi {
    /** How the names of all their files start. */
    public static final String FILE_PREFIX = "/libmpi";

    private LoadedMpi() {}

    /** Returns null if this process has none. */
    public static @Nullable SharedLibrary find() {
        try {
            String mappings = mappingsOf("self");
            for (int at = mappings.indexOf(FILE_PREFIX); at >= 0; at = mappings.indexOf(FILE_PREFIX, at + 1)) {
                int start = mappings.indexOf('/', mappings.lastIndexOf('\n', at) + 1);
                String file = mappings.substring(start, mappings.indexOf('\n', at));
                if (file.indexOf(".so", at - start) >= 0
                        && SharedLibrary.open(file) instanceof SharedLibrary library
                        && library.addressOf("MPI_Initialized") != 0) {
                    return library;
                }
            }
            return null;
        } catch (IOException noProcOrDeletedFile) {
            return null;
        }
    }

    /** Tells whether something in this process has called {@code MPI_Init}, and perhaps {@code MPI_Finalize} too. */
    public static boolean isInitialized() {
        return find() instanceof SharedLibrary library && says(library, "MPI_Initialized");
    }

    /** Calls a function whose one argument is where it stores a flag. */
    public static boolean says(SharedLibrary library, String function) {
        try (Arena arena = Arena.ofConfined()) {
            long flag = RawMemory.allocate(arena, Integer.BYTES);
            library.function(function).call(flag);
            return RawMemory.getInt(flag) != 0;
        }
    }

    /** Tells whether a process has mapped a file with this text in its path. */
    public static boolean isMapped(long pid, String text) {
        try {
            return mappingsOf(Long.toString(pid)).contains(text);
        } catch (IOException goneOrAnotherUsers) {
            return false;
        }
    }

    private static String mappingsOf(String process) throws IOException {
        return new String(Files.readAllBytes(Path.of("/proc", process, "maps")), UTF_8);
    }
}
