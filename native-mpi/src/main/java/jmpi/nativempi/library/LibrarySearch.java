package jmpi.nativempi.library;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import jmpi.ffi.LoadedMpi;
import jmpi.ffi.SharedLibrary;

/** Finds the C MPI to load: the one that the user names, the one that is loaded, or that of the job's launcher. */
final class LibrarySearch {
    private static final List<String> OF_HYDRA = List.of("libmpi.so.12", "libmpich.so.12");
    private static final List<String> OF_OPEN_MPI = List.of("libmpi.so.40");
    private static final List<String> OF_ANY =
            List.of("libmpi.so.12", "libmpi.so.40", "libmpich.so.12", "libmpi_abi.so.1");

    /** The library files to try, by the name of the launcher's process on a rank's host. */
    private static final Map<String, List<String>> BY_LAUNCHER = Map.of(
            "hydra_pmi_proxy", OF_HYDRA,
            "orterun", OF_OPEN_MPI,
            "orted", OF_OPEN_MPI,
            "prte", OF_OPEN_MPI,
            "prterun", OF_OPEN_MPI,
            "prted", OF_OPEN_MPI);

    private static final List<String> FOLDERS = List.of("lib", "lib64", "lib/release");

    private LibrarySearch() {}

    static SharedLibrary open(Optional<String> named) throws IOException {
        SharedLibrary loaded = LoadedMpi.find();
        if (named.isEmpty()) {
            return loaded != null ? loaded : openFirst(candidates());
        }
        SharedLibrary library;
        try {
            library = SharedLibrary.open(named.get());
        } catch (IOException e) {
            throw new IOException("JMPI_MPI_LIBRARY cannot be loaded: " + e.getMessage(), e);
        }
        if (loaded != null && loaded.addressOf("MPI_Init") != library.addressOf("MPI_Init")) {
            throw new IOException("JMPI_MPI_LIBRARY is " + named.get() + ", but the program has already loaded "
                    + loaded.name() + "; a process can have only one C MPI");
        }
        return library;
    }

    /** Returns the nearest ancestor that is a known launcher. */
    private static Optional<ProcessHandle> launcher() {
        return Stream.iterate(
                        ProcessHandle.current().parent(),
                        Optional::isPresent,
                        child -> child.flatMap(ProcessHandle::parent))
                .flatMap(Optional::stream)
                .filter(process -> BY_LAUNCHER.containsKey(nameOf(process)))
                .findFirst();
    }

    private static List<String> candidates() {
        if (!(launcher().orElse(null) instanceof ProcessHandle launcher)) {
            return OF_ANY;
        }
        List<String> names = BY_LAUNCHER.getOrDefault(nameOf(launcher), OF_ANY);
        Path bin = executableOf(launcher).resolveSibling("");
        Stream<String> beside = FOLDERS.stream()
                .flatMap(folder -> names.stream().map(bin.resolveSibling(folder)::resolve))
                .filter(Files::exists)
                .map(Path::toString);
        return Stream.concat(beside, names.stream()).toList();
    }

    private static SharedLibrary openFirst(List<String> candidates) throws IOException {
        List<String> failures = new ArrayList<>();
        for (String candidate : candidates) {
            try {
                return SharedLibrary.open(candidate);
            } catch (IOException e) {
                failures.add(String.valueOf(e.getMessage()));
            }
        }
        throw new IOException("no C MPI can be loaded (" + String.join("; ", failures)
                + "). Set JMPI_MPI_LIBRARY to the libmpi.so of the MPI whose launcher starts the job");
    }

    private static Path executableOf(ProcessHandle process) {
        return Path.of(process.info().command().orElse(""));
    }

    private static String nameOf(ProcessHandle process) {
        return String.valueOf(executableOf(process).getFileName());
    }
}
