package mpi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import jmpi.InterComm;
import org.jspecify.annotations.Nullable;

/** Translates Open MPI's calls for spawning and for published names. */
final class DynamicProcesses {
    /** The hints of a spawn that have an effect, and the options of {@code jmpirun} that they become. */
    private static final Map<String, String> OPTIONS =
            Map.of("host", "--host", "hostfile", "--hostfile", "wdir", "--wdir");

    private static @Nullable Intercomm parent;

    private DynamicProcesses() {}

    static synchronized Intercomm parent() {
        if (parent == null) {
            parent = MPI.COMM_WORLD.child(Intercomm::new, Job.current().parent().orElse(null));
            if (!parent.isNull()) {
                parent.setName("MPI_COMM_PARENT");
            }
        }
        return parent;
    }

    /** Only the root's commands, arguments, counts and hints are looked at. */
    static InterComm spawn(
            jmpi.Comm comm,
            @Nullable String @Nullable [] commands,
            String @Nullable [] @Nullable [] argv,
            int @Nullable [] maxprocs,
            @Nullable Info @Nullable [] info,
            int root,
            int @Nullable [] errcodes) {
        List<List<String>> programs = new ArrayList<>();
        if (comm.rank() == root && (commands == null || maxprocs == null || maxprocs.length < commands.length)) {
            throw new MPIException(MPI.ERR_ARG, "the root must give commands, and a count for each");
        }
        for (int i = 0; comm.rank() == root && i < requireNonNull(commands).length; i++) {
            programs.add(words(
                    commands[i],
                    argv == null || i >= argv.length ? null : argv[i],
                    requireNonNull(maxprocs)[i],
                    info == null || i >= info.length ? null : info[i]));
        }
        int outcome = MPI.ERR_SPAWN;
        try {
            InterComm children = comm.spawn(programs, root);
            outcome = MPI.SUCCESS;
            return children;
        } finally {
            if (errcodes != null) {
                Arrays.fill(errcodes, outcome);
            }
        }
    }

    static String lookUp(String service) {
        return Job.current()
                .lookupName(service)
                .orElseThrow(() -> new MPIException(MPI.ERR_NAME, "no port is published under '" + service + "'"));
    }

    private static List<String> words(
            @Nullable String command, String @Nullable [] argv, int ranks, @Nullable Info info) {
        if (command == null || command.startsWith("-")) {
            throw new MPIException(MPI.ERR_ARG, "the command is " + command + ", which names no program");
        }
        List<String> words = new ArrayList<>(List.of("-np", Integer.toString(ranks)));
        Info.hintsOf(info).forEach((key, value) -> {
            if (OPTIONS.get(key) instanceof String option) {
                words.add(option + "=" + value);
            }
        });
        words.add(command);
        words.addAll(argv == null ? List.of() : List.of(argv));
        return words;
    }
}
