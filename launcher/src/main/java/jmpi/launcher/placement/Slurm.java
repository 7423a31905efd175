package jmpi.launcher.placement;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import jmpi.launcher.util.BadInputException;

/** What Slurm has given this job, and how its hosts are reached. */
public final class Slurm {
    /** One task that may use all that the job has on its host, whatever other steps are running. */
    public static final List<String> SRUN = List.of(
            "srun",
            "--nodes=1",
            "--ntasks=1",
            "--ntasks-per-node=1",
            "--overlap",
            "--whole",
            "--cpu-bind=none",
            "--mpi=none",
            "--export=ALL",
            "--job-name=jmpi");

    private static final String NODE_LIST = "SLURM_JOB_NODELIST";
    private static final String HET_GROUP = "_HET_GROUP_";
    private static final Pattern REPEATED_COUNT = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,6})\\))?");

    /**
     * The variables that srun takes as options, and that are meant for a program's tasks. For an agent, they would
     * shrink its step to one task's share, contradict its options, or disturb its standard streams.
     */
    private static final Pattern STEP_OPTION = Pattern.compile(
            "(SRUN_(CPUS_PER_TASK|INPUT|OUTPUT|ERROR)|SLURM_(CPUS_PER_(TASK|GPU)|TRES_(PER_TASK|BIND)|EXACT|EXCLUSIVE|HINT"
                    + "|LABELIO|STD(IN|OUT|ERR)MODE|UNBUFFEREDIO|SRUN_MULTI|TASK_PROLOG|DISTRIBUTION|THREADS_PER_CORE|NTASKS_PER_(GPU|TRES|CORE|SOCKET)"
                    + "|GPUS|GPUS_PER_(TASK|SOCKET)|(CPU|GPU|MEM)_BIND.*))(" + HET_GROUP + "\\d+)?");

    private Slurm() {}

    public static boolean hasAllocation(Map<String, String> environment) {
        return environment.containsKey(NODE_LIST) || environment.containsKey(NODE_LIST + HET_GROUP + 0);
    }

    static HostList allocation(Map<String, String> environment) throws IOException {
        HostList hosts = new HostList();
        for (String suffix : hetGroupSuffixes(environment)) {
            addHosts(hosts, expand(environment.getOrDefault(NODE_LIST + suffix, "")), environment, suffix);
        }
        return hosts;
    }

    /** Returns nothing unless the job is heterogeneous. */
    public static Map<String, Integer> hetGroupsOfHosts(Map<String, String> environment) throws IOException {
        Map<String, Integer> hetGroups = new HashMap<>();
        List<String> suffixes = hetGroupSuffixes(environment);
        for (int hetGroup = 0; hetGroup < suffixes.size() && suffixes.size() > 1; hetGroup++) {
            for (String host : expand(environment.getOrDefault(NODE_LIST + suffixes.get(hetGroup), ""))) {
                hetGroups.putIfAbsent(host, hetGroup);
            }
        }
        return hetGroups;
    }

    /** Returns the variables that srun must not see, and that the ranks still should. */
    public static Map<String, String> stepOptionsIn(Map<String, String> environment) {
        Map<String, String> options = new HashMap<>(environment);
        options.keySet().removeIf(STEP_OPTION.asMatchPredicate().negate());
        return options;
    }

    /** Takes the slots from the task counts, or from the CPU counts if those of tasks cover only a job step's hosts. */
    static void addHosts(HostList hosts, List<String> names, Map<String, String> environment, String suffix) {
        for (String variable : List.of("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")) {
            List<Integer> slots = counts(environment.getOrDefault(variable + suffix, ""));
            if (slots.size() == names.size()) {
                for (int host = 0; host < names.size(); host++) {
                    hosts.add(names.get(host), slots.get(host), HostList.UNLIMITED);
                }
                return;
            }
        }
        throw new BadInputException("SLURM_TASKS_PER_NODE" + suffix + " does not give a count for each of the "
                + names.size() + " hosts in " + NODE_LIST + suffix + "; name the hosts with -H");
    }

    private static List<String> hetGroupSuffixes(Map<String, String> environment) {
        List<String> suffixes = IntStream.iterate(0, hetGroup -> hetGroup + 1)
                .mapToObj(hetGroup -> HET_GROUP + hetGroup)
                .takeWhile(suffix -> environment.containsKey(NODE_LIST + suffix))
                .toList();
        return suffixes.isEmpty() ? List.of("") : suffixes;
    }

    /** Expands {@code 2(x3),1}. */
    private static List<Integer> counts(String text) {
        List<Integer> counts = new ArrayList<>();
        for (Matcher count = REPEATED_COUNT.matcher(text); count.find(); ) {
            int times = count.group(2) == null ? 1 : Integer.parseInt(count.group(2));
            counts.addAll(Collections.nCopies(times, Integer.parseInt(count.group(1))));
        }
        return counts;
    }

    private static List<String> expand(String nodes) throws IOException {
        Process scontrol = new ProcessBuilder("scontrol", "show", "hostnames", nodes)
                .redirectErrorStream(true)
                .start();
        List<String> names = scontrol.inputReader().readAllLines();
        if (scontrol.onExit().join().exitValue() != 0 || names.isEmpty()) {
            throw new IOException("scontrol cannot list the hosts " + nodes + ": " + String.join("\n", names));
        }
        return names;
    }
}
