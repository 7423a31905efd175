package jmpi.launcher.program;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A program that is started just as the user wrote it. */
record Executable(List<String> words) implements Program {
    /** Finds a program as a shell would: by its path if the name has a slash, else in the folders of PATH. */
    static Optional<String> find(String name, Map<String, String> environment, Path base) {
        if (name.contains("/")) {
            return isExecutable(base.resolve(name).toFile()) ? Optional.of(name) : Optional.empty();
        }
        for (String folder : environment.getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            File candidate = new File(folder.isEmpty() ? "." : folder, name);
            if (isExecutable(base.resolve(candidate.toPath()).toFile())) {
                return Optional.of(candidate.getPath());
            }
        }
        return Optional.empty();
    }

    private static boolean isExecutable(File file) {
        return file.isFile() && file.canExecute();
    }

    @Override
    public List<String> command(List<String> leadingArguments) {
        List<String> command = new ArrayList<>(words);
        command.addAll(1, leadingArguments);
        return command;
    }

    @Override
    public Optional<List<String>> dryRun() {
        return Optional.empty();
    }
}
