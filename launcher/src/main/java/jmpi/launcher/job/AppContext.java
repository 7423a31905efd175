package jmpi.launcher.job;

import java.io.File;
import java.io.Serializable;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import jmpi.launcher.util.BadInputException;
import org.jspecify.annotations.Nullable;

/**
 * An application context: one of the colon-separated programs on the command line. Its index is {@code MPI_APPNUM}.
 * Every host finds the program's files for itself.
 *
 * @param variables laid over the environment of the launcher or, on another host, of its agent
 * @param directory an absolute path
 * @param isMpj whether the arguments start with the rank, the size and a device's name
 */
public record AppContext(
        AppCommand command,
        Map<String, String> variables,
        String directory,
        boolean isMpj,
        @Nullable Parent parent) implements Serializable {
    /**
     * The program of the rank that spawned this one.
     *
     * @param classPath the spawning rank's class path, used if its program was an executable such as a script
     */
    public record Parent(AppContext appContext, String classPath) implements Serializable {}

    public Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(variables);
        return environment;
    }

    /** Returns the directory against which to resolve the program's files, so that messages name them as typed. */
    public Path base() {
        Path path = Path.of(directory);
        if (!Files.isDirectory(path)) {
            throw new BadInputException("there is no working directory " + directory + "; choose one with -wdir");
        }
        return isCurrentDirectory() ? Path.of("") : path;
    }

    /** Prepares a process. Inherited variables keep their bytes, valid text or not. */
    public ProcessBuilder processBuilder(List<String> words) {
        ProcessBuilder builder = new ProcessBuilder(words);
        Map<String, String> environment = builder.environment();
        if (!isCurrentDirectory()) {
            builder.directory(new File(directory));
            environment.put("PWD", directory);
        }
        if (!variables.containsKey(RemoteShell.AGENT_LOCALE)) {
            environment.remove(RemoteShell.AGENT_LOCALE);
        }
        for (Map.Entry<String, String> variable : variables.entrySet()) {
            if (!variable.getValue().equals(environment.get(variable.getKey()))) {
                environment.put(variable.getKey(), variable.getValue());
            }
        }
        return builder;
    }

    private boolean isCurrentDirectory() {
        return Path.of(directory).equals(Path.of("").toAbsolutePath());
    }
}
