package jmpi.launcher;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** How to run a job, whatever its program. Ranks get the launcher's environment with {@code exported} laid over it. */
record JobSpec(int size, Map<String, String> exported, Optional<Duration> timeLimit, boolean tagsOutput) {
    /** The environment that all ranks have in common. */
    Map<String, String> environment() {
        Map<String, String> environment = new HashMap<>(System.getenv());
        environment.putAll(exported);
        return environment;
    }

    /** Prepares a process in that environment. Inherited variables keep their bytes, valid text or not. */
    ProcessBuilder processOf(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().putAll(exported);
        return builder;
    }
}
