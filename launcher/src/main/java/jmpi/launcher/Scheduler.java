package jmpi.launcher;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the hosts that Slurm or PBS has given this job. */
final class Scheduler {
    private static final String SLURM_NODES = "SLURM_JOB_NODELIST";
    private static final Pattern REPEATED_COUNT = Pattern.compile("(\\d{1,9})(?:\\(x(\\d{1,6})\\))?");

    private Scheduler() {}

    static boolean isSlurm(Map<String, String> environment) {
        return environment.containsKey(SLURM_NODES);
    }

    static Optional<HostList> allocation(Map<String, String> environment) throws IOException {
        String nodes = environment.get(SLURM_NODES);
        if (nodes != null) {
            return Optional.of(withSlurmSlots(expand(nodes), environment));
        }
        String nodeFile = environment.get("PBS_NODEFILE");
        return nodeFile == null ? Optional.empty() : Optional.of(HostSyntax.readFile(nodeFile));
    }

    /** Inside a job step, the count of tasks may cover only the step's hosts. */
    static HostList withSlurmSlots(List<String> names, Map<String, String> environment) {
        for (String variable : List.of("SLURM_TASKS_PER_NODE", "SLURM_JOB_CPUS_PER_NODE")) {
            List<Integer> slots = counts(environment.getOrDefault(variable, ""));
            if (slots.size() == names.size()) {
                HostList hosts = new HostList();
                for (int host = 0; host < names.size(); host++) {
                    hosts.add(names.get(host), slots.get(host), HostList.UNLIMITED);
                }
                return hosts;
            }
        }
        throw new BadInputException("SLURM_TASKS_PER_NODE does not give a count for each of the " + names.size()
                + " hosts in " + SLURM_NODES + "; name the hosts with -H");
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
