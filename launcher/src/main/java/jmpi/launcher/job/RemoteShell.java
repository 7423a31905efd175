package jmpi.launcher.job;

import java.io.Serializable;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import jmpi.launcher.placement.Slurm;

/**
 * The command, ssh or srun, that starts an agent on another host. The command line is the same for every job; the job
 * itself follows on standard input, so no shell ever sees the user's arguments.
 *
 * @param hetGroups each host's component of a heterogeneous Slurm job, for {@code --het-group}
 * @param home where jmpi is on the other hosts
 * @param jdk the JDK to try first there
 * @param fanOut the most agents that one host starts
 * @param linkTimeout how long a host may be silent
 */
public record RemoteShell(
        List<String> command, Map<String, Integer> hetGroups, String home, String jdk, int fanOut, Duration linkTimeout)
        implements Serializable {
    /** Makes {@code jmpirun} run as an agent. */
    public static final String AGENT_FLAG = "--agent";

    public static final Duration DEFAULT_LINK_TIMEOUT = Duration.ofSeconds(30);
    public static final List<String> SSH = List.of("ssh", "-T", "-x", "-o", "BatchMode=yes", "-o", "ConnectTimeout=10");

    /** Set for the agent alone: a login without a locale would make its JVM garble arguments outside ASCII. */
    static final String AGENT_LOCALE = "LC_ALL";

    public boolean isSrun() {
        return command.equals(Slurm.SRUN);
    }

    public List<String> commandFor(String host) {
        List<String> agent =
                List.of("env", AGENT_LOCALE + "=C.UTF-8", "JMPIRUN_JDK=" + jdk, home + "/bin/jmpirun", AGENT_FLAG);
        // setsid keeps Ctrl-C from killing ssh or srun before the job has shut down.
        List<String> words = new ArrayList<>(List.of("setsid"));
        if (isSrun()) {
            words.add("env");
            Slurm.stepOptionsIn(System.getenv()).keySet().forEach(name -> words.add("--unset=" + name));
        }
        words.addAll(command);
        if (isSrun()) {
            if (hetGroups.get(host) instanceof Integer hetGroup) {
                words.add("--het-group=" + hetGroup);
            }
            words.add("--nodelist=" + host);
            words.addAll(agent);
        } else {
            words.add(host);
            words.add(agent.stream()
                    .map(word -> "'" + word.replace("'", "'\\''") + "'")
                    .collect(Collectors.joining(" ")));
        }
        return words;
    }
}
